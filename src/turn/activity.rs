//! What is in progress right now, so that `/stop` can end it.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::chat::{Address, UserId};

#[derive(Clone)]
pub(super) struct Activity {
    pub session: Address,
    pub requester: UserId,
    pub stop: CancellationToken,
}

#[derive(Default)]
pub(super) struct Activities {
    listed: Mutex<HashMap<u64, Activity>>,
    next_key: AtomicU64,
}

pub(super) enum Attended<T> {
    Finished(T),
    Stopped,
    /// A bug. It is caught so that one message cannot block its session for good.
    Panicked,
}

struct Listing<'a>(&'a Activities, u64);

impl Activities {
    pub async fn run<T>(
        &self,
        session: Address,
        requester: UserId,
        work: impl Future<Output = T>,
    ) -> Attended<T> {
        let (key, stop) = (self.next_key.fetch_add(1, Ordering::Relaxed), CancellationToken::new());
        self.listed.lock().insert(key, Activity { session, requester, stop: stop.clone() });
        let _listing = Listing(self, key);
        tokio::select! {
            biased;
            () = stop.cancelled() => Attended::Stopped,
            ended = AssertUnwindSafe(work).catch_unwind() => {
                ended.map_or(Attended::Panicked, Attended::Finished)
            }
        }
    }

    pub fn in_session(&self, session: Address) -> Vec<Activity> {
        self.listed.lock().values().filter(|it| it.session == session).cloned().collect()
    }

    pub fn stop_all_of(&self, requester: UserId) {
        self.listed
            .lock()
            .values()
            .filter(|it| it.requester == requester)
            .for_each(|it| it.stop.cancel());
    }

    pub fn is_empty(&self) -> bool {
        self.listed.lock().is_empty()
    }
}

impl Drop for Listing<'_> {
    fn drop(&mut self) {
        self.0.listed.lock().remove(&self.1);
    }
}
