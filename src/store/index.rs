//! Keeps the search index up with the entries.
//!
//! FTS5 writes a segment for each transaction, so entries are indexed in batches: now and then as
//! they are added, before each search, and at the start.

use rusqlite::params;

use super::Result;
use super::json::json;
use super::words::{scoped, words};
use crate::context::{Entry, EntryId};

const INDEX_EVERY: i64 = 64;
const READ_AT_ONCE: i64 = 1000;

subject! {
    /// The search index.
    SearchIndex, search_index
}

impl SearchIndex<'_> {
    /// For an entry that has just been added.
    pub(super) fn track(&self, id: EntryId, entry: &Entry) -> Result<()> {
        let sql =
            "INSERT OR IGNORE INTO copies SELECT id, ?2 FROM entries WHERE id = ?1 AND id < ?2";
        for source in entry.sources() {
            self.db.run(sql, [source, id])?;
        }
        for (message, author) in entry.excerpts() {
            self.db.run(
                "INSERT OR IGNORE INTO excerpts VALUES (?, ?, ?)",
                params![id, message, author.number()],
            )?;
        }
        self.db.saved_answers().track(id, entry)?;
        if id.0 % INDEX_EVERY == 0 { self.catch_up() } else { Ok(()) }
    }

    /// Indexes the entries that were added since the last time.
    pub(super) fn catch_up(&self) -> Result<()> {
        let sql = "SELECT coalesce(max(id), 0) FROM entries";
        let done = self.indexed_through()?;
        let newest = self.db.count(sql, [])?;
        for after in (done..newest).step_by(READ_AT_ONCE as usize) {
            self.index(after + 1, after + READ_AT_ONCE)?;
        }
        self.db
            .run("UPDATE search_progress SET through = ?1 WHERE through < ?1", [newest])
            .map(drop)
    }

    /// Brings the index up to date for an entry that has changed.
    pub(super) fn reindex(&self, id: EntryId) -> Result<()> {
        if id.0 > self.indexed_through()? {
            return Ok(());
        }
        self.db.run("DELETE FROM search WHERE rowid = ?", [id])?;
        self.index(id.0, id.0)
    }

    /// The numbers under which the words of `audience` are indexed.
    pub(super) fn scopes(&self, audience: &str) -> Result<Vec<i64>> {
        self.db.all("SELECT id FROM search_scopes WHERE audience = ?", [audience], |row| row.get(0))
    }

    fn indexed_through(&self) -> Result<i64> {
        self.db.count("SELECT through FROM search_progress", [])
    }

    fn index(&self, first: i64, last: i64) -> Result<()> {
        let sql = "SELECT e.id, t.audience, e.entry
                   FROM entries e CROSS JOIN transcripts t ON t.id = e.transcript
                   WHERE e.id BETWEEN ? AND ? AND t.standing != 'side' ORDER BY e.id";
        let entries = self.db.all(sql, [first, last], |row| {
            // One damaged entry must not stop every later one from being stored.
            let text = json::<Entry>(row, 2).ok().and_then(|entry| entry.spoken());
            Ok((row.get::<_, EntryId>(0)?, row.get::<_, String>(1)?, text.unwrap_or_default()))
        })?;
        for (id, audience, text) in entries {
            let words = words(&text);
            if !words.is_empty() {
                let values = params![id, scoped(self.scope(&audience)?, &words)];
                self.db.run("INSERT INTO search (rowid, words) VALUES (?, ?)", values)?;
            }
        }
        Ok(())
    }

    fn scope(&self, audience: &str) -> Result<i64> {
        match self.scopes(audience)?.first() {
            Some(&scope) => Ok(scope),
            None => self.db.insert("INSERT INTO search_scopes (audience) VALUES (?)", [audience]),
        }
    }
}
