//! Swaps the config while the gateway runs: on SIGHUP, and when a group gets a new id.

use std::sync::Arc;

use super::{Gateway, StartError};
use crate::chat::{Address, ChatId};
use crate::config::Config;
use crate::gate::{Withdrawal, withdraw};
use crate::store::{CallState, Result};

impl Gateway {
    /// Turns in progress finish under the old one. On an error the old one stays.
    pub fn reload(self: &Arc<Self>, mut config: Config) -> Result<(), StartError> {
        let old = self.setup();
        for key in config.keep_what_needs_a_restart(&old.config) {
            tracing::warn!("the change to {key} takes effect only after a restart");
        }
        let new = self.replace_setup(config)?;
        let is_new = |server| !old.tools.servers().iter().any(|known| Arc::ptr_eq(known, server));
        new.tools.servers().iter().filter(|it| is_new(it)).for_each(|it| self.watch_tools(it));
        Ok(())
    }

    pub(super) fn move_chat(&self, from: ChatId, to: ChatId) -> Result<()> {
        let setup = self.setup();
        let is_news = self.store.write(|db| {
            // A card's buttons stay behind in the old group, where nobody can press them.
            let at_old_id = |at: Address| at.chat == from;
            for call in db.calls(CallState::Pending)? {
                if call.card.as_ref().is_some_and(|card| at_old_id(card.at)) {
                    withdraw(db, &setup.config, &call, &Withdrawal::Expired)?;
                }
            }
            db.move_chat(from, to)
        })?;
        if is_news && let Err(error) = self.replace_setup(Config::clone(&setup.config)) {
            tracing::error!(%error, "cannot apply the group's new id {to}");
        }
        Ok(())
    }
}
