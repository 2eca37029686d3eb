//! Waits on the calls that are on cards, and expires those that nobody decides.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::Notify;
use tokio::sync::futures::Notified;
use tokio_util::sync::CancellationToken;

use crate::config::Config;
use crate::domain::{Call, CallState, Origin, TurnId};
use crate::gate::{Proposal, Withdrawal, withdraw};
use crate::store::{Result, Store};

/// The wall clock can jump, so no wait for a time of day is longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// What became of an outside agent's request for permission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    Given,
    Withheld,
}

/// The calls on cards, as something to wait for.
pub struct CardWatch {
    store: Arc<Store>,
    changed: Notify,
}

impl CardWatch {
    /// Watches the cards in `store`.
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, changed: Notify::new() }
    }

    /// Wakes whoever waits. To be called when a call on a card has changed its state.
    pub fn notify(&self) {
        self.changed.notify_waiters();
    }

    /// Resolves at the next change, from the moment that it is called.
    pub fn changed(&self) -> Notified<'_> {
        self.changed.notified()
    }

    /// Waits until those cards of `turn` that `matter` are settled, and their calls have run.
    pub async fn settled(&self, turn: TurnId, matter: impl Fn(&Call) -> bool) -> Result<()> {
        loop {
            let changed = self.changed();
            let open = self.store.read(|db| db.calls().open_in(turn))?;
            if open.iter().all(|(_, call)| call.card.is_none() || !matter(call)) {
                return Ok(());
            }
            changed.await;
        }
    }

    /// Waits for the decision on an outside agent's request, until the agent has `given_up`. The
    /// agent stands still meanwhile, so this is the one kind of card that a turn waits for.
    pub async fn permission(
        &self,
        config: &Config,
        turn: TurnId,
        request: &Proposal,
        given_up: &CancellationToken,
    ) -> Result<Permission> {
        let mut pending = self.store.read(|db| db.calls().of_turn(turn, CallState::Pending))?;
        pending.retain(|it| it.origin == Origin::Agent && it.arguments == request.arguments);
        let Some(call) = pending.pop() else { return Ok(Permission::Withheld) };
        match given_up.run_until_cancelled(self.settled(turn, |it| it.id == call.id)).await {
            Some(settled) => settled?,
            None => {
                self.store.write(|db| withdraw(db, config, &call, &Withdrawal::Expired))?;
                return Ok(Permission::Withheld);
            }
        }
        let done = self.store.read(|db| db.calls().get(&call.id, CallState::Done))?;
        Ok(if done.is_some() { Permission::Given } else { Permission::Withheld })
    }

    /// Withdraws the cards whose time is up, and returns how long it is until the next one's is.
    pub fn expire(&self, config: &Config) -> Result<Duration> {
        while let Some(call) = self.store.read(|db| db.calls().next_to_expire())? {
            let expires_at = call.card.as_ref().map_or(Timestamp::MIN, |card| card.expires_at);
            if let Ok(left) = Duration::try_from(expires_at.duration_since(Timestamp::now())) {
                return Ok(left.min(LONGEST_WAIT));
            }
            self.store.write(|db| withdraw(db, config, &call, &Withdrawal::Expired))?;
        }
        Ok(LONGEST_WAIT)
    }
}
