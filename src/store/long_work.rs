//! Work on the database that would hold up every chat if it were done in one go.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{Connection, OpenFlags};

use super::{Db, Result, Store, StoreError};

/// How long one transaction goes on taking steps, and how long other work then gets.
const STRETCH: Duration = Duration::from_millis(5);
/// How long the last step of emptying the log waits for readers. Writers wait as long.
const READER_PATIENCE: Duration = Duration::from_millis(20);

/// What one step of long work has left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remaining {
    More,
    Nothing,
}

/// What has become of the write-ahead log.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Journal {
    Emptied,
    /// Another program, such as a backup, is still reading it.
    InUse,
}

impl Store {
    /// Takes `step` until nothing remains, in short transactions with pauses between them.
    pub async fn write_in_steps(&self, step: impl Fn(&Db<'_>) -> Result<Remaining>) -> Result<()> {
        let stretch = |db: &Db<'_>| {
            let began = Instant::now();
            loop {
                let remaining = step(db)?;
                if remaining == Remaining::Nothing || began.elapsed() >= STRETCH {
                    return Ok(remaining);
                }
            }
        };
        while self.write(stretch)? == Remaining::More {
            tokio::time::sleep(STRETCH).await;
        }
        Ok(())
    }

    /// As `read`, on another thread and with a connection of its own, for a query that may be slow.
    pub async fn read_apart<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Db<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let Some(file) = self.file() else { return self.read(work) };
        let read = move || {
            let connection = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            work(&Db::new(&connection))
        };
        tokio::task::spawn_blocking(read).await.unwrap_or(Err(StoreError::Interrupted))
    }

    /// Empties the write-ahead log, in which erased words would otherwise linger. It works on
    /// another thread, with a connection of its own.
    pub async fn purge_journal(&self) -> Result<Journal> {
        let Some(file) = self.file() else { return Ok(Journal::Emptied) };
        match tokio::task::spawn_blocking(move || checkpoint(&file)).await {
            Ok(Err(StoreError::Busy(_))) | Err(_) => Ok(Journal::InUse),
            Ok(settled) => settled,
        }
    }
}

/// Copies the log first without the lock for writing, so that the lock is held only briefly.
fn checkpoint(file: &Path) -> Result<Journal> {
    let connection = Connection::open(file)?;
    connection.busy_timeout(READER_PATIENCE)?;
    // A connection opens the log only when it first reads.
    connection.query_row("SELECT count(*) FROM meta", [], |_| Ok(()))?;
    for mode in ["PASSIVE", "TRUNCATE"] {
        let is_whole =
            connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| {
                let is_blocked: bool = row.get(0)?;
                Ok(!is_blocked && row.get::<_, i64>(1)? == row.get::<_, i64>(2)?)
            })?;
        if !is_whole {
            return Ok(Journal::InUse);
        }
    }
    Ok(Journal::Emptied)
}
