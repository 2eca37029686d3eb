//! How many turns are in hand at once.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};

/// A turn whose tool takes longer than this lets another have its slot meanwhile.
const SLOW_TOOL: Duration = Duration::from_secs(4);

/// A number of slots that a reload can change. They are handed out in order of arrival, except
/// that an urgent turn waits behind one ordinary turn at most.
pub struct Slots {
    free: Semaphore,
    /// Ordinary turns queue here, so that only the first of them queues for `free`.
    turnstile: tokio::sync::Mutex<()>,
    size: Mutex<Size>,
}

#[derive(Default)]
struct Size {
    wanted: usize,
    /// Slots beyond `wanted` that are in use, and go when they are given back.
    surplus: usize,
}

impl Default for Slots {
    fn default() -> Self {
        Self {
            free: Semaphore::new(0),
            turnstile: tokio::sync::Mutex::default(),
            size: Mutex::default(),
        }
    }
}

impl Slots {
    /// Makes `wanted` the number of slots. Those in use count towards it.
    pub fn resize(&self, wanted: usize) {
        let wanted = wanted.min(Semaphore::MAX_PERMITS);
        let mut size = self.size.lock();
        let existing = size.wanted + size.surplus;
        self.free.add_permits(wanted.saturating_sub(existing));
        let surplus = existing.saturating_sub(wanted);
        *size = Size { wanted, surplus: surplus - self.free.forget_permits(surplus) };
    }

    /// Waits for a slot.
    pub async fn take(&self, urgent: bool) -> Slot<'_> {
        Slot { slots: self, urgent, permit: Mutex::new(self.permit(urgent).await) }
    }

    async fn permit(&self, urgent: bool) -> Option<SemaphorePermit<'_>> {
        let _first_in_line = if urgent { None } else { Some(self.turnstile.lock().await) };
        loop {
            let permit = self.free.acquire().await.ok()?;
            let mut size = self.size.lock();
            if size.surplus == 0 {
                return Some(permit);
            }
            size.surplus -= 1;
            permit.forget();
        }
    }
}

/// One turn's slot, which is given back when it is dropped.
pub struct Slot<'a> {
    slots: &'a Slots,
    urgent: bool,
    /// `None` while it is lent.
    permit: Mutex<Option<SemaphorePermit<'a>>>,
}

impl Slot<'_> {
    /// Waits for `work`, and gives the slot up if that is slow, so that a server which hangs holds
    /// up only its callers.
    pub async fn lend_if_slow<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        if let Ok(done) = tokio::time::timeout(SLOW_TOOL, &mut work).await {
            return done;
        }
        self.permit.lock().take();
        work.await
    }

    /// Waits for a slot again, if this one was given up.
    pub async fn regain(&self) {
        if self.permit.lock().is_none() {
            let permit = self.slots.permit(self.urgent).await;
            *self.permit.lock() = permit;
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn slots_in_use_count_towards_a_smaller_number() {
        let slots = Slots::default();
        slots.resize(2);
        let first = slots.take(false).await;
        let second = slots.take(false).await;
        slots.resize(1);
        drop(first);
        assert!(slots.take(false).now_or_never().is_none());
        drop(second);
        let only = slots.take(false).now_or_never();
        assert!(only.is_some() && slots.take(false).now_or_never().is_none());
        slots.resize(2);
        assert!(slots.take(false).now_or_never().is_some());
    }

    #[tokio::test]
    async fn an_urgent_turn_waits_behind_one_other_at_most() {
        let slots = Slots::default();
        slots.resize(1);
        let held = slots.take(false).await;
        let order = Mutex::new(Vec::new());
        let turn = async |name, urgent| {
            let _slot = slots.take(urgent).await;
            order.lock().push(name);
        };
        tokio::join!(biased; turn("a", false), turn("b", false), turn("c", false), turn("staff", true), async { drop(held) });
        assert_eq!(order.into_inner(), ["a", "staff", "b", "c"]);
    }
}
