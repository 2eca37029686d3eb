//! `doorkeep sessions`.

use super::{Failure, Listing};
use crate::chat::clock;

/// Prints the sessions.
pub fn list(options: &Listing) -> Result<(), Failure> {
    let (_, store) = options.file.inspect()?;
    let sessions = store.read(|db| db.transcripts().sessions())?;
    options.format.list(&sessions, ["SESSION", "TITLE", "ENTRIES", "LAST ACTIVE"], |it| {
        let thread = it.thread.as_ref().map(|thread| format!(" › {}", thread.as_str()));
        let title = it.title.as_str().to_owned() + &thread.unwrap_or_default();
        [it.session.to_string(), title, it.entries.to_string(), clock(it.last_active)]
    });
    Ok(())
}
