//! Staying under a platform's limits: budgets that we keep, and holds that it imposes.

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use dashmap::DashMap;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::chat::SendError;

/// A longer hold is handed back to the caller, who may have something else to do.
const LONGEST_SILENT_WAIT: Duration = Duration::from_secs(5);
const TAKES_BETWEEN_SWEEPS: u32 = 1024;
/// Between the edits of a growing reply, with `pace = false`.
pub const UNPACED_EDITS: Duration = Duration::from_secs(1);

/// One rate for each chat, or for everything under the key `()`.
pub struct Budget<K: Clone + Eq + std::hash::Hash> {
    limiter: DefaultKeyedRateLimiter<K>,
    takes: AtomicU32,
}

impl<K: Clone + Eq + std::hash::Hash> Budget<K> {
    /// Any one minute holds at most `per_minute + burst` takes.
    pub fn new(per_minute: u32, burst: u32) -> Self {
        let positive = |count| NonZeroU32::new(count).unwrap_or(NonZeroU32::MIN);
        let quota = Quota::per_minute(positive(per_minute)).allow_burst(positive(burst));
        Self { limiter: RateLimiter::keyed(quota), takes: AtomicU32::new(0) }
    }

    /// Waits until `key` may make one more request, and counts it.
    pub async fn take(&self, key: K) {
        while let Err(wait) = self.try_take(&key) {
            tokio::time::sleep(wait).await;
        }
    }

    /// Counts one request for `key`, or says how long it must wait.
    pub fn try_take(&self, key: &K) -> Result<(), Duration> {
        if self.takes.fetch_add(1, Ordering::Relaxed).is_multiple_of(TAKES_BETWEEN_SWEEPS) {
            self.limiter.retain_recent();
        }
        let now = self.limiter.clock().now();
        self.limiter.check_key(key).map_err(|until| until.wait_time_from(now))
    }
}

/// The requests that a hold covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Everything,
    Chat(i64),
    /// One kind of request about one chat or server.
    Route(&'static str, i64),
}

/// The times before which the platform wants no more requests.
#[derive(Default)]
pub struct Holds(DashMap<Scope, Instant>);

impl Holds {
    /// Holds requests in `scope` back for `wait`. An earlier hold is never shortened.
    pub fn hold(&self, scope: Scope, wait: Duration) {
        let now = Instant::now();
        self.0.retain(|_, until| *until > now);
        let mut until = self.0.entry(scope).or_insert(now);
        *until = (*until).max(now + wait);
    }

    /// The longest hold on any of `scopes`, or on everything.
    pub fn remaining(&self, scopes: &[Scope]) -> Option<Duration> {
        let scopes = scopes.iter().chain(&[Scope::Everything]);
        let until = scopes.filter_map(|scope| self.0.get(scope).map(|until| *until)).max();
        until?.checked_duration_since(Instant::now())
    }

    /// Waits until no hold covers `scopes`. It fails at once if that would take long.
    pub async fn wait_out(&self, scopes: &[Scope]) -> Result<(), SendError> {
        while let Some(wait) = self.remaining(scopes) {
            if wait > LONGEST_SILENT_WAIT {
                let reason = "the platform asked for a pause".to_owned();
                return Err(SendError::Busy { reason, retry_after: Some(wait) });
            }
            tokio::time::sleep(wait).await;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    #[tokio::test]
    async fn a_hold_covers_its_scope_and_is_never_shortened() {
        let holds = Holds::default();
        holds.hold(Scope::Chat(1), HOUR);
        holds.hold(Scope::Chat(1), Duration::ZERO);
        assert!(matches!(holds.wait_out(&[Scope::Chat(1)]).await, Err(SendError::Busy { .. })));
        assert!(holds.wait_out(&[Scope::Chat(2)]).await.is_ok());
        holds.hold(Scope::Everything, HOUR);
        assert!(holds.wait_out(&[Scope::Chat(2)]).await.is_err());
    }

    #[test]
    fn each_chat_has_its_own_burst() {
        let budget = Budget::new(1, 2);
        let taken = [1, 1, 1, 2].map(|chat| budget.try_take(&chat).is_ok());
        assert_eq!(taken, [true, true, false, true]);
    }
}
