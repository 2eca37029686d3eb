//! Opening the index, and the ids in it.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension};

use crate::documents::Passage;
use crate::store::{Result, StoreError};

/// The number is that of the format, which covers how text is split. Another format starts afresh.
const FILE: &str = "knowledge-1.db";

const SCHEMA: &str = "
    PRAGMA auto_vacuum = FULL;
    PRAGMA journal_mode = WAL;
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS sources (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE) STRICT;
    CREATE TABLE IF NOT EXISTS files (
        id INTEGER PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
        path TEXT NOT NULL, stamp TEXT NOT NULL, problem TEXT, UNIQUE (source, path)) STRICT;
    CREATE TABLE IF NOT EXISTS passages (
        id INTEGER PRIMARY KEY, file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        heading TEXT NOT NULL, text TEXT NOT NULL) STRICT;
    CREATE INDEX IF NOT EXISTS passages_file ON passages (file);
    CREATE TABLE IF NOT EXISTS vectors (
        passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
        model TEXT NOT NULL, vector BLOB NOT NULL) STRICT;
    CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5 (
        heading, text, tokenize = 'porter ascii', content = '', contentless_delete = 1);
    CREATE TRIGGER IF NOT EXISTS terms_follow_passages AFTER DELETE ON passages BEGIN
        DELETE FROM terms WHERE rowid = old.id;
    END;
    PRAGMA user_version = 1;
    COMMIT;";

/// A source as the index knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SourceId(pub(super) i64);

impl SourceId {
    /// The first and the last id that its passages can have.
    pub(super) fn range(self) -> [i64; 2] {
        [self.0 << 32, ((self.0 + 1) << 32) - 1]
    }
}

/// A passage's id. Its upper half is its source's, so that a search keeps to some sources without
/// reading a row for each match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PassageId(pub(super) i64);

impl PassageId {
    /// The source that the passage is from.
    pub fn source(self) -> SourceId {
        SourceId(self.0 >> 32)
    }
}

/// One connection to the index. Every method blocks.
pub struct PassageIndex {
    pub(super) connection: Connection,
}

impl PassageIndex {
    /// Opens the index in the data folder, and makes both if need be.
    pub fn open(folder: &Path) -> Result<Self> {
        let mut builder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let failed = |source| StoreError::Folder { folder: folder.to_owned(), source };
        builder.recursive(true).create(folder).map_err(failed)?;
        Self::prepare(Connection::open(folder.join(FILE))?)
    }

    /// An empty index in memory, for ranking a few texts that are kept elsewhere.
    pub fn in_memory() -> Result<Self> {
        Self::prepare(Connection::open_in_memory()?)
    }

    /// Deletes the index in the data folder, if there is one.
    pub fn discard(folder: &Path) {
        for suffix in ["", "-wal", "-shm"] {
            // Whatever keeps a file from going shows when the index is next opened.
            let _ = std::fs::remove_file(folder.join(format!("{FILE}{suffix}")));
        }
    }

    fn prepare(connection: Connection) -> Result<Self> {
        connection.busy_timeout(Duration::from_secs(30))?;
        if connection.pragma_query_value(None, "user_version", |row| row.get::<_, i64>(0))? == 0 {
            connection.execute_batch(SCHEMA)?;
        }
        connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;")?;
        Ok(Self { connection })
    }

    /// Has every later query see the index as it is now, whatever is written meanwhile.
    pub fn freeze(&self) -> Result<()> {
        Ok(self.connection.execute_batch("BEGIN")?)
    }

    /// The source that was added under `key`.
    pub fn source(&self, key: &str) -> Result<Option<SourceId>> {
        let sql = "SELECT id FROM sources WHERE key = ?";
        Ok(self.connection.query_row(sql, [key], |row| row.get(0).map(SourceId)).optional()?)
    }

    /// As `source`, and adds it if it is new.
    pub fn ensure_source(&self, key: &str) -> Result<SourceId> {
        if let Some(known) = self.source(key)? {
            return Ok(known);
        }
        let sql =
            "INSERT INTO sources (key) VALUES (?1) ON CONFLICT DO UPDATE SET key = ?1 RETURNING id";
        Ok(self.connection.query_row(sql, [key], |row| row.get(0).map(SourceId))?)
    }

    /// Drops every source but those with `keys`.
    pub fn keep_sources(&self, keys: &[String]) -> Result<()> {
        let sql = "DELETE FROM sources WHERE key NOT IN (SELECT value FROM json_each(?))";
        Ok(self.connection.execute(sql, [serde_json::json!(keys)]).map(drop)?)
    }

    /// A passage, with the path of its file.
    pub fn passage(&self, id: PassageId) -> Result<(String, Passage)> {
        let sql = "SELECT path, heading, text FROM passages p JOIN files f ON f.id = p.file WHERE p.id = ?";
        Ok(self.connection.prepare_cached(sql)?.query_row([id.0], |row| {
            Ok((row.get(0)?, Passage { heading: row.get(1)?, text: row.get(2)? }))
        })?)
    }
}
