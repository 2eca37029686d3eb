//! How many turns are in hand at once. Both kinds of slot are handed out in order of arrival.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::config::Limits;

/// How many turns may be read and wait for a slot. Past that, a session waits as little more than its name.
const WAITING: usize = 256;

/// The slots under one set of limits.
pub(super) struct Slots {
    limits: Limits,
    pub in_memory: Semaphore,
    pub running: Semaphore,
}

impl Slots {
    fn new(limits: &Limits) -> Self {
        let most = limits.concurrent_turns.get().map_or(usize::MAX, |most| most.get() as usize);
        let slots = |count: usize| Semaphore::new(count.min(Semaphore::MAX_PERMITS));
        Self {
            limits: *limits,
            in_memory: slots(most.saturating_add(WAITING)),
            running: slots(most),
        }
    }
}

/// The slots in force now.
#[derive(Default)]
pub struct CurrentSlots(parking_lot::Mutex<Option<Arc<Slots>>>);

impl CurrentSlots {
    /// The slots for `limits`, which are new ones if those have changed.
    pub(super) fn get(&self, limits: &Limits) -> Arc<Slots> {
        let mut current = self.0.lock();
        current.take_if(|slots| slots.limits != *limits);
        current.get_or_insert_with(|| Arc::new(Slots::new(limits))).clone()
    }
}
