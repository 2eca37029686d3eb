//! Trying a request to a platform again.

use std::time::{Duration, Instant};

use crate::backoff::Backoff;
use crate::chat::SendError;

/// A platform that refuses one message for this long must not hold up the rest for ever.
const PATIENCE: Duration = Duration::from_secs(6 * 3600);

/// For a request that does no harm if it arrives twice. The pauses add up to about three minutes,
/// within which a platform still knows a nonce.
pub(super) const SAFE_REPEATS: u32 = 10;
/// For a request that may show once more each time. The pauses add up to over 15 seconds.
pub(super) const RISKY_REPEATS: u32 = 5;

/// Makes `attempt` until it is settled. One that may have arrived is made again up to `repeats`
/// times, since a duplicate beats a loss.
pub(super) async fn persist<T, F>(mut repeats: u32, attempt: impl Fn() -> F) -> Result<T, SendError>
where
    F: Future<Output = Result<T, SendError>>,
{
    let began = Instant::now();
    let mut backoff = Backoff::default();
    loop {
        let asked = match attempt().await {
            Err(SendError::Busy { reason, retry_after }) if began.elapsed() < PATIENCE => {
                tracing::warn!(reason, "the platform is busy; trying again");
                retry_after
            }
            // The post must still be there when the operator comes back with a new token.
            Err(SendError::Unauthorized(_)) => None,
            Err(SendError::Unknown(reason)) if repeats > 0 => {
                tracing::warn!(reason, "the platform did not answer; trying again");
                repeats -= 1;
                None
            }
            settled => return settled,
        };
        backoff.wait_or(asked.map(|asked| asked.min(PATIENCE))).await;
    }
}
