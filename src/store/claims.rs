//! Who used the one-time code that makes the first admin.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::json::{Json, json};
use super::{Db, Result};
use crate::chat::{Place, UserId};

#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub by: UserId,
    pub place: Place,
}

impl Db<'_> {
    /// Returns whether the code with this digest was still unused.
    pub fn add_claim(&self, digest: &str, claim: &Claim) -> Result<bool> {
        Ok(self.run(
            "INSERT OR IGNORE INTO meta VALUES ('claim ' || ?, ?)",
            params![digest, Json(claim)],
        )? > 0)
    }

    pub fn claim(&self, digest: &str) -> Result<Option<Claim>> {
        self.one("SELECT value FROM meta WHERE key = 'claim ' || ?", [digest], |row| json(row, 0))
    }
}
