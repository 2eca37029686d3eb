//! Approvals that stand for a while.

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::json::{Json, json, now};
use super::{Db, Result};
use crate::chat::{Address, Sender};
use crate::policy::{Arguments, Member};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grant {
    pub id: String,
    pub session: Address,
    pub requester: Sender,
    pub tool: String,
    pub arguments: Arguments,
    pub grantor: Member,
    /// Where it was granted, which is where the grantor's roles count.
    pub granted_in: crate::chat::Place,
    pub expires_at: Timestamp,
}

impl Db<'_> {
    pub fn add_grant(&self, grant: &Grant) -> Result<()> {
        let values =
            params![grant.id, grant.session, grant.expires_at.as_millisecond(), Json(grant)];
        self.run("INSERT INTO grants VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// Those that have not expired.
    pub fn grants(&self) -> Result<Vec<Grant>> {
        let sql = "SELECT terms FROM grants WHERE expires_at > ? ORDER BY expires_at";
        self.all(sql, [now()], |row| json(row, 0))
    }

    pub fn remove_grant(&self, id: &str) -> Result<()> {
        self.run("DELETE FROM grants WHERE id = ?", [id]).map(drop)
    }
}
