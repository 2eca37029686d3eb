//! The notes that a transcript's prompt holds. They stay as they were read, for the prefix cache.

use rusqlite::params;

use super::json::json;
use super::notes::{CURRENT, memory};
use super::{Result, Transcript};
use crate::chat::UserId;
use crate::context::{EntryId, Memory, MemoryId};
use crate::domain::TranscriptId;
use crate::policy::Voice;

/// More notes than a prompt has room for.
const CANDIDATES: u32 = 300;

#[derive(Clone, Copy, PartialEq)]
enum Position {
    SessionContext,
    BeforeNewestEntry,
}

subject! {
    /// The notes that prompts hold.
    PromptNotes, prompt_notes
}

impl PromptNotes<'_> {
    /// Reads memory afresh, as far as `tokens` go: the notes on the chat, then those on
    /// `requester`, then the newest on others.
    pub fn read_afresh(&self, into: &Transcript, requester: UserId, tokens: usize) -> Result<()> {
        let sql = "UPDATE transcripts SET memory_through = (SELECT coalesce(max(id), 0) FROM memory_versions)
                   WHERE id = ? AND standing != 'side'";
        if self.db.run(sql, [into.id])? == 0 {
            return Ok(());
        }
        self.db.run("DELETE FROM held_memories WHERE transcript = ?", [into.id])?;
        let sql = format!(
            "{CURRENT} WHERE audience = ?
             ORDER BY about IS NOT NULL, about ->> '$.id' IS NOT ?, version DESC LIMIT ?"
        );
        let notes =
            self.db.all(&sql, params![into.place.audience(), requester, CANDIDATES], memory)?;
        self.hold(into.id, notes, Position::SessionContext, tokens)
    }

    /// For a turn whose message was just added. A transcript's first reads memory. A later one
    /// brings along the notes on its speaker that there was no room for, which changes no prefix.
    pub fn bring_along(&self, into: &Transcript, speaker: UserId, tokens: usize) -> Result<()> {
        let Some(through) = into.memory_through else {
            return self.read_afresh(into, speaker, tokens);
        };
        let sql = format!(
            "{CURRENT} WHERE audience = ?1 AND about ->> '$.id' = ?2 AND version <= ?3
             AND NOT EXISTS (SELECT 1 FROM held_memories h
                             WHERE h.transcript = ?4 AND h.version = current_memories.version)"
        );
        let notes =
            self.db.all(&sql, params![into.place.audience(), speaker, through, into.id], memory)?;
        self.hold(into.id, notes, Position::BeforeNewestEntry, tokens / 2)
    }

    /// The voices behind a note join the transcript with it.
    fn hold(
        &self,
        transcript: TranscriptId,
        notes: Vec<Memory>,
        position: Position,
        mut tokens: usize,
    ) -> Result<()> {
        if notes.is_empty() {
            return Ok(());
        }
        let sql = "SELECT coalesce(max(id), 0) FROM entries WHERE transcript = ?";
        let newest = EntryId(self.db.count(sql, [transcript])?);
        let before = if position == Position::SessionContext { EntryId(0) } else { newest };
        for note in notes {
            let Some(left) = tokens.checked_sub(note.tokens()) else { continue };
            tokens = left;
            self.db.run(
                "INSERT INTO held_memories VALUES (?, ?, ?)",
                params![transcript, note.version, before],
            )?;
            self.voices_of(&note)?
                .iter()
                .try_for_each(|it| self.db.voices().add(transcript, newest, it))?;
        }
        Ok(())
    }

    /// Each with the entry that it stands before, or `None` if it is in the session context.
    pub fn of(&self, transcript: TranscriptId) -> Result<Vec<(Option<EntryId>, Memory)>> {
        let sql = "SELECT m.id, v.id, m.about, m.author, v.text, nullif(h.entry, 0) FROM held_memories h
                   CROSS JOIN memory_versions v ON v.id = h.version CROSS JOIN memories m ON m.id = v.memory
                   WHERE h.transcript = ? AND v.text IS NOT NULL ORDER BY m.about ->> '$.id', m.id";
        self.db.all(sql, [transcript], |row| Ok((row.get(5)?, memory(row)?)))
    }

    /// The voices behind one version of a note.
    pub fn voices_of(&self, note: &Memory) -> Result<Vec<Voice>> {
        let sql = "SELECT voices FROM memory_versions WHERE id = ?";
        Ok(self.db.one(sql, [note.version], |row| json(row, 0))?.unwrap_or_default())
    }

    /// Takes a note out of every prompt at once.
    pub fn release(&self, id: MemoryId) -> Result<()> {
        let sql = "DELETE FROM held_memories WHERE version IN (SELECT id FROM memory_versions WHERE memory = ?)";
        self.db.run(sql, [id]).map(drop)
    }
}
