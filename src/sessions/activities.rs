//! What is in progress right now, so that `/stop` can end it.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use futures_util::FutureExt;
use tokio_util::sync::CancellationToken;

use crate::chat::{Address, UserId};

/// One turn, call or run that is in progress.
#[derive(Clone)]
pub struct Activity {
    pub session: Address,
    pub requester: UserId,
    pub stop: CancellationToken,
}

/// Everything that is in progress.
#[derive(Default)]
pub struct Activities {
    listed: DashMap<u64, Activity>,
    next_key: AtomicU64,
}

/// Why an activity did not finish.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum CutOff {
    #[error("it was stopped with /stop")]
    Stopped,
    /// A bug. It is caught so that one message cannot block its session for good.
    #[error("doorkeep failed; the log has the details")]
    Panicked,
}

/// Takes an activity off the list however it ends.
struct Listing<'a>(&'a Activities, u64);

impl Activities {
    /// Runs `work` so that `/stop` can end it and a shutdown waits for it.
    pub async fn run<T>(
        &self,
        session: Address,
        requester: UserId,
        work: impl Future<Output = T>,
    ) -> Result<T, CutOff> {
        let key = self.next_key.fetch_add(1, Ordering::Relaxed);
        let stop = CancellationToken::new();
        self.listed.insert(key, Activity { session, requester, stop: stop.clone() });
        let _listing = Listing(self, key);
        tokio::select! {
            biased;
            () = stop.cancelled() => Err(CutOff::Stopped),
            ended = AssertUnwindSafe(work).catch_unwind() => ended.or(Err(CutOff::Panicked)),
        }
    }

    /// Those of one session.
    pub fn in_session(&self, session: Address) -> Vec<Activity> {
        self.listed.iter().filter(|it| it.session == session).map(|it| it.clone()).collect()
    }

    /// Stops all that `requester` asked for, in every chat.
    pub fn stop_all_of(&self, requester: UserId) {
        self.listed.iter().filter(|it| it.requester == requester).for_each(|it| it.stop.cancel());
    }

    /// Whether nothing is in progress.
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }
}

impl Drop for Listing<'_> {
    fn drop(&mut self) {
        self.0.listed.remove(&self.1);
    }
}
