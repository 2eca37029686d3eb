//! Waiting before another try.

use std::time::Duration;

use crate::chat::{NotStored, SendError};

const FIRST: Duration = Duration::from_millis(500);
const LONGEST: Duration = Duration::from_secs(30);

/// Doubles with each failure, and adds up to half again so that peers do not return in step.
#[derive(Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    pub async fn wait(&mut self) {
        let base = FIRST.saturating_mul(2u32.saturating_pow(self.failures)).min(LONGEST);
        self.failures = self.failures.saturating_add(1);
        let jitter = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
        tokio::time::sleep(base.mul_f64(1.0 + jitter / 2.0)).await;
    }

    /// As `wait`, unless the platform said how long.
    pub async fn wait_after(&mut self, error: &SendError) {
        match error {
            SendError::Busy { retry_after: Some(wait), .. } => tokio::time::sleep(*wait).await,
            _ => self.wait().await,
        }
    }
}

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
            Err(error @ (SendError::Busy { .. } | SendError::Unknown(_))) => {
                backoff.wait_after(&error).await;
            }
            settled => return settled,
        }
    }
    request().await
}
