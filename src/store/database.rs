//! Transactions on the database.

use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Params, Row};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::opening::{FILE, MIGRATIONS, connect, format_of, lock, refuse_if_emptied};
use super::{Result, StoreError};
use crate::chat::Address;
use crate::domain::{FateNote, Lane};

/// How long the gateway's one thread waits for a lock that another program holds.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);
/// How long to leave a database alone that has failed.
pub const AFTER_FAILURE: Duration = Duration::from_secs(2);

/// Work that a commit has made ready.
#[derive(Clone, Debug, PartialEq)]
pub enum Wake {
    Turns(Lane),
    Posts(Address),
    /// A call on a card has changed its state.
    Cards,
    /// Someone has asked to be forgotten.
    Erasures,
    /// A reminder has been set.
    Reminders,
    /// Someone waits for a welcome.
    Newcomers,
    /// The fate of a message has been noted, and no other waits to be written.
    Fates,
}

/// The database, and the only way to begin a transaction on it.
pub struct Store {
    connection: Mutex<Connection>,
    wakes: UnboundedSender<Wake>,
    /// The system releases it however the process ends.
    lock: Option<File>,
    /// Those that are not written yet.
    pub(super) fate_notes: Mutex<Vec<FateNote>>,
}

impl Store {
    /// Opens the data folder for the one process that may serve from it.
    pub fn open(folder: &Path) -> Result<(Self, UnboundedReceiver<Wake>)> {
        refuse_if_emptied(folder)?;
        let lock = lock(folder)?;
        let (wakes, woken) = unbounded_channel();
        let store = Self { wakes, lock: Some(lock), ..Self::on(&folder.join(FILE))? };
        store.write(|db| db.search_index().catch_up())?;
        Ok((store, woken))
    }

    /// Opens it for a subcommand, whether or not a gateway is running. What it writes wakes nobody.
    pub fn open_shared(folder: &Path) -> Result<Self> {
        let file = folder.join(FILE);
        if !file.exists() {
            return Err(StoreError::Missing(file));
        }
        refuse_if_emptied(folder)?;
        // Tables must not change under a running process.
        let outdated = format_of(&Connection::open(&file)?, &file)? < MIGRATIONS.len();
        let _migrating =
            outdated.then(|| lock(folder)).transpose().map_err(|error| match error {
                StoreError::InUse(folder) => StoreError::Older(folder),
                other => other,
            })?;
        Self::on(&file)
    }

    /// An empty one in memory, for a subcommand that needs no data.
    pub fn blank() -> Result<Self> {
        Self::on(Path::new(":memory:"))
    }

    /// One that holds no lock, and wakes nobody.
    fn on(file: &Path) -> Result<Self> {
        Ok(Self {
            connection: Mutex::new(connect(file)?),
            wakes: unbounded_channel().0,
            lock: None,
            fate_notes: Mutex::default(),
        })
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

    /// As `write`, but waits out a full disk or another program's lock. For what cannot be had again
    /// for free, such as a model's answer or a tool's result.
    pub async fn write_retrying<T>(&self, mut work: impl FnMut(&Db<'_>) -> Result<T>) -> Result<T> {
        loop {
            match self.write(&mut work) {
                Err(error) if error.may_pass() => tracing::error!(%error, "work is held up"),
                settled => return settled,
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

    /// As `try_write`, but undoes `work` whatever comes of it. It shows whether that would succeed.
    pub fn rehearse<T, E: From<StoreError>>(
        &self,
        work: impl FnOnce(&Db<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let connection = self.connection.lock();
        let db = Db::new(&connection);
        self.begin(&db)?;
        work(&db)
    }

    /// One transaction that is on the disk when this returns.
    pub fn write_synced<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        let connection = self.connection.lock();
        connection.pragma_update(None, "synchronous", "FULL")?;
        let result = self.transact(&connection, work);
        connection.pragma_update(None, "synchronous", "NORMAL")?;
        result
    }

    /// The database's file, unless it is in memory.
    pub(super) fn file(&self) -> Option<PathBuf> {
        self.connection.lock().path().filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    /// Takes the lock for writing. Once the gateway has waited for it in vain, it does not wait
    /// again until it has had it, since every chat stands still meanwhile.
    fn begin(&self, db: &Db<'_>) -> Result<()> {
        let begun = db.run("BEGIN IMMEDIATE", []);
        if self.lock.is_some() {
            let is_held = matches!(begun, Err(StoreError::Busy(_)));
            db.connection.busy_timeout(if is_held { Duration::ZERO } else { LOCK_PATIENCE })?;
        }
        begun.map(drop)
    }

    fn transact<T, E: From<StoreError>>(
        &self,
        connection: &Connection,
        work: impl FnOnce(&Db<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let db = Db::new(connection);
        self.begin(&db)?;
        let value = work(&db)?;
        db.run("COMMIT", [])?;
        db.wakes.take().into_iter().for_each(|wake| self.send(wake));
        db.fate_notes.take().into_iter().for_each(|note| self.note_fate(note));
        Ok(value)
    }

    /// Wakes a worker.
    pub(super) fn send(&self, wake: Wake) {
        // Nobody listens while shutting down; the next start finds the work.
        let _ = self.wakes.send(wake);
    }
}

/// The database for the length of one read or one transaction. It gives out one handle for each
/// subject, such as `db.calls().in_state()`.
pub struct Db<'a> {
    connection: &'a Connection,
    wakes: RefCell<Vec<Wake>>,
    pub(super) fate_notes: RefCell<Vec<FateNote>>,
}

impl<'a> Db<'a> {
    pub(super) fn new(connection: &'a Connection) -> Self {
        Self { connection, wakes: RefCell::default(), fate_notes: RefCell::default() }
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
