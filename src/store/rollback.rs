//! The copy of the database that is kept before a migration, so that an upgrade can be undone.
//!
//! This release cannot erase anything within an older format. So the copy goes as a whole: with
//! the first `/forget`, or when its time is up.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::Connection;

use super::{Result, StoreError};

const KEPT_DAYS: u64 = 7;
/// How long a copy is kept at most.
pub(super) const KEPT_FOR: Duration = Duration::from_secs(KEPT_DAYS * 24 * 3600);
/// The name of a copy until it is whole.
const PARTIAL: &str = "doorkeep-format.partial";

/// Where the copy of `database` in `format` is kept.
fn copy_of(database: &Path, format: usize) -> PathBuf {
    database.with_file_name(format!("doorkeep-format-{format}.db"))
}

/// The newest copy that a release can read if it knows formats up to `known`.
pub(super) fn readable_copy(database: &Path, known: usize) -> Option<PathBuf> {
    (1..=known).rev().map(|format| copy_of(database, format)).find(|copy| copy.is_file())
}

/// Copies `database`, which is in `format`, and says where the copy is.
pub(super) fn keep_copy(connection: &Connection, database: &Path, format: usize) -> Result<()> {
    let copy = copy_of(database, format);
    let partial = database.with_file_name(PARTIAL);
    if let Err(source) = write(connection, database, &partial, &copy) {
        // The first error is the one worth reporting.
        let _ = fs::remove_file(&partial);
        return Err(StoreError::NoCopy { copy, source });
    }
    let news = format!(
        "the database is being upgraded from format {format}, and a copy for going back is at {}. \
         That copy is deleted after {KEPT_DAYS} days, after `retention` if that is shorter, or by \
         the first /forget",
        copy.display()
    );
    if tracing::dispatcher::has_been_set() {
        tracing::warn!("{news}");
    } else {
        // Most subcommands keep no log, and any of them may be the first to open the database.
        let _ = writeln!(io::stderr(), "{news}");
    }
    Ok(())
}

/// SQLite makes the copy, so it holds what is still in the write-ahead log.
fn write(connection: &Connection, database: &Path, partial: &Path, copy: &Path) -> io::Result<()> {
    remove(partial)?;
    let file = File::create_new(partial)?;
    file.set_permissions(database.metadata()?.permissions())?;
    // As bytes, since a path need not be UTF-8, and absolute, so that it is not read as a URI.
    let target = std::path::absolute(partial)?;
    connection
        .execute("VACUUM INTO CAST(? AS TEXT)", [target.as_os_str().as_encoded_bytes()])
        .map_err(io::Error::other)?;
    file.sync_all()?;
    fs::rename(partial, copy)?;
    // The new name must be on the disk before the migration is.
    #[cfg(unix)]
    File::open(target.with_file_name("."))?.sync_all()?;
    Ok(())
}

/// Deletes the copies of `database` in formats up to `known` that are at least `age` old.
pub(super) fn remove_copies(database: &Path, known: usize, age: Duration) -> Result<()> {
    let copies = (1..=known).map(|format| copy_of(database, format));
    for copy in copies.chain([database.with_file_name(PARTIAL)]) {
        let Ok(made) = copy.metadata().and_then(|it| it.modified()) else { continue };
        if made.elapsed().unwrap_or_default() >= age {
            remove(&copy).map_err(|source| StoreError::CopyStays { copy: copy.clone(), source })?;
            tracing::warn!("deleted {}, the copy from before an upgrade", copy.display());
        }
    }
    Ok(())
}

/// Deletes `file` if it is there.
fn remove(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
