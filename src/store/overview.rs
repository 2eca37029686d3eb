//! The counts that say how the gateway is doing.

use super::{Db, Result};

pub struct Overview {
    pub sessions: i64,
    /// Waiting or running.
    pub turns: i64,
    pub unsent_posts: i64,
    pub cards: i64,
    pub paused: bool,
}

impl Db<'_> {
    pub fn overview(&self) -> Result<Overview> {
        Ok(Overview {
            sessions: self
                .count("SELECT count(*) FROM transcripts WHERE standing = 'current'", [])?,
            turns: self.count("SELECT count(*) FROM inbox", [])?,
            unsent_posts: self
                .count("SELECT count(*) FROM outbox WHERE shown_revision < revision", [])?,
            cards: self.count("SELECT count(*) FROM calls WHERE state = 'pending'", [])?,
            paused: self.is_paused()?,
        })
    }
}
