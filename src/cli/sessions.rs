//! `doorkeep sessions`.

use clap::Args;

use super::output::Format;
use super::{ConfigFile, Failure};
use crate::gate::clock;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    file: ConfigFile,
    #[command(flatten)]
    format: Format,
}

pub fn list(options: &Options) -> Result<(), Failure> {
    let (_, store) = options.file.inspect()?;
    let sessions = store.read(|db| db.sessions())?;
    options.format.list(&sessions, ["SESSION", "TITLE", "ENTRIES", "LAST ACTIVE"], |it| {
        let title = it.title.as_str().to_owned();
        [it.session.to_string(), title, it.entries.to_string(), clock(it.last_active)]
    });
    Ok(())
}
