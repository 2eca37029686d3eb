//! Which files the index holds, and replacing their passages.

use std::collections::BTreeMap;

use rusqlite::{TransactionBehavior, params};

use super::index::{PassageIndex, SourceId};
use crate::documents::Passage;
use crate::store::{Result, terms};

/// A file as it goes into the index.
pub struct IndexedFile {
    /// Relative to its source's folder, with `/` between the parts.
    pub path: String,
    /// It differs whenever the file has changed.
    pub stamp: String,
    /// Its passages, or why it cannot be read.
    pub content: Result<Vec<Passage>, String>,
}

impl PassageIndex {
    /// The stamp of each file of `source`, by its path.
    pub fn stamps(&self, source: SourceId) -> Result<BTreeMap<String, String>> {
        self.by_path("SELECT path, stamp FROM files WHERE source = ?", source)
    }

    /// Why files of `source` could not be read, by their paths.
    pub fn problems(&self, source: SourceId) -> Result<BTreeMap<String, String>> {
        self.by_path(
            "SELECT path, problem FROM files WHERE source = ? AND problem NOT NULL",
            source,
        )
    }

    fn by_path(&self, sql: &str, source: SourceId) -> Result<BTreeMap<String, String>> {
        let mut statement = self.connection.prepare(sql)?;
        let rows = statement.query_map([source.0], |row| Ok((row.get(0)?, row.get(1)?)))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Drops the files at the paths `gone`, and puts `files` in place of their earlier versions. It
    /// is one transaction, so a crash leaves no file half indexed.
    pub fn replace(
        &mut self,
        source: SourceId,
        gone: &[String],
        files: &[IndexedFile],
    ) -> Result<()> {
        let db = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        for path in gone.iter().chain(files.iter().map(|file| &file.path)) {
            let sql = "DELETE FROM files WHERE source = ? AND path = ?";
            db.prepare_cached(sql)?.execute(params![source.0, path])?;
        }
        let sql = "SELECT coalesce(max(id), ?1) FROM passages WHERE id BETWEEN ?1 AND ?2";
        let mut id: i64 = db.query_row(sql, source.range(), |row| row.get(0))?;
        for IndexedFile { path, stamp, content } in files {
            let sql = "INSERT INTO files (source, path, stamp, problem) VALUES (?, ?, ?, ?)";
            let file = db.prepare_cached(sql)?.insert(params![
                source.0,
                path,
                stamp,
                content.as_ref().err()
            ])?;
            let name = path.rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem);
            for Passage { heading, text } in content.iter().flatten() {
                id += 1;
                let sql = "INSERT INTO passages VALUES (?, ?, ?, ?)";
                db.prepare_cached(sql)?.execute(params![id, file, heading, text])?;
                // A file's name often says what it is about.
                let above = terms::indexed(&format!("{name}\n{heading}"));
                let sql = "INSERT INTO terms (rowid, heading, text) VALUES (?, ?, ?)";
                db.prepare_cached(sql)?.execute(params![id, above, terms::indexed(text)])?;
            }
        }
        Ok(db.commit()?)
    }
}
