//! Compaction's rows, and reading a bounded part of a transcript of any age.

use rusqlite::params;

use super::json::json;
use super::{Db, Result, TranscriptId};
use crate::chat::Untrusted;
use crate::context::{Entry, EntryId, Line, Summary};

/// Older ones are kept so that an edit can fall back on the last that it does not touch.
const SUMMARIES_KEPT: u32 = 20;

fn line(row: &rusqlite::Row<'_>) -> rusqlite::Result<Line> {
    Ok(Line { id: row.get(0)?, entry: json::<Entry>(row, 1)? })
}

impl Db<'_> {
    pub fn summary(&self, transcript: TranscriptId) -> Result<Option<Summary>> {
        let sql = "SELECT since, through, text FROM summaries WHERE transcript = ? ORDER BY through DESC LIMIT 1";
        self.one(sql, [transcript], |row| {
            Ok(Summary {
                since: row.get(0)?,
                through: row.get(1)?,
                text: Untrusted::new(row.get::<_, String>(2)?),
            })
        })
    }

    pub fn add_summary(&self, transcript: TranscriptId, summary: &Summary) -> Result<()> {
        let values = params![transcript, summary.through, summary.since, summary.text.raw()];
        self.run("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?)", values)?;
        let sql = "DELETE FROM summaries WHERE transcript = ?1 AND through NOT IN
                   (SELECT through FROM summaries WHERE transcript = ?1 ORDER BY through DESC LIMIT ?2)";
        self.run(sql, params![transcript, SUMMARIES_KEPT]).map(drop)
    }

    pub fn prune(&self, transcript: TranscriptId, through: EntryId) -> Result<()> {
        let sql = "UPDATE transcripts SET pruned_through = max(pruned_through, ?) WHERE id = ?";
        self.run(sql, params![through, transcript]).map(drop)
    }

    /// The newest `most` entries that come after `after`, oldest first.
    pub fn lines_after(
        &self,
        transcript: TranscriptId,
        after: EntryId,
        most: u32,
    ) -> Result<Vec<Line>> {
        let sql = "SELECT id, entry FROM entries WHERE transcript = ? AND id > ? ORDER BY id DESC LIMIT ?";
        let mut lines = self.all(sql, params![transcript, after, most], line)?;
        lines.reverse();
        Ok(lines)
    }

    /// The oldest `most` entries from `first` to `last`.
    pub fn lines_between(
        &self,
        transcript: TranscriptId,
        first: EntryId,
        last: EntryId,
        most: u32,
    ) -> Result<Vec<Line>> {
        let sql = "SELECT id, entry FROM entries WHERE transcript = ? AND id BETWEEN ? AND ? ORDER BY id LIMIT ?";
        self.all(sql, params![transcript, first, last, most], line)
    }
}
