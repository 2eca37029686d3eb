//! An outside agent's request for permission. The agent stands still until it is answered, so this
//! is the one kind of card that a turn waits for.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::conversation::Conversation;
use crate::gate::{Proposal, Withdrawal, withdraw};
use crate::store::{CallState, Db, Origin, Result};

const LOOK_EVERY: Duration = Duration::from_millis(100);

impl Conversation<'_> {
    /// Returns whether the card for `call` was approved while the agent still waited.
    pub(super) async fn hold(&self, call: &Proposal, given_up: &CancellationToken) -> Result<bool> {
        let store = &self.gateway.store;
        let mut pending = store.read(|db| db.calls_of_turn(self.turn.id, CallState::Pending))?;
        pending.retain(|it| it.origin == Origin::Agent && it.arguments == call.arguments);
        let Some(held) = pending.pop() else { return Ok(false) };
        let is = |db: &Db<'_>, state| Ok(db.call(&held.id, state)?.is_some());
        loop {
            let open = [CallState::Pending, CallState::Approved, CallState::Running];
            if !store
                .read(|db| open.iter().try_fold(false, |any, state| Ok(any || is(db, *state)?)))?
            {
                return store.read(|db| is(db, CallState::Done));
            }
            if tokio::time::timeout(LOOK_EVERY, given_up.cancelled()).await.is_ok() {
                return store
                    .write(|db| withdraw(db, &self.setup.config, &held, &Withdrawal::Expired))
                    .map(|()| false);
            }
        }
    }
}
