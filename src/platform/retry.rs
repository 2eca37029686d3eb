//! Trying again.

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
