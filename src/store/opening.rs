//! The files in the data folder: locking them, opening the database, and migrating it.

use std::fs::{DirBuilder, File, TryLockError};
use std::path::Path;
use std::time::Duration;

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite_migration::{M, Migrations};

use super::{Result, StoreError, rollback};

pub(super) const FILE: &str = "doorkeep.db";
const LOCK: &str = "doorkeep.lock";

/// Append only: a released migration never changes.
pub(super) const MIGRATIONS: &[&str] = &[
    include_str!("migrations/001_core.sql"),
    include_str!("migrations/002_usage.sql"),
    include_str!("migrations/003_pins.sql"),
    include_str!("migrations/004_erasure.sql"),
    include_str!("migrations/005_summaries.sql"),
    include_str!("migrations/006_memory.sql"),
    include_str!("migrations/007_skills.sql"),
    include_str!("migrations/008_jobs.sql"),
    include_str!("migrations/009_scale.sql"),
    include_str!("migrations/010_edges.sql"),
    include_str!("migrations/011_rooms.sql"),
    include_str!("migrations/012_knowledge.sql"),
    include_str!("migrations/013_reminders.sql"),
    include_str!("migrations/014_members.sql"),
    include_str!("migrations/015_moderation.sql"),
    include_str!("migrations/016_communities.sql"),
    include_str!("migrations/017_fates.sql"),
    include_str!("migrations/018_finding.sql"),
];

/// Refuses a database that has been cut to nothing, which SQLite would take for a new one. That
/// would drop the audit log and lift `/pause` without a word.
pub(super) fn refuse_if_emptied(folder: &Path) -> Result<()> {
    let file = folder.join(FILE);
    let is_empty = file.metadata().is_ok_and(|it| it.len() == 0);
    if is_empty && folder.join(LOCK).exists() { Err(StoreError::Emptied(file)) } else { Ok(()) }
}

/// Makes the data folder if need be, and locks it for this process.
pub(super) fn lock(folder: &Path) -> Result<File> {
    let failed = |source| StoreError::Folder { folder: folder.to_owned(), source };
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).map_err(failed)?;
    let lock = File::create(folder.join(LOCK)).map_err(failed)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.to_owned())),
        Err(TryLockError::Error(source)) => Err(failed(source)),
    }
}

/// Opens `file`, and migrates it once a copy of it is safe.
pub(super) fn connect(file: &Path) -> Result<Connection> {
    let failed =
        |cause: &dyn ToString| StoreError::Open { file: file.to_owned(), cause: cause.to_string() };
    let mut connection = Connection::open(file).map_err(|it| failed(&it))?;
    connection.busy_timeout(Duration::from_secs(5))?;
    connection.set_prepared_statement_cache_capacity(128);
    // Or a statement with `LIMIT ?` is compiled anew each time that it runs.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    let format = format_of(&connection, file)?;
    if (1..MIGRATIONS.len()).contains(&format) {
        rollback::keep_copy(&connection, file, format)?;
    }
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
pub(super) fn format_of(connection: &Connection, file: &Path) -> Result<usize> {
    let file = file.to_owned();
    match connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)) {
        Ok(found) if found as usize > MIGRATIONS.len() => {
            let known = MIGRATIONS.len();
            Err(StoreError::Newer {
                copy: rollback::readable_copy(&file, known),
                file,
                found,
                known,
            })
        }
        Ok(found) => Ok(found as usize),
        Err(error) => Err(StoreError::Open { file, cause: error.to_string() }),
    }
}
