//! What tools returned, as the gateway saw it. No model writes here.

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::json::{Json, json};
use super::{Db, Result, TranscriptId};
use crate::chat::{Untrusted, UserId};

const MOST_READ: u32 = 400;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub url: Option<String>,
    pub title: String,
    pub at: Timestamp,
    pub text: Untrusted,
    /// The call's arguments, which are the model's words and so prove nothing when they come back.
    pub asked: String,
}

impl Db<'_> {
    pub fn add_source(
        &self,
        transcript: TranscriptId,
        requester: UserId,
        source: &Source,
    ) -> Result<()> {
        let values = params![transcript, requester, source.at.as_millisecond(), Json(source)];
        self.run("INSERT INTO sources VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// The newest few hundred, oldest first.
    pub fn sources(&self, transcript: TranscriptId) -> Result<Vec<Source>> {
        let sql = "SELECT source FROM sources WHERE transcript = ? ORDER BY rowid DESC LIMIT ?";
        let mut sources = self.all(sql, params![transcript, MOST_READ], |row| json(row, 0))?;
        sources.reverse();
        Ok(sources)
    }
}
