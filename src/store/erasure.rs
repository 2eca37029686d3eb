//! Changing what was said: edits, deletions and the retention period.

use jiff::Timestamp;
use rusqlite::params;

use super::entries::entry;
use super::json::Json;
use super::{Remaining, Result};
use crate::chat::{ChatId, MessageId};
use crate::context::{Entry, EntryId};
use crate::domain::{TranscriptId, TurnId};

/// How many of the oldest entries are looked at to find one that has expired.
const OLDEST: u32 = 500;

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
            Ok(Trace { id, transcript, is_quote: row.get(2)?, entry: entry(row, 3) })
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

    /// Erases the oldest turn that began before `limit`. Once there is none, versions of notes from
    /// before then go too.
    pub fn expire_a_turn(&self, limit: Timestamp) -> Result<Remaining> {
        let limit = limit.as_millisecond();
        let sql = "SELECT id, transcript, turn
                   FROM (SELECT id, transcript, turn, at FROM entries ORDER BY id LIMIT ?)
                   WHERE at < ? AND turn NOT IN (SELECT id FROM inbox)";
        let read = |row: &rusqlite::Row<'_>| <(EntryId, TranscriptId, TurnId)>::try_from(row);
        let Some((id, transcript, turn)) = self.db.one(sql, params![OLDEST, limit], read)? else {
            self.db.run("DELETE FROM memory_versions WHERE at < ?", [limit])?;
            return Ok(Remaining::Nothing);
        };
        self.db.summaries().begin_later(transcript, id)?;
        let sql = "DELETE FROM entries WHERE turn = ? AND +transcript = ?";
        self.db.run(sql, params![turn, transcript]).map(|_| Remaining::More)
    }
}
