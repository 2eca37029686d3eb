//! How many turns are in hand at once. Both kinds of slot are handed out in order of arrival.

use tokio::sync::Semaphore;

use crate::config::Limits;

/// How many turns may be read and wait for a slot. Past that, a session waits as little more than its name.
const WAITING: usize = 256;

pub(super) struct Slots {
    pub in_memory: Semaphore,
    pub running: Semaphore,
}

impl Slots {
    pub fn new(limits: &Limits) -> Self {
        let most = limits.concurrent_turns.get().map_or(usize::MAX, |most| most.get() as usize);
        let slots = |count: usize| Semaphore::new(count.min(Semaphore::MAX_PERMITS));
        Self { in_memory: slots(most.saturating_add(WAITING)), running: slots(most) }
    }
}
