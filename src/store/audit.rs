//! The audit log's rows. Each hash covers the row and the hash before it.

use rusqlite::params;

use super::{Db, Result};
use crate::token::digest;

pub struct AuditRow {
    pub id: i64,
    /// JSON, exactly as it was hashed.
    pub record: String,
    pub hash: String,
}

impl AuditRow {
    /// What the hash must be, after a row with the hash `previous`.
    pub fn seal(&self, previous: &str) -> String {
        digest(&[previous, &self.id.to_string(), &self.record])
    }
}

impl Db<'_> {
    pub fn append_audit(&self, record: String) -> Result<()> {
        let head =
            self.one("SELECT hash FROM audit ORDER BY id DESC LIMIT 1", [], |row| row.get(0))?;
        let mut row = AuditRow { id: self.audit_rows_written()? + 1, record, hash: String::new() };
        row.hash = row.seal(&head.unwrap_or_else(String::new));
        self.run("INSERT INTO audit VALUES (?, ?, ?)", params![row.id, row.record, row.hash])
            .map(drop)
    }

    /// SQLite's own count, which deleting the newest rows does not lower.
    pub fn audit_rows_written(&self) -> Result<i64> {
        self.count("SELECT seq FROM sqlite_sequence WHERE name = 'audit'", [])
    }
}
