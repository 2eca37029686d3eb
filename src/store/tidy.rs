//! Drops bookkeeping that has served its purpose.

use super::json::now;
use super::ledger::DAY;
use super::{Db, Result};

/// Far longer than either platform offers an event again.
const REMEMBERED: i64 = 30 * DAY;

/// A message of the bot's that can still be quoted keeps the voices of its transcript.
const EMPTY_TRANSCRIPTS: &str = "
    DELETE FROM transcripts WHERE standing != 'current' AND started_at < ?
    AND NOT EXISTS (SELECT 1 FROM entries WHERE transcript = transcripts.id)
    AND id NOT IN (
        SELECT transcript FROM seen WHERE transcript IS NOT NULL
        UNION SELECT transcript FROM outbox WHERE transcript IS NOT NULL
        UNION SELECT transcript FROM inbox
        UNION SELECT call ->> '$.transcript' FROM calls)
    RETURNING id";

impl Db<'_> {
    pub fn tidy(&self) -> Result<()> {
        let long_ago = now() - REMEMBERED;
        self.run("DELETE FROM seen WHERE at < ?", [long_ago])?;
        self.run("DELETE FROM spending WHERE day < ?", [long_ago / DAY])?;
        self.run("DELETE FROM sources WHERE at < ?", [now() - DAY])?;
        self.run("DELETE FROM grants WHERE expires_at < ?", [now()])?;
        let finished =
            "DELETE FROM calls WHERE state IN ('denied', 'expired', 'done', 'unknown') AND at < ?";
        self.run(finished, [long_ago])?;
        for id in self.all(EMPTY_TRANSCRIPTS, [long_ago], |row| row.get::<_, i64>(0))? {
            for table in ["voices", "skill_loads", "held_memories"] {
                self.run(&format!("DELETE FROM {table} WHERE transcript = ?"), [id])?;
            }
        }
        Ok(())
    }
}
