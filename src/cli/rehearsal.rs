//! A gateway that reaches no platform and keeps nothing.

use std::path::Path;

use tempfile::TempDir;

use super::Failure;
use crate::config::Settings;

/// A temporary folder for the data of a rehearsal.
pub fn folder(prefix: &str) -> Result<TempDir, Failure> {
    tempfile::Builder::new().prefix(prefix).tempdir().map_err(|error| {
        Failure::fault(format!("cannot make a temporary folder: {error}; check TMPDIR"))
    })
}

/// Turns the platforms off, and moves the data into `folder`.
pub fn confine(settings: &mut Settings, folder: &Path) {
    settings.data_dir = folder.join("data");
    (settings.telegram, settings.discord, settings.approvals.chat) = (None, None, None);
}
