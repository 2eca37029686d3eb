//! Swaps the config while the gateway runs.

use std::sync::Arc;

use super::{Gateway, StartError};
use crate::config::Config;

impl Gateway {
    /// Turns in progress finish under the old one. On an error the old one stays.
    pub fn reload(self: &Arc<Self>, mut config: Config) -> Result<(), StartError> {
        let old = self.setup();
        for key in config.keep_what_needs_a_restart(&old.config) {
            tracing::warn!("the change to {key} takes effect only after a restart");
        }
        let new = self.replace_setup(config)?;
        new.config.skills.log_warnings();
        let is_new = |server| !old.tools.servers().iter().any(|known| Arc::ptr_eq(known, server));
        new.tools.servers().iter().filter(|it| is_new(it)).for_each(|it| self.watch_tools(it));
        Ok(())
    }
}
