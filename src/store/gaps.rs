//! Questions that no knowledge source answered, which tell staff what to write next.

use jiff::Timestamp;
use rusqlite::params;
use serde::Serialize;

use super::Result;
use super::json::{now, time};
use crate::chat::{Address, Audience, Untrusted, UserId};

const MOST: u32 = 1000;
/// So that one person cannot push out everyone else's.
const MOST_EACH: u32 = 50;

/// A question that went unanswered in one audience.
#[derive(Serialize)]
pub struct Gap {
    pub question: Untrusted,
    pub chat: Address,
    /// How many people have asked it.
    pub people: u32,
    /// When it was last asked.
    pub at: Timestamp,
}

subject! {
    /// The questions that no knowledge source answered.
    Gaps, gaps
}

impl Gaps<'_> {
    /// Records a question, and lets the oldest go once there are too many.
    pub fn add(&self, audience: Audience, asker: UserId, question: &str) -> Result<()> {
        let sql = "INSERT INTO gaps (audience, asker, question, at) VALUES (?, ?, ?, ?)";
        self.db.run(sql, params![audience, asker, question, now()])?;
        let theirs = "DELETE FROM gaps WHERE id IN (
            SELECT id FROM gaps WHERE asker = ? ORDER BY id DESC LIMIT -1 OFFSET ?)";
        self.db.run(theirs, params![asker, MOST_EACH])?;
        let all =
            "DELETE FROM gaps WHERE id IN (SELECT id FROM gaps ORDER BY id DESC LIMIT -1 OFFSET ?)";
        self.db.run(all, [MOST]).map(drop)
    }

    /// Those that most people asked come first, and then the newest.
    pub fn all(&self) -> Result<Vec<Gap>> {
        let sql = "SELECT question, audience, count(DISTINCT asker) AS people, max(at) AS last
            FROM gaps GROUP BY audience, lower(question) ORDER BY people DESC, last DESC";
        self.db.all(sql, [], |row| {
            let question = Untrusted::new(row.get::<_, String>(0)?);
            Ok(Gap { question, chat: row.get(1)?, people: row.get(2)?, at: time(row, 3)? })
        })
    }

    /// Erases the questions of `person`.
    pub(super) fn forget(&self, person: UserId) -> Result<()> {
        self.db.run("DELETE FROM gaps WHERE asker = ?", [person]).map(drop)
    }

    /// Erases the questions from before `limit`.
    pub fn expire(&self, limit: Timestamp) -> Result<()> {
        self.db.run("DELETE FROM gaps WHERE at < ?", [limit.as_millisecond()]).map(drop)
    }
}
