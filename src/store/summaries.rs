//! Summaries, and how far tool output is pruned.

use rusqlite::params;

use super::Result;
use crate::chat::Untrusted;
use crate::context::{EntryId, Summary};
use crate::domain::TranscriptId;

/// Older ones are kept so that an edit can fall back on the last that it does not touch.
const SUMMARIES_KEPT: u32 = 20;

subject! {
    /// What compaction has made.
    Summaries, summaries
}

impl Summaries<'_> {
    /// The summary that reaches furthest.
    pub fn newest(&self, transcript: TranscriptId) -> Result<Option<Summary>> {
        let sql = "SELECT since, through, text FROM summaries WHERE transcript = ? ORDER BY through DESC LIMIT 1";
        self.db.one(sql, [transcript], |row| {
            Ok(Summary {
                since: row.get(0)?,
                through: row.get(1)?,
                text: Untrusted::new(row.get::<_, String>(2)?),
            })
        })
    }

    /// Stores a summary, and lets go of the oldest.
    pub fn add(&self, transcript: TranscriptId, summary: &Summary) -> Result<()> {
        let values = params![transcript, summary.through, summary.since, summary.text.raw()];
        self.db.run("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?)", values)?;
        let sql = "DELETE FROM summaries WHERE transcript = ?1 AND through NOT IN
                   (SELECT through FROM summaries WHERE transcript = ?1 ORDER BY through DESC LIMIT ?2)";
        self.db.run(sql, params![transcript, SUMMARIES_KEPT]).map(drop)
    }

    /// For an entry that is about to expire, and to take the summaries of it along. The next summary
    /// covers only what the last one added, or each expiry would cost a summary of everything.
    pub(super) fn begin_later(&self, transcript: TranscriptId, expiring: EntryId) -> Result<()> {
        let sql = "UPDATE transcripts SET skipped_through = max(skipped_through, coalesce((
                       SELECT through FROM summaries WHERE transcript = ?1 AND since <= ?2
                       ORDER BY through DESC LIMIT 1 OFFSET 1), 0))
                   WHERE id = ?1";
        self.db.run(sql, params![transcript, expiring]).map(drop)
    }

    /// Leaves tool output out of the prompt, up to the entry `through`.
    pub fn prune(&self, transcript: TranscriptId, through: EntryId) -> Result<()> {
        let sql = "UPDATE transcripts SET pruned_through = max(pruned_through, ?) WHERE id = ?";
        self.db.run(sql, params![through, transcript]).map(drop)
    }
}
