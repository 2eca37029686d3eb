//! The entries of transcripts.

use rusqlite::params;

use super::Result;
use super::json::{Json, json, now, optional_json};
use crate::chat::MessageId;
use crate::context::{Entry, EntryId, Line, Matched, Quoted, Traced, without_broken_rounds};
use crate::domain::{TranscriptId, TurnId};
use crate::policy::Voice;

/// Whose words an entry holds. Nothing joins a transcript without saying so.
#[derive(Clone, Copy)]
pub enum Speakers<'a> {
    /// The gateway's own.
    Gateway,
    /// A model's, which carry the voices that the transcript has already.
    Model,
    /// Those of these voices, which join the transcript.
    Named(&'a [Voice]),
}

/// Reads the entry in `column`. One that is damaged reads as a note that says so, or it would
/// silence its chat for good.
pub(super) fn entry(row: &rusqlite::Row<'_>, column: usize) -> Entry {
    json(row, column).unwrap_or_else(|error| {
        tracing::warn!(%error, "an entry of a transcript is damaged, and is left out; a backup may have it");
        Entry::damaged()
    })
}

fn line(row: &rusqlite::Row<'_>) -> rusqlite::Result<Line> {
    Ok(Line { id: row.get(0)?, entry: entry(row, 1) })
}

subject! {
    /// The entries of transcripts.
    Entries, entries
}

impl Entries<'_> {
    /// The newest `most` entries that come after `after`, oldest first.
    pub fn after(&self, transcript: TranscriptId, after: EntryId, most: u32) -> Result<Vec<Line>> {
        let sql = "SELECT id, entry FROM entries WHERE transcript = ? AND id > ? ORDER BY id DESC LIMIT ?";
        let mut lines = self.db.all(sql, params![transcript, after, most], line)?;
        lines.reverse();
        Ok(without_broken_rounds(lines))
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
        self.db.all(sql, params![transcript, first, last, most], line).map(without_broken_rounds)
    }

    /// Adds an entry, and the voices that come in with it. If it shows words of someone who is not
    /// among them, those count as outside text.
    pub fn append(
        &self,
        (transcript, turn): (TranscriptId, TurnId),
        message: Option<MessageId>,
        entry: &Entry,
        speakers: Speakers<'_>,
    ) -> Result<EntryId> {
        let sql = "INSERT INTO entries
                       (transcript, turn, message, at, entry, quoted_message, quoted_author, requester, voices)
                   VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7,
                       coalesce(?8, (SELECT requester FROM inbox WHERE id = ?2)), ?9)";
        let said = if let Entry::Said(said) = entry { Some(said) } else { None };
        let author = said.map(|it| it.author.id);
        let quote = said.and_then(|it| it.quote.as_ref());
        let quoted = quote.and_then(|it| it.id);
        let by = quote.and_then(Quoted::owner);
        let mut voices = match speakers {
            Speakers::Named(voices) => voices.to_vec(),
            Speakers::Gateway | Speakers::Model => Vec::new(),
        };
        voices.extend(said.filter(|said| !said.is_voiced_by(&voices)).map(|_| Voice::outside()));
        let own =
            (!matches!(speakers, Speakers::Model)).then(|| Json(Voice::all_nameless(&voices)));
        let values =
            params![transcript, turn, message, now(), Json(entry), quoted, by, author, own];
        let id = EntryId(self.db.insert(sql, values)?);
        self.db.search_index().track(id, entry)?;
        if quote.is_some_and(|it| it.author.is_none()) {
            self.db.voices().bring_back(transcript)?;
        }
        voices.iter().try_for_each(|it| self.db.voices().add(transcript, id, it))?;
        Ok(id)
    }

    /// The entries from `first` on, with what a replay must know of each.
    pub fn traced(&self, transcript: TranscriptId, first: EntryId) -> Result<Vec<Traced>> {
        let sql = "SELECT id, entry, turn, voices, matched FROM entries
                   WHERE transcript = ? AND id >= ? ORDER BY id";
        self.db.all(sql, params![transcript, first], |row| {
            Ok(Traced {
                line: line(row)?,
                turn: row.get(2)?,
                voices: optional_json(row, 3)?,
                matched: optional_json(row, 4)?,
            })
        })
    }

    /// Records that a replay has made the calls of the entry `id` too.
    pub fn set_matched(&self, id: EntryId, matched: &Matched) -> Result<()> {
        self.db
            .run("UPDATE entries SET matched = ? WHERE id = ?", params![Json(matched), id])
            .map(drop)
    }

    /// Takes the newest entry of a turn out again, with the notes that were set before it.
    pub fn withdraw_newest(&self, (transcript, turn): (TranscriptId, TurnId)) -> Result<()> {
        let sql = "SELECT coalesce(max(id), 0) FROM entries WHERE +transcript = ? AND turn = ?";
        let id = self.db.count(sql, params![transcript, turn])?;
        let notes = "DELETE FROM held_memories WHERE transcript = ? AND entry = ? AND entry > 0";
        self.db.run(notes, params![transcript, id])?;
        self.db.run("DELETE FROM entries WHERE id = ?", [id]).map(drop)
    }

    /// What an unfinished turn has added so far.
    pub fn of_turn(&self, transcript: TranscriptId, turn: TurnId) -> Result<Vec<Entry>> {
        let sql = "SELECT entry FROM entries WHERE +transcript = ? AND turn = ? ORDER BY id";
        self.db.all(sql, params![transcript, turn], |row| Ok(entry(row, 0)))
    }

    /// The last message of a person's that the transcript took in.
    pub fn last_message(&self, transcript: TranscriptId) -> Result<Option<MessageId>> {
        let sql = "SELECT max(message) FROM (
                       SELECT message FROM entries WHERE transcript = ? AND message NOT NULL ORDER BY id DESC LIMIT 200)";
        Ok(self.db.one(sql, [transcript], |row| row.get(0))?.flatten())
    }
}
