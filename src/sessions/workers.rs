//! One task for each queue that has work, and none for a queue that has not.

use std::sync::Arc;

use dashmap::mapref::entry::Entry as MapEntry;
use dashmap::{DashMap, DashSet};
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;

use super::turns::Sessions;
use crate::calls::recover_approved_calls;
use crate::chat::Address;
use crate::delivery::Delivery;
use crate::domain::{CallState, Lane, TurnId};
use crate::services::{Queue, Tasks};
use crate::store::{AFTER_FAILURE, Db, Result, Wake};

/// The queue that one worker looks after.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Duty {
    Turns(Lane),
    Posts(Address),
    /// An approved call, by its id.
    Call(String),
}

/// Starts a worker whenever a commit has made work ready.
pub struct Workers {
    sessions: Sessions,
    delivery: Delivery,
    tasks: Tasks,
    /// For each running worker, whether it was woken again since it last looked.
    running: DashMap<Duty, bool>,
    /// When a group gets a new id, its turn is in two workers' sight.
    turns_in_hand: DashSet<TurnId>,
    rested: Notify,
}

impl Workers {
    /// With no worker running yet.
    pub fn new(sessions: Sessions, delivery: Delivery, tasks: Tasks) -> Self {
        Self {
            sessions,
            delivery,
            tasks,
            running: DashMap::new(),
            turns_in_hand: DashSet::new(),
            rested: Notify::new(),
        }
    }

    /// Takes up whatever the last process left, and from then on follows `wakes`.
    pub fn start(self: &Arc<Self>, wakes: UnboundedReceiver<Wake>) -> Result<()> {
        let store = &self.sessions.store;
        store.write(|db| recover_approved_calls(db, &self.sessions.services.get().config))?;
        for lane in store.read(|db| db.turns().busy_lanes())? {
            self.wake(Duty::Turns(lane));
        }
        for address in store.read(|db| db.outbox().waiting_addresses())? {
            self.wake(Duty::Posts(address));
        }
        self.tasks.spawn(self.clone().dispatch(wakes));
        self.tasks.spawn(self.clone().watch_cards());
        Ok(())
    }

    /// Resolves when nothing is left to do but wait for people.
    pub async fn idle(&self) {
        self.until(|db| db.turns().is_idle()).await;
    }

    /// Resolves when no work is in progress, and all that can be delivered has been.
    pub async fn drained(&self) {
        self.until(|db| Ok(self.sessions.activities.is_empty() && !self.delivery.has_work(db)?))
            .await;
    }

    async fn until(&self, holds: impl Fn(&Db<'_>) -> Result<bool>) {
        loop {
            let rested = self.rested.notified();
            // With the database gone there is nothing to wait for.
            if self.sessions.store.read(&holds).unwrap_or(true) {
                return;
            }
            rested.await;
        }
    }

    async fn dispatch(self: Arc<Self>, mut wakes: UnboundedReceiver<Wake>) {
        while let Some(wake) = wakes.recv().await {
            match wake {
                Wake::Turns(lane) => self.wake(Duty::Turns(lane)),
                Wake::Posts(address) => self.wake(Duty::Posts(address)),
                Wake::Cards => self.sessions.agent.cards.notify(),
            }
        }
    }

    /// Starts the calls that are approved, and expires the cards that nobody decides.
    async fn watch_cards(self: Arc<Self>) {
        let cards = &self.sessions.agent.cards;
        let review = || {
            for call in self.sessions.store.read(|db| db.calls().in_state(CallState::Approved))? {
                self.wake(Duty::Call(call.id));
            }
            cards.expire(&self.sessions.services.get().config)
        };
        loop {
            let changed = cards.changed();
            let wait = review().unwrap_or_else(|error| {
                tracing::error!(%error, "cannot review the calls on cards");
                AFTER_FAILURE
            });
            let _ = tokio::time::timeout(wait, changed).await;
        }
    }

    fn wake(self: &Arc<Self>, duty: Duty) {
        match self.running.entry(duty.clone()) {
            MapEntry::Occupied(mut woken_again) => *woken_again.get_mut() = true,
            MapEntry::Vacant(free) => {
                drop(free.insert(false));
                self.tasks.spawn(Worker { workers: self.clone(), duty, listed: true }.work());
            }
        }
    }

    /// Boxes each kind of work, so that a waiting delivery does not hold the memory of a whole turn.
    async fn step(&self, duty: &Duty) -> Result<Queue> {
        match duty {
            Duty::Posts(address) => Box::pin(self.delivery.deliver_next(*address)).await,
            Duty::Turns(lane) => {
                let slots = self.sessions.slots();
                let _slot = slots.in_memory.acquire().await;
                Box::pin(self.take_next_turn(lane)).await
            }
            Duty::Call(_) if self.tasks.is_draining() => Ok(Queue::Empty),
            Duty::Call(id) => Box::pin(self.sessions.run_approved(id)).await.map(|()| Queue::Empty),
        }
    }

    async fn take_next_turn(&self, lane: &Lane) -> Result<Queue> {
        let next = self.sessions.store.read(|db| db.turns().next(lane))?;
        let Some(turn) = next.filter(|_| !self.tasks.is_draining()) else {
            return Ok(Queue::Empty);
        };
        if !self.turns_in_hand.insert(turn.id) {
            self.rested.notified().await;
            return Ok(Queue::MayHaveMore);
        }
        let _in_hand = InHand(self, turn.id);
        self.sessions.take_turn(lane, &turn).await.map(|()| Queue::MayHaveMore)
    }
}

/// One worker's hold on a turn.
struct InHand<'a>(&'a Workers, TurnId);

impl Drop for InHand<'_> {
    fn drop(&mut self) {
        self.0.turns_in_hand.remove(&self.1);
    }
}

/// One running worker. It leaves the list even if it panics, so that the next wake starts another.
struct Worker {
    workers: Arc<Workers>,
    duty: Duty,
    listed: bool,
}

impl Worker {
    async fn work(mut self) {
        while self.listed {
            match self.workers.step(&self.duty).await {
                Ok(Queue::MayHaveMore) => tokio::task::consume_budget().await,
                Ok(Queue::Empty) => self.rest_unless_woken(),
                Err(error) => {
                    tracing::error!(%error, "work is held up");
                    tokio::time::sleep(AFTER_FAILURE).await;
                }
            }
        }
    }

    fn rest_unless_woken(&mut self) {
        let rests = |_: &Duty, woken_again: &mut bool| !std::mem::take(woken_again);
        self.listed = self.workers.running.remove_if_mut(&self.duty, rests).is_none();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if self.listed {
            self.workers.running.remove(&self.duty);
        }
        self.workers.rested.notify_waiters();
    }
}
