//! Copying the database, and deleting the copies that upgrades have left.

use std::path::Path;
use std::time::Duration;

use super::opening::{FILE, MIGRATIONS};
use super::{Result, Store, rollback};

/// What was in flight will have gone on after the copy, so a restore must not do it again.
const SETTLE: &str = "
    UPDATE calls SET state = 'unknown' WHERE state IN ('approved', 'running');
    UPDATE calls SET state = 'expired' WHERE state = 'pending';
    UPDATE runs SET outcome = '\"lapsed\"' WHERE outcome IN ('\"running\"', '\"waiting\"');
    DELETE FROM arrivals;
    UPDATE erasures SET address = NULL;
    UPDATE jobs SET last_due = NULL;
    UPDATE reminders SET copied = 1;
    DELETE FROM entries WHERE turn IN (SELECT id FROM inbox);
    DELETE FROM meta WHERE key GLOB 'checkpoint *';
    DELETE FROM inbox;
    UPDATE newcomers SET name = NULL;
    DELETE FROM outbox;
    DELETE FROM reports;
    DELETE FROM grants;";

impl Store {
    /// Writes a consistent copy into `folder`, without holding up a gateway that is running.
    pub fn back_up(&self, folder: &Path) -> Result<()> {
        let file = folder.join(FILE);
        self.read(|db| db.run("VACUUM INTO ?", [file.to_string_lossy()]))?;
        let (copy, _) = Self::open(folder)?;
        copy.write_synced(|db| {
            SETTLE.split_terminator(';').try_for_each(|sql| db.run(sql, []).map(drop))
        })
    }

    /// Deletes the copies from before upgrades, since they hold words that are being erased.
    pub fn remove_upgrade_copies(&self) -> Result<()> {
        self.remove_copies_older_than(Duration::ZERO)
    }

    /// Deletes the copies from before upgrades whose time is up. A failure is only logged, so that
    /// it holds up no other tidying.
    pub fn expire_upgrade_copies(&self, retention: Option<Duration>) {
        let age = retention.unwrap_or(Duration::MAX).min(rollback::KEPT_FOR);
        if let Err(error) = self.remove_copies_older_than(age) {
            tracing::error!("{error}");
        }
    }

    fn remove_copies_older_than(&self, age: Duration) -> Result<()> {
        self.file().map_or(Ok(()), |file| rollback::remove_copies(&file, MIGRATIONS.len(), age))
    }
}
