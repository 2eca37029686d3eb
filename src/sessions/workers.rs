//! One task for each queue that has work, and none for a queue that has not.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use dashmap::mapref::entry::Entry as MapEntry;
use dashmap::{DashMap, DashSet};
use jiff::Timestamp;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedReceiver;

use super::erasing::erase;
use super::turns::{Sessions, Taken};
use crate::calls::recover_approved_calls;
use crate::chat::Address;
use crate::delivery::Delivery;
use crate::domain::{CallState, Lane, TurnId};
use crate::services::{Queue, Slots, Tasks};
use crate::store::{AFTER_FAILURE, Db, Result, StoreError, Wake};

/// How many turns may be read and wait for a slot. Past that, a session waits as little more than its name.
const WAITING: usize = 256;
/// For so long the fates of messages are gathered, to share one commit.
const GATHERING_FATES: Duration = Duration::from_millis(200);

/// The queue that one worker looks after.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Duty {
    Turns(Lane),
    Posts(Address),
    /// An approved call, by its id.
    Call(String),
    Erasures,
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
    /// One for each turn that may be in memory at once.
    in_memory: Slots,
    /// The lanes that wait until more of the posts at an address have gone out.
    held_back: DashMap<Address, HashSet<Lane>>,
    rested: Notify,
    reminder_added: Notify,
    newcomer_added: Notify,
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
            in_memory: Slots::default(),
            held_back: DashMap::new(),
            rested: Notify::new(),
            reminder_added: Notify::new(),
            newcomer_added: Notify::new(),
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
        self.wake(Duty::Erasures);
        self.tasks.spawn(self.clone().dispatch(wakes));
        self.tasks.spawn(self.clone().watch_cards());
        let workers = self.clone();
        self.tasks
            .spawn(async move { workers.delivery.watch_newcomers(&workers.newcomer_added).await });
        let workers = self.clone();
        self.tasks
            .spawn(async move { workers.delivery.watch_reminders(&workers.reminder_added).await });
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
                Wake::Erasures => self.wake(Duty::Erasures),
                Wake::Fates => self.write_fates_soon(),
                Wake::Newcomers => self.newcomer_added.notify_one(),
                Wake::Reminders => self.reminder_added.notify_one(),
                Wake::Cards => self.sessions.agent.cards.notify(),
            }
        }
    }

    fn write_fates_soon(&self) {
        let store = self.sessions.store.clone();
        self.tasks.spawn(async move {
            tokio::time::sleep(GATHERING_FATES).await;
            store.write_fates();
        });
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
    async fn step(self: &Arc<Self>, duty: &Duty) -> Result<Queue> {
        let store = &self.sessions.store;
        match duty {
            Duty::Posts(address) => {
                let queue = Box::pin(self.delivery.deliver_next(*address)).await?;
                self.release_held_back(*address).map(|()| queue)
            }
            Duty::Turns(lane) => {
                self.in_memory.resize(self.sessions.most_running().saturating_add(WAITING));
                let Some(is_urgent) = store.read(|db| db.turns().urgency(lane))? else {
                    return Ok(Queue::Empty);
                };
                let _slot = self.in_memory.take(is_urgent).await;
                Box::pin(self.take_next_turn(lane)).await
            }
            Duty::Call(_) if self.tasks.is_draining() => Ok(Queue::Empty),
            Duty::Call(id) => Box::pin(self.sessions.run_approved(id)).await.map(|()| Queue::Empty),
            Duty::Erasures => Box::pin(erase(store, &self.sessions.services.get().config)).await,
        }
    }

    async fn take_next_turn(self: &Arc<Self>, lane: &Lane) -> Result<Queue> {
        if self.tasks.is_draining() {
            return Ok(Queue::Empty);
        }
        let Some(turn) = self.sessions.store.snapshot(|db| db.turns().next(lane))? else {
            return self.wake_when_due(lane).map(|()| Queue::Empty);
        };
        if !self.turns_in_hand.insert(turn.id) {
            self.rested.notified().await;
            return Ok(Queue::MayHaveMore);
        }
        let _in_hand = InHand(self, turn.id);
        if self.sessions.take_turn(lane, &turn).await? == Taken::Done {
            return Ok(Queue::MayHaveMore);
        }
        self.held_back.entry(turn.address()).or_default().insert(lane.clone());
        Ok(Queue::Empty)
    }

    /// Has `lane` woken when a turn that was put off is due, if it has one.
    fn wake_when_due(self: &Arc<Self>, lane: &Lane) -> Result<()> {
        let Some(due) = self.sessions.store.read(|db| db.turns().next_due(lane))? else {
            return Ok(());
        };
        let wait = Duration::try_from(due.duration_since(Timestamp::now())).unwrap_or_default();
        let workers = self.clone();
        let duty = Duty::Turns(lane.clone());
        self.tasks.spawn(async move {
            tokio::time::sleep(wait).await;
            workers.wake(duty);
        });
        Ok(())
    }

    /// Wakes the lanes that wait for the posts at `address`, once it has caught up.
    fn release_held_back(self: &Arc<Self>, address: Address) -> Result<()> {
        if self.held_back.contains_key(&address)
            && !self.sessions.store.read(|db| db.outbox().is_behind(address))?
        {
            let lanes = self.held_back.remove(&address).into_iter().flat_map(|(_, lanes)| lanes);
            lanes.for_each(|lane| self.wake(Duty::Turns(lane)));
        }
        Ok(())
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
                    if let StoreError::Damaged(_) = error {
                        // If this fails too, the next round says why.
                        let _ =
                            self.workers.sessions.store.write(|db| db.upkeep().drop_damaged_rows());
                    }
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
