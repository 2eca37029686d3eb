//! Approvals that stand for a while.

use rusqlite::params;

use super::Result;
use super::json::{Json, json, now};
use crate::domain::Grant;

subject! {
    /// The grants.
    Grants, grants
}

impl Grants<'_> {
    /// Stores a new grant.
    pub fn add(&self, grant: &Grant) -> Result<()> {
        let values =
            params![grant.id, grant.session, grant.expires_at.as_millisecond(), Json(grant)];
        self.db.run("INSERT INTO grants VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// Those that have not expired.
    pub fn current(&self) -> Result<Vec<Grant>> {
        let sql = "SELECT terms FROM grants WHERE expires_at > ? ORDER BY expires_at";
        self.db.all(sql, [now()], |row| json(row, 0))
    }

    /// Ends a grant.
    pub fn remove(&self, id: &str) -> Result<()> {
        self.db.run("DELETE FROM grants WHERE id = ?", [id]).map(drop)
    }
}
