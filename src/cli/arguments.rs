//! The arguments that many subcommands share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::failure::Failure;
use crate::config::{Config, Purpose};
use crate::store::Store;

#[derive(Args)]
pub(super) struct ConfigFile {
    /// The config file
    #[arg(short, long, value_name = "FILE", default_value = "config/doorkeep.toml")]
    pub config: PathBuf,
}

/// The arguments of a subcommand that takes only a config and a format.
#[derive(Args)]
pub struct Listing {
    #[command(flatten)]
    pub file: ConfigFile,
    #[command(flatten)]
    pub format: super::output::Format,
}

impl ConfigFile {
    /// Loads the config and opens the database, whether or not a gateway is running.
    pub(super) fn inspect(&self) -> Result<(Config, Arc<Store>), Failure> {
        let config = Config::load(&self.config, Purpose::Inspect)?;
        let store = Store::open_shared(&config.data_dir)?;
        store.read(|db| db.learnt().teach(&config))?;
        Ok((config, Arc::new(store)))
    }
}
