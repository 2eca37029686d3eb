//! The audit log's rows. Each hash covers the row and the hash before it.

use rusqlite::params;

use super::{Result, Store};
use crate::token::digest;

/// Few, since one row can hold a whole file.
const PAGE: u32 = 64;

/// The direction in which rows are read.
#[derive(Clone, Copy)]
pub enum Order {
    OldestFirst,
    NewestFirst,
}

/// One row of the audit log, with its hash.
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

/// Reads a row's id, record and hash. One that is no longer text must still be read, so that it can
/// be named as altered.
pub(super) fn audit_row(row: &rusqlite::Row<'_>) -> rusqlite::Result<AuditRow> {
    let text = |column| row.get(column).unwrap_or_default();
    Ok(AuditRow { id: row.get(0)?, record: text(1), hash: text(2) })
}

impl Store {
    /// Reads a page at a time, so that a slow reader holds neither the whole log nor a transaction.
    pub fn audit_rows(&self, order: Order) -> impl Iterator<Item = Result<AuditRow>> {
        let (mut next, step) = match order {
            Order::OldestFirst => (Some(i64::MIN), 1),
            Order::NewestFirst => (Some(i64::MAX), -1),
        };
        let pages = std::iter::from_fn(move || {
            let from = next.take()?;
            Some(match self.read(|db| db.audit().page(from, order)) {
                Ok(rows) => {
                    next = rows.last().and_then(|row| row.id.checked_add(step));
                    rows.into_iter().map(Ok).collect()
                }
                Err(error) => vec![Err(error)],
            })
        });
        pages.flatten()
    }
}

subject! {
    /// The audit log.
    AuditLog, audit
}

impl AuditLog<'_> {
    fn page(&self, from: i64, order: Order) -> Result<Vec<AuditRow>> {
        let sql = match order {
            Order::OldestFirst => {
                "SELECT id, record, hash FROM audit WHERE id >= ? ORDER BY id LIMIT ?"
            }
            Order::NewestFirst => {
                "SELECT id, record, hash FROM audit WHERE id <= ? ORDER BY id DESC LIMIT ?"
            }
        };
        self.db.all(sql, params![from, PAGE], audit_row)
    }

    /// The row with the number `id`, if there is one.
    pub fn get(&self, id: i64) -> Result<Option<AuditRow>> {
        self.db.one("SELECT id, record, hash FROM audit WHERE id = ?", [id], audit_row)
    }

    /// Adds a row, chained to the one before it.
    pub fn append(&self, record: String) -> Result<()> {
        let head =
            self.db.one("SELECT hash FROM audit ORDER BY id DESC LIMIT 1", [], |row| row.get(0))?;
        let mut row = AuditRow { id: self.rows_written()? + 1, record, hash: String::new() };
        row.hash = row.seal(&head.unwrap_or_else(String::new));
        self.db
            .run("INSERT INTO audit VALUES (?, ?, ?)", params![row.id, row.record, row.hash])
            .map(drop)
    }

    /// SQLite's own count, which deleting the newest rows does not lower.
    pub fn rows_written(&self) -> Result<i64> {
        self.db.count("SELECT seq FROM sqlite_sequence WHERE name = 'audit'", [])
    }
}
