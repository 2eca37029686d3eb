//! Copying the database.

use std::path::Path;

use super::{Result, Store};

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
        let file = folder.join(super::opening::FILE);
        self.read(|db| db.run("VACUUM INTO ?", [file.to_string_lossy()]))?;
        let (copy, _) = Self::open(folder)?;
        copy.write_synced(|db| {
            SETTLE.split_terminator(';').try_for_each(|sql| db.run(sql, []).map(drop))
        })
    }
}
