//! One task for each queue that has work, and none for a queue that has not.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::Gateway;
use crate::chat::Address;
use crate::store::{AFTER_FAILURE, Lane, Result, TurnId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Task {
    Turns(Lane),
    Posts(Address),
    /// An approved call, by its id.
    Call(String),
}

#[derive(Default)]
pub(super) struct Workers {
    /// For each running worker, whether it was woken again since it last looked.
    running: Mutex<HashMap<Task, bool>>,
    turns: Mutex<HashSet<TurnId>>,
    pub rested: Notify,
}

/// One worker's hold on a turn. When a group gets a new id, its turn is in two workers' sight.
pub(super) struct Hold<'a>(&'a Workers, TurnId);

impl Workers {
    pub fn hold(&self, turn: TurnId) -> Option<Hold<'_>> {
        let is_free = self.turns.lock().insert(turn);
        is_free.then(|| Hold(self, turn))
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.0.turns.lock().remove(&self.1);
    }
}

/// Takes a worker off the list even if it panics, so that the next wake starts another.
struct Shift {
    gateway: Arc<Gateway>,
    task: Task,
    listed: bool,
}

impl Gateway {
    pub(super) fn wake(self: &Arc<Self>, task: Task) {
        let mut running = self.workers.running.lock();
        if let Some(woken_again) = running.get_mut(&task) {
            *woken_again = true;
            return;
        }
        running.insert(task.clone(), false);
        drop(running);
        self.spawn(Shift { gateway: self.clone(), task, listed: true }.work());
    }
}

impl Shift {
    async fn work(mut self) {
        while self.listed {
            match self.step().await {
                Ok(true) => tokio::task::consume_budget().await,
                Ok(false) => self.rest_unless_woken(),
                Err(error) => {
                    tracing::error!(%error, "work is held up");
                    tokio::time::sleep(AFTER_FAILURE).await;
                }
            }
        }
    }

    /// Returns whether there may be more.
    async fn step(&self) -> Result<bool> {
        let gateway = &self.gateway;
        // Boxed, so that a waiting courier does not hold the memory of a whole turn.
        match &self.task {
            Task::Posts(address) => Box::pin(gateway.deliver_next(*address)).await,
            Task::Turns(lane) => {
                let slots = gateway.setup().slots.clone();
                let _slot = slots.in_memory.acquire().await;
                Box::pin(gateway.take_next_turn(lane)).await
            }
            Task::Call(_) if gateway.is_draining() => Ok(false),
            Task::Call(id) => Box::pin(gateway.run_approved(id)).await.map(|()| false),
        }
    }

    fn rest_unless_woken(&mut self) {
        let mut running = self.gateway.workers.running.lock();
        self.listed = running.get_mut(&self.task).is_some_and(std::mem::take);
        if !self.listed {
            running.remove(&self.task);
        }
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        let workers = &self.gateway.workers;
        if self.listed {
            workers.running.lock().remove(&self.task);
        }
        workers.rested.notify_waiters();
    }
}
