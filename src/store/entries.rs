//! The entries of transcripts, and the voices in them.

use rusqlite::params;

use super::Result;
use super::json::{Json, json, now};
use crate::chat::MessageId;
use crate::context::{Entry, EntryId, Line};
use crate::domain::{TranscriptId, TurnId};
use crate::policy::Voice;

fn line(row: &rusqlite::Row<'_>) -> rusqlite::Result<Line> {
    Ok(Line { id: row.get(0)?, entry: json::<Entry>(row, 1)? })
}

subject! {
    /// The entries of transcripts, and their voices.
    Entries, entries
}

impl Entries<'_> {
    /// The newest `most` entries that come after `after`, oldest first.
    pub fn after(&self, transcript: TranscriptId, after: EntryId, most: u32) -> Result<Vec<Line>> {
        let sql = "SELECT id, entry FROM entries WHERE transcript = ? AND id > ? ORDER BY id DESC LIMIT ?";
        let mut lines = self.db.all(sql, params![transcript, after, most], line)?;
        lines.reverse();
        Ok(lines)
    }

    /// The oldest `most` entries from `first` to `last`.
    pub fn between(
        &self,
        transcript: TranscriptId,
        first: EntryId,
        last: EntryId,
        most: u32,
    ) -> Result<Vec<Line>> {
        let sql = "SELECT id, entry FROM entries WHERE transcript = ? AND id BETWEEN ? AND ? ORDER BY id LIMIT ?";
        self.db.all(sql, params![transcript, first, last, most], line)
    }

    /// Adds an entry, and the voices that come in with it.
    pub fn append(
        &self,
        (transcript, turn): (TranscriptId, TurnId),
        message: Option<MessageId>,
        entry: &Entry,
        voices: &[Voice],
    ) -> Result<EntryId> {
        let sql = "INSERT INTO entries (transcript, turn, message, at, entry, quoted_message, quoted_author, requester)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, coalesce(?8, (SELECT requester FROM inbox WHERE id = ?2)))";
        let said = if let Entry::Said(said) = entry { Some(said) } else { None };
        let author = said.map(|it| it.author.id);
        let quote = said.and_then(|it| it.quote.as_ref());
        let quoted = quote.and_then(|it| it.id);
        let by = quote.and_then(|it| Some(it.author.as_ref()?.id));
        let values = params![transcript, turn, message, now(), Json(entry), quoted, by, author];
        let id = EntryId(self.db.insert(sql, values)?);
        self.db.search_index().track(id, entry)?;
        voices.iter().try_for_each(|voice| self.add_voice(transcript, id, voice)).map(|()| id)
    }

    /// Makes `voice` one of the transcript's from the entry `with` on, unless it is already.
    pub fn add_voice(&self, transcript: TranscriptId, with: EntryId, voice: &Voice) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO voices VALUES (?, ?, ?)";
        self.db.run(sql, params![transcript, Json(voice), with]).map(drop)
    }

    /// What an unfinished turn has added so far.
    pub fn of_turn(&self, transcript: TranscriptId, turn: TurnId) -> Result<Vec<Entry>> {
        let sql = "SELECT entry FROM entries WHERE +transcript = ? AND turn = ? ORDER BY id";
        self.db.all(sql, params![transcript, turn], |row| json(row, 0))
    }

    /// The `most` voices that joined last.
    pub fn newest_voices(&self, transcript: TranscriptId, most: u32) -> Result<Vec<Voice>> {
        let sql = "SELECT voice FROM voices WHERE transcript = ? ORDER BY first_entry DESC LIMIT ?";
        self.db.all(sql, params![transcript, most], |row| json(row, 0))
    }

    /// Everyone behind the transcript's prompt, in the order that they joined it.
    pub fn voices(&self, transcript: TranscriptId) -> Result<Vec<Voice>> {
        let sql = "SELECT voice FROM voices WHERE transcript = ? ORDER BY first_entry";
        self.db.all(sql, [transcript], |row| json(row, 0))
    }
}
