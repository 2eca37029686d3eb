//! Changing what was said: edits, deletions, `/forget` and the retention period.

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::json::{Json, json};
use crate::chat::{ChatId, MessageId, UserId};
use crate::context::{Entry, EntryId};
use crate::domain::TranscriptId;

const ERASED_AT_ONCE: u32 = 500;

/// An entry that holds a message, or quotes it.
pub struct Trace {
    pub id: EntryId,
    pub transcript: TranscriptId,
    pub is_quote: bool,
    pub entry: Entry,
}

subject! {
    /// Changes to what was said.
    Erasure, erasure
}

impl Erasure<'_> {
    /// The entries that hold `message` or quote it.
    pub fn traces_of(&self, chat: ChatId, message: MessageId) -> Result<Vec<Trace>> {
        let sql = "SELECT e.id, e.transcript, e.message IS NOT ?1, e.entry
                   FROM entries e CROSS JOIN transcripts t ON t.id = e.transcript
                   WHERE (e.message = ?1 OR e.quoted_message = ?1)
                   AND (t.session = ?2 OR t.session GLOB ?2 || '/*')";
        self.db.all(sql, params![message, chat.to_string()], |row| {
            let id = row.get(0)?;
            let transcript = row.get(1)?;
            Ok(Trace { id, transcript, is_quote: row.get(2)?, entry: json(row, 3)? })
        })
    }

    /// Puts `entry` in place of the entry `id`.
    pub fn rewrite(&self, id: EntryId, entry: &Entry) -> Result<()> {
        // A note without detail is all that is left of a message that has gone.
        if matches!(entry, Entry::Note { detail: None, .. }) {
            self.db.images().remove_all(id)?;
        }
        self.db.run("UPDATE entries SET entry = ? WHERE id = ?", params![Json(entry), id])?;
        self.db.search_index().reindex(id)
    }

    /// Erases each turn that `person` asked for, with its answers, and their notes, and counts them.
    /// Their voice stays, without its name: what they said may still shape what others were told.
    pub fn forget(&self, person: UserId) -> Result<usize> {
        // Notes and search hits take a voice to transcripts in which its owner never spoke.
        let voices = "UPDATE OR REPLACE voices SET voice = json_set(voice, '$.speaker[1]', '?')
                      WHERE instr(voice, ?1) AND voice ->> '$.speaker[0]' = ?1";
        let openers = "UPDATE transcripts SET opener = json_set(opener, '$.name', '?')
                       WHERE opener ->> '$.id' = ?";
        let quoted_pictures = "DELETE FROM images WHERE entry IN (SELECT id FROM entries
                               WHERE quoted_author = ? AND entry -> '$.said.quote.enclosures' NOT NULL)";
        let unquote = "UPDATE entries SET entry = json_remove(entry, '$.said.quote'),
                       quoted_author = NULL, quoted_message = NULL WHERE quoted_author = ?";
        let calls = "DELETE FROM calls WHERE state IN ('denied', 'expired', 'done', 'unknown')
                     AND call ->> '$.requester.sender.id' = ?";
        let aside = "DELETE FROM entries WHERE transcript IN
                     (SELECT id FROM transcripts WHERE standing = 'side' AND opener ->> '$.id' = ?)";
        for sql in [voices, openers, quoted_pictures, unquote, calls, aside] {
            self.db.run(sql, [person])?;
        }
        self.db.skill_drafts().unname(person)?;
        self.db.run("DELETE FROM sources WHERE requester = ?", [person])?;
        Ok(self.db.notes().forget(person)?
            + self.db.run("DELETE FROM entries WHERE requester = ?", [person])?)
    }

    /// Erases a batch of the turns that began before `limit`, and returns whether there were any.
    /// Versions of notes from before then go too.
    pub fn erase_before(&self, limit: Timestamp) -> Result<bool> {
        self.db.run("DELETE FROM memory_versions WHERE at < ?", [limit.as_millisecond()])?;
        let sql = "DELETE FROM entries WHERE (turn, transcript) IN (
                     SELECT turn, transcript FROM (SELECT turn, transcript, at FROM entries ORDER BY id LIMIT ?)
                     WHERE at < ? AND turn NOT IN (SELECT id FROM inbox))";
        Ok(self.db.run(sql, params![ERASED_AT_ONCE, limit.as_millisecond()])? > 0)
    }
}
