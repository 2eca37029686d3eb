//! The thread on which models' answers are read.
//!
//! A server sends each token by itself, and waking up for it costs more than reading it. So this
//! thread rests between reads, for longer as an answer goes on. The gateway's own thread could not,
//! since every chat would wait.

use std::collections::BTreeSet;
use std::io;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use tokio::runtime::{Builder, Handle};
use tokio_util::task::AbortOnDropHandle;

/// A rest lasts this share of the time that the youngest request has taken, so the end of an answer
/// is never later than that.
const ONE_IN: u32 = 20;
const SHORTEST_REST: Duration = Duration::from_millis(4);
const LONGEST_REST: Duration = Duration::from_millis(50);

/// When each request in hand began, with a number that tells equal times apart.
static REQUESTS: Mutex<BTreeSet<(Instant, u64)>> = Mutex::new(BTreeSet::new());
static NEW_REQUEST: Condvar = Condvar::new();
static THREAD: LazyLock<io::Result<Handle>> = LazyLock::new(start);

/// Runs `request` on the thread, until it ends or the handle is dropped.
pub fn spawn<T: Send + 'static>(
    request: impl Future<Output = T> + Send + 'static,
) -> Result<AbortOnDropHandle<T>, &'static io::Error> {
    let thread = THREAD.as_ref()?;
    let in_hand = InHand::new();
    let task = thread.spawn(async move {
        let _in_hand = in_hand;
        request.await
    });
    NEW_REQUEST.notify_one();
    Ok(AbortOnDropHandle::new(task))
}

fn start() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().on_thread_park(rest).build()?;
    let handle = runtime.handle().clone();
    let run = move || runtime.block_on(std::future::pending::<()>());
    std::thread::Builder::new().name("models".into()).spawn(run)?;
    Ok(handle)
}

/// Called when everything that has arrived is read. A new request ends the rest.
fn rest() {
    let mut requests = REQUESTS.lock();
    if let Some(time) = requests.last().and_then(|(youngest, _)| rest_after(youngest.elapsed())) {
        NEW_REQUEST.wait_for(&mut requests, time);
    }
}

fn rest_after(taken: Duration) -> Option<Duration> {
    Some(LONGEST_REST.min(taken / ONE_IN)).filter(|time| *time >= SHORTEST_REST)
}

/// One request's place in `REQUESTS`.
struct InHand((Instant, u64));

impl InHand {
    fn new() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let key = (Instant::now(), COUNT.fetch_add(1, Relaxed));
        REQUESTS.lock().insert(key);
        Self(key)
    }
}

impl Drop for InHand {
    fn drop(&mut self) {
        REQUESTS.lock().remove(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quick_answer_is_never_rested_on_and_a_long_one_only_briefly() {
        let check = |taken, rest: Option<u64>| {
            assert_eq!(rest_after(Duration::from_millis(taken)), rest.map(Duration::from_millis));
        };
        check(50, None);
        check(200, Some(10));
        check(60_000, Some(50));
    }

    #[tokio::test]
    async fn dropping_the_handle_abandons_the_request() {
        let (held, released) = tokio::sync::oneshot::channel::<()>();
        drop(spawn(async move {
            let _held = held;
            std::future::pending::<()>().await;
        }));
        assert!(released.await.is_err());
    }
}
