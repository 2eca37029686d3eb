//! Follows a group that has a new id, as when it becomes a supergroup.

use super::Gateway;
use crate::chat::{Address, ChatId};
use crate::config::Config;
use crate::gate::{Withdrawal, withdraw};
use crate::store::{CallState, Result};

impl Gateway {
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
