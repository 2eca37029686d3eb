//! Opening the database, and transactions on it.

use std::cell::RefCell;
use std::fs::{DirBuilder, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension, Params, Row};
use rusqlite_migration::{M, Migrations};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::Result;
use crate::chat::Address;
use crate::domain::Lane;

pub(super) const FILE: &str = "doorkeep.db";
/// How long to leave a database alone that has failed.
pub const AFTER_FAILURE: Duration = Duration::from_secs(2);
/// Append only: a released migration never changes.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/001_core.sql"),
    include_str!("migrations/002_usage.sql"),
    include_str!("migrations/003_pins.sql"),
    include_str!("migrations/004_erasure.sql"),
    include_str!("migrations/005_summaries.sql"),
    include_str!("migrations/006_memory.sql"),
    include_str!("migrations/007_skills.sql"),
    include_str!("migrations/008_jobs.sql"),
    include_str!("migrations/009_scale.sql"),
];

/// Why the database cannot be opened or used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot use the data folder {}: {source}; check its permissions, or change `data_dir`", folder.display())]
    Folder { folder: PathBuf, source: std::io::Error },
    #[error("another doorkeep process is already running on {}; stop it, or give this one its own `data_dir`", .0.display())]
    InUse(PathBuf),
    #[error(
        "{} was written by a newer release (format {found}; this one reads up to {}); upgrade doorkeep, or restore a backup",
        file.display(), MIGRATIONS.len()
    )]
    Newer { file: PathBuf, found: u32 },
    #[error("there is no database at {} yet; `doorkeep run` makes it", .0.display())]
    Missing(PathBuf),
    #[error("an older doorkeep is running on {}; restart it with this release first", .0.display())]
    Older(PathBuf),
    #[error("cannot open {}: {cause}; if it is damaged, restore a backup", file.display())]
    Open { file: PathBuf, cause: String },
    #[error("the database failed: {0}; check that its disk has room and is writable")]
    Sql(#[from] rusqlite::Error),
}

/// Work that a commit has made ready.
#[derive(Clone, Debug, PartialEq)]
pub enum Wake {
    Turns(Lane),
    Posts(Address),
    /// A call on a card has changed its state.
    Cards,
}

/// The database, and the only way to begin a transaction on it.
pub struct Store {
    connection: Mutex<Connection>,
    wakes: UnboundedSender<Wake>,
    /// The system releases it however the process ends.
    _lock: Option<File>,
}

impl Store {
    /// Opens the data folder for the one process that may serve from it.
    pub fn open(folder: &Path) -> Result<(Self, UnboundedReceiver<Wake>)> {
        let lock = lock(folder)?;
        let connection = Mutex::new(connect(&folder.join(FILE))?);
        let (wakes, woken) = unbounded_channel();
        let store = Self { connection, wakes, _lock: Some(lock) };
        store.write(|db| db.search_index().catch_up())?;
        Ok((store, woken))
    }

    /// Opens it for a subcommand, whether or not a gateway is running. What it writes wakes nobody.
    pub fn open_shared(folder: &Path) -> Result<Self> {
        let file = folder.join(FILE);
        if !file.exists() {
            return Err(StoreError::Missing(file));
        }
        // Tables must not change under a running process.
        let outdated = format_of(&Connection::open(&file)?, &file)? < MIGRATIONS.len();
        let _migrating =
            outdated.then(|| lock(folder)).transpose().map_err(|error| match error {
                StoreError::InUse(folder) => StoreError::Older(folder),
                other => other,
            })?;
        Ok(Self {
            connection: Mutex::new(connect(&file)?),
            wakes: unbounded_channel().0,
            _lock: None,
        })
    }

    /// An empty one in memory, for a subcommand that needs no data.
    pub fn blank() -> Result<Self> {
        let connection = Mutex::new(connect(Path::new(":memory:"))?);
        Ok(Self { connection, wakes: unbounded_channel().0, _lock: None })
    }

    /// As `open_shared`, for a subcommand that is of use before the first `doorkeep run`.
    pub fn open_shared_or_new(folder: &Path) -> Result<Self> {
        if !folder.join(FILE).exists() {
            Self::open(folder)?;
        }
        Self::open_shared(folder)
    }

