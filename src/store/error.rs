//! What can go wrong with the database.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

/// Why the database cannot be opened or used.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot use the data folder {}: {source}; check its permissions, or change `data_dir`", folder.display())]
    Folder { folder: PathBuf, source: std::io::Error },
    #[error("another doorkeep process is already running on {}; stop it, or give this one its own `data_dir`", .0.display())]
    InUse(PathBuf),
    #[error(
        "{} was written by a newer release (format {found}; this one reads up to {known}); upgrade doorkeep, or {}",
        file.display(),
        way_back(copy.as_deref())
    )]
    Newer { file: PathBuf, found: u32, known: usize, copy: Option<PathBuf> },
    #[error(
        "the database was not upgraded, because a copy of it could not be kept at {}: {source}; make room for a second database in that folder, check that doorkeep may write there, and start again. If the database is damaged, restore a backup",
        copy.display()
    )]
    NoCopy { copy: PathBuf, source: std::io::Error },
    #[error("cannot delete {}, the copy from before an upgrade: {source}; delete it by hand", copy.display())]
    CopyStays { copy: PathBuf, source: std::io::Error },
    #[error("there is no database at {} yet; `doorkeep run` makes it", .0.display())]
    Missing(PathBuf),
    #[error("an older doorkeep is running on {}; restart it with this release first", .0.display())]
    Older(PathBuf),
    #[error("cannot open {}: {cause}; if it is damaged, restore a backup", file.display())]
    Open { file: PathBuf, cause: String },
    #[error(
        "{} is empty, although doorkeep has run here before; restore a backup, or delete the file to start afresh",
        .0.display()
    )]
    Emptied(PathBuf),
    #[error("the database failed: {0}; check that its disk has room and is writable")]
    Disk(rusqlite::Error),
    #[error("the database failed: {0}; another program is writing to it")]
    Busy(rusqlite::Error),
    #[error("the database is damaged: {0}; restore a backup")]
    Damaged(rusqlite::Error),
    #[error("the database failed: {0}; if that goes on, restore a backup")]
    Sql(rusqlite::Error),
    #[error("a query was cut off; the log has the cause")]
    Interrupted,
}

/// How to return to this release, given the `copy` that it can read.
fn way_back(copy: Option<&Path>) -> String {
    match copy {
        Some(copy) => format!(
            "go back: stop doorkeep, move doorkeep.db, doorkeep.db-wal and doorkeep.db-shm out of \
             the data folder, and rename {} to doorkeep.db. That loses what has happened since the \
             upgrade. You can also restore a backup",
            copy.display()
        ),
        None => "restore a backup from before the upgrade to go back, since the data folder holds \
                 no doorkeep-format-N.db that this release can read"
            .to_owned(),
    }
}

impl StoreError {
    /// Whether the same work may succeed later, once the disk has room or a lock is released.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Disk(_) | Self::Busy(_))
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        use ErrorCode as Code;
        match error.sqlite_error_code() {
            Some(Code::DatabaseBusy | Code::DatabaseLocked | Code::FileLockingProtocolFailed) => {
                Self::Busy(error)
            }
            Some(
                Code::DiskFull
                | Code::SystemIoFailure
                | Code::ReadOnly
                | Code::CannotOpen
                | Code::PermissionDenied
                | Code::OutOfMemory,
            ) => Self::Disk(error),
            Some(Code::DatabaseCorrupt | Code::NotADatabase) => Self::Damaged(error),
            None if matches!(error, rusqlite::Error::FromSqlConversionFailure(..)) => {
                Self::Damaged(error)
            }
            _ => Self::Sql(error),
        }
    }
}
