//! An outside agent's request for permission. The agent stands still until it is answered, so this
//! is the one kind of card that a turn waits for.

use tokio_util::sync::CancellationToken;

use super::conversation::Conversation;
use crate::gate::{Proposal, Withdrawal, withdraw};
use crate::store::{CallState, Origin, Result};

impl Conversation<'_> {
    /// Returns whether the card for `call` was approved while the agent still waited.
    pub(super) async fn hold(&self, call: &Proposal, given_up: &CancellationToken) -> Result<bool> {
        let store = &self.gateway.store;
        let mut pending = store.read(|db| db.calls_of_turn(self.turn.id, CallState::Pending))?;
        pending.retain(|it| it.origin == Origin::Agent && it.arguments == call.arguments);
        let Some(held) = pending.pop() else { return Ok(false) };
        let settled = self.gateway.cards_settled(self.turn.id, |call| call.id == held.id);
        if let Some(settled) = given_up.run_until_cancelled(settled).await {
            settled?;
            return Ok(store.read(|db| db.call(&held.id, CallState::Done))?.is_some());
        }
        store.write(|db| withdraw(db, &self.setup.config, &held, &Withdrawal::Expired))?;
        Ok(false)
    }
}
