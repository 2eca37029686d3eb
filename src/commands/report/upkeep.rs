//! Lets go of reports that are old, and of the words of someone who is forgotten.

use std::time::Duration;

use jiff::Timestamp;

use super::post;
use crate::chat::{Name, Untrusted, UserId};
use crate::config::Config;
use crate::i18n::Phrase;
use crate::store::{Db, Result};
use crate::time::ago;

const OPEN_FOR: Duration = Duration::from_hours(7 * 24);

/// Closes and erases the reports that are a week old, or from before `retained`.
pub fn expire_reports(db: &Db<'_>, config: &Config, retained: Timestamp) -> Result<()> {
    let old = db.reports().take_older(retained.max(ago(OPEN_FOR)))?;
    old.iter()
        .filter(|it| !it.is_closed)
        .try_for_each(|report| post::close(db, config, report, Phrase::ReportClosed))
}

/// Takes the name and the words of `person` out of every report. Their id stays, so that nobody
/// escapes a report by asking to be forgotten.
pub fn forget(db: &Db<'_>, config: &Config, person: UserId) -> Result<()> {
    for mut report in db.reports().naming(person)? {
        if let Some((_, name)) = report.author.as_mut().filter(|it| it.0 == person) {
            (*name, report.text) = (Name::new("?"), Untrusted::default());
        }
        for reporter in report.reporters.iter_mut().filter(|it| it.id == person) {
            (reporter.name, reporter.reason) = (Name::new("?"), Untrusted::default());
        }
        post::show(db, config, &report)?;
    }
    Ok(())
}