    /// Runs queries that change nothing.
    pub fn read<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        work(&Db::new(&self.connection.lock()))
    }

    /// As `read`, with one lock on the file for all of its queries.
    pub fn snapshot<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        self.read(|db| {
            db.run("BEGIN", [])?;
            let value = work(db)?;
            db.run("COMMIT", []).map(|_| value)
        })
    }

    /// One transaction, which outlives the process. A power cut may undo the last few.
    pub fn write<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        self.transact(&self.connection.lock(), work)
    }

    /// As `write`, but waits out a full disk. For what cannot be had again for free: a model's
    /// answer, a tool's result, or the fact that a message went out.
    pub async fn write_retrying<T>(&self, mut work: impl FnMut(&Db<'_>) -> Result<T>) -> T {
        loop {
            match self.write(&mut work) {
                Ok(value) => return value,
                Err(error) => tracing::error!(%error, "work is held up"),
            }
            tokio::time::sleep(AFTER_FAILURE).await;
        }
    }

    /// As `write`, for work that may refuse for reasons of its own, which undoes it.
    pub fn try_write<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce(&Db<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        self.transact(&self.connection.lock(), work)
    }

    /// One transaction that is on the disk when this returns.
    pub fn write_synced<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        let connection = self.connection.lock();
        connection.pragma_update(None, "synchronous", "FULL")?;
        let result = self.transact(&connection, work);
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        result
    }

    /// Empties the write-ahead log, in which erased words would otherwise linger.
    pub fn purge_journal(&self) -> Result<()> {
        Ok(self.connection.lock().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    fn transact<T, E: From<StoreError>>(
        &self,
        connection: &Connection,
        work: impl FnOnce(&Db<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let db = Db::new(connection);
        db.run("BEGIN IMMEDIATE", [])?;
        let value = work(&db)?;
        db.run("COMMIT", [])?;
        for wake in db.wakes.take() {
            // Nobody listens while shutting down; the next start finds the work.
            let _ = self.wakes.send(wake);
        }
        Ok(value)
    }
}

fn lock(folder: &Path) -> Result<File> {
    let failed = |source| StoreError::Folder { folder: folder.to_owned(), source };
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(failed)?;
    let lock = File::create(folder.join("doorkeep.lock")).map_err(failed)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.to_owned())),
        Err(TryLockError::Error(source)) => Err(failed(source)),
    }
}

fn connect(file: &Path) -> Result<Connection> {
    let failed =
        |cause: &dyn ToString| StoreError::Open { file: file.to_owned(), cause: cause.to_string() };
    let mut connection = Connection::open(file).map_err(|it| failed(&it))?;
    connection.busy_timeout(Duration::from_secs(5))?;
    connection.set_prepared_statement_cache_capacity(128);
    // Or a statement with `LIMIT ?` is compiled anew each time that it runs.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    format_of(&connection, file)?;
    // The limit is just what a checkpoint lets the log reach, so one large commit leaves no mark.
    connection
        .execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             PRAGMA journal_size_limit = 4194304; PRAGMA secure_delete = ON;",
        )
        .map_err(|it| failed(&it))?;
    let migrations = Migrations::new(MIGRATIONS.iter().map(|sql| M::up(sql)).collect());
    migrations.to_latest(&mut connection).map_err(|it| failed(&it))?;
    Ok(connection)
}

/// How many migrations the database has had, unless that is more than this release knows.
fn format_of(connection: &Connection, file: &Path) -> Result<usize> {
    let file = file.to_owned();
    match connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)) {
        Ok(found) if found as usize > MIGRATIONS.len() => Err(StoreError::Newer { file, found }),
        Ok(found) => Ok(found as usize),
        Err(error) => Err(StoreError::Open { file, cause: error.to_string() }),
    }
}

/// The database for the length of one read or one transaction. It gives out one handle for each
/// subject, such as `db.calls().in_state()`.
pub struct Db<'a> {
    connection: &'a Connection,
    wakes: RefCell<Vec<Wake>>,
}

impl<'a> Db<'a> {
    fn new(connection: &'a Connection) -> Self {
        Self { connection, wakes: RefCell::default() }
    }

    /// Has a worker woken once the transaction is committed.
    pub(super) fn wake(&self, wake: Wake) {
        self.wakes.borrow_mut().push(wake);
    }

    /// Runs a statement, and returns how many rows it changed.
    pub(super) fn run(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    /// Runs an insert, and returns the new row's id.
    pub(super) fn insert(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.connection.prepare_cached(sql)?.insert(params)?)
    }

    /// Reads the first row, if there is one.
    pub(super) fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    /// Reads every row.
    pub(super) fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self
            .connection
            .prepare_cached(sql)?
            .query_map(params, read)?
            .collect::<Result<_, _>>()?)
    }

    /// Reads one number, which is 0 if there is no row.
    pub(super) fn count(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.one(sql, params, |row| row.get(0))?.unwrap_or(0))
    }
}

impl Drop for Db<'_> {
    /// Undoes a transaction that an error or a panic left open.
    fn drop(&mut self) {
        if !self.connection.is_autocommit() {
            let _ = self.connection.execute_batch("ROLLBACK");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_shrinks_again_after_a_large_commit() {
        let folder = tempfile::tempdir().unwrap();
        let (store, _) = Store::open(folder.path()).unwrap();
        let mib = || folder.path().join("doorkeep.db-wal").metadata().unwrap().len() >> 20;
        store
            .write(|db| db.run("INSERT INTO images VALUES (0, 0, zeroblob(6 << 20))", []))
            .unwrap();
        assert_eq!(mib(), 6);
        store.write(|db| db.meta().touch()).unwrap();
        assert_eq!(mib(), 4);
    }
}
