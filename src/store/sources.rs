//! What tools returned, as the gateway saw it. No model writes here.

use rusqlite::params;

use super::Result;
use super::json::{Json, json};
use crate::chat::UserId;
use crate::domain::{Source, TranscriptId};

const MOST_READ: u32 = 400;

subject! {
    /// The record of evidence.
    Sources, sources
}

impl Sources<'_> {
    /// Keeps a tool's result as evidence for a later review.
    pub fn add(&self, transcript: TranscriptId, requester: UserId, source: &Source) -> Result<()> {
        let values = params![transcript, requester, source.at.as_millisecond(), Json(source)];
        self.db.run("INSERT INTO sources VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// The newest few hundred, oldest first.
    pub fn of(&self, transcript: TranscriptId) -> Result<Vec<Source>> {
        let sql = "SELECT source FROM sources WHERE transcript = ? ORDER BY rowid DESC LIMIT ?";
        let mut sources = self.db.all(sql, params![transcript, MOST_READ], |row| json(row, 0))?;
        sources.reverse();
        Ok(sources)
    }
}
