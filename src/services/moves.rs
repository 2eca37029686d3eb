//! Follows a group that has a new id, as when it becomes a supergroup.

use super::current::CurrentServices;
use crate::chat::ChatId;
use crate::config::Config;
use crate::domain::CallState;
use crate::gate::{Withdrawal, withdraw};
use crate::store::{Result, Store};

/// Moves everything of the group `from` to `to`, and reads the config as if it named the new id.
pub fn follow_move(
    store: &Store,
    services: &CurrentServices,
    from: ChatId,
    to: ChatId,
) -> Result<()> {
    let config = services.get().config.clone();
    let is_news = store.write(|db| {
        // A card's buttons stay behind in the old group, where nobody can press them.
        for call in db.calls().in_state(CallState::Pending)? {
            if call.card.as_ref().is_some_and(|card| card.at.chat == from) {
                withdraw(db, &config, &call, &Withdrawal::Expired)?;
            }
        }
        db.moves().record(from, to)
    })?;
    if is_news && let Err(error) = services.replace(Config::clone(&config), store) {
        tracing::error!(%error, "cannot apply the group's new id {to}");
    }
    Ok(())
}
