//! Counts, checks and tidies the database as a whole.

use super::Result;
use super::json::{DAY, now};

/// Far longer than either platform offers an event again.
const REMEMBERED: i64 = 30 * DAY;

/// A message of the bot's that can still be quoted keeps the voices of its transcript.
const EMPTY_TRANSCRIPTS: &str = "
    DELETE FROM transcripts WHERE standing != 'current' AND started_at < ?
    AND NOT EXISTS (SELECT 1 FROM entries WHERE transcript = transcripts.id)
    AND id NOT IN (
        SELECT transcript FROM seen WHERE transcript IS NOT NULL
        UNION SELECT transcript FROM outbox WHERE transcript IS NOT NULL
        UNION SELECT transcript FROM reminders UNION SELECT transcript FROM inbox
        UNION SELECT call ->> '$.transcript' FROM calls)
    RETURNING id";

/// The counts that say how the gateway is doing.
pub struct Overview {
    pub sessions: i64,
    /// Waiting or running.
    pub turns: i64,
    pub unsent_posts: i64,
    pub cards: i64,
    pub paused: bool,
}

subject! {
    /// Looking after the database itself.
    Upkeep, upkeep
}

impl Upkeep<'_> {
    /// The first thing that SQLite finds wrong with the file.
    pub fn damage(&self) -> Result<Option<String>> {
        Ok(self
            .db
            .one("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))?
            .filter(|it| it != "ok"))
    }

    /// Drops the queued rows that can no longer be read, each of which would block its chat for good.
    pub fn drop_damaged_rows(&self) -> Result<()> {
        for (table, column) in [("arrivals", "arrival"), ("inbox", "request"), ("outbox", "body")] {
            let dropped =
                self.db.run(&format!("DELETE FROM {table} WHERE NOT json_valid({column})"), [])?;
            if dropped > 0 {
                tracing::error!(table, dropped, "queued rows were damaged, and are dropped");
            }
        }
        Ok(())
    }

    /// Counts what is in hand now.
    pub fn overview(&self) -> Result<Overview> {
        Ok(Overview {
            sessions: self
                .db
                .count("SELECT count(*) FROM transcripts WHERE standing = 'current'", [])?,
            turns: self.db.count("SELECT count(*) FROM inbox", [])?,
            unsent_posts: self
                .db
                .count("SELECT count(*) FROM outbox WHERE shown_revision < revision", [])?,
            cards: self.db.count("SELECT count(*) FROM calls WHERE state = 'pending'", [])?,
            paused: self.db.meta().is_paused(None)?,
        })
    }

    /// Deletes the bookkeeping that is too old to matter.
    pub fn tidy(&self) -> Result<()> {
        let long_ago = now() - REMEMBERED;
        self.db.newcomers().expire()?;
        self.db.costs().expire()?;
        self.db.run("DELETE FROM seen WHERE at < ?", [long_ago])?;
        self.db.run("DELETE FROM spending WHERE day < ?", [long_ago / DAY])?;
        self.db.run("DELETE FROM sources WHERE at < ?", [now() - DAY])?;
        self.db.run("DELETE FROM grants WHERE expires_at < ?", [now()])?;
        let finished =
            "DELETE FROM calls WHERE state IN ('denied', 'expired', 'done', 'unknown') AND at < ?";
        self.db.run(finished, [long_ago])?;
        for id in self.db.all(EMPTY_TRANSCRIPTS, [long_ago], |row| row.get::<_, i64>(0))? {
            for table in ["voices", "skill_loads", "held_memories"] {
                self.db.run(&format!("DELETE FROM {table} WHERE transcript = ?"), [id])?;
            }
        }
        Ok(())
    }
}
