//! Trying again.

use std::time::Duration;

use crate::backoff::Backoff;
use crate::chat::{NotStored, SendError};

/// Offers an event to the inbox until it is taken.
pub async fn until_stored<T, F>(mut offer: impl FnMut() -> F) -> T
where
    F: Future<Output = Result<T, NotStored>>,
{
    let mut backoff = Backoff::default();
    loop {
        match offer().await {
            Ok(value) => return value,
            Err(error) => tracing::error!("cannot store an event, and will try again: {error}"),
        }
        backoff.wait().await;
    }
}

/// Lets `work` finish before the next event is taken, unless it is slow. Then it goes on by itself,
/// so that a press which waits for a look-up or for the database holds up nothing else.
pub async fn beside_if_slow(work: impl Future<Output = ()> + Send + 'static) {
    const PATIENCE: Duration = Duration::from_millis(50);
    let _ = tokio::time::timeout(PATIENCE, tokio::spawn(work)).await;
}

/// Makes a request that must not take effect twice. It is repeated only after a short rate limit.
pub async fn once<F>(mut request: impl FnMut() -> F) -> Result<(), SendError>
where
    F: Future<Output = Result<(), SendError>>,
{
    const LONGEST_WAIT: Duration = Duration::from_secs(10);
    for _ in 0..2 {
        let outcome = request().await;
        match outcome.as_ref().err().and_then(SendError::retry_after) {
            Some(wait) if wait <= LONGEST_WAIT => tokio::time::sleep(wait).await,
            _ => return outcome,
        }
    }
    request().await
}

/// Makes a request that is safe to repeat, at most `tries` times.
pub async fn repeat<T, F>(tries: u32, mut request: impl FnMut() -> F) -> Result<T, SendError>
where
    F: Future<Output = Result<T, SendError>>,
{
    let mut backoff = Backoff::default();
    for _ in 1..tries {
        match request().await {
            Err(error) if error.may_pass() => {
                backoff.wait_or(error.retry_after()).await;
            }
            settled => return settled,
        }
    }
    request().await
}
