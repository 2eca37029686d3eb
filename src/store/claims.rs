//! Who used the one-time code that makes the first admin.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::Result;
use super::json::{Json, json};
use crate::chat::{Place, UserId};

/// Who took the role `admin` with a code, and where.
#[derive(Serialize, Deserialize)]
pub struct Claim {
    pub by: UserId,
    pub place: Place,
}

subject! {
    /// The claims of the role `admin`.
    Claims, claims
}

impl Claims<'_> {
    /// Returns whether the code with this digest was still unused.
    pub fn add(&self, digest: &str, claim: &Claim) -> Result<bool> {
        Ok(self.db.run(
            "INSERT OR IGNORE INTO meta VALUES ('claim ' || ?, ?)",
            params![digest, Json(claim)],
        )? > 0)
    }

    /// The claim that was made with the code that has `digest`.
    pub fn get(&self, digest: &str) -> Result<Option<Claim>> {
        self.db
            .one("SELECT value FROM meta WHERE key = 'claim ' || ?", [digest], |row| json(row, 0))
    }
}
