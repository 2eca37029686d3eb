//! Waiting before another try.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(500);
const LONGEST: Duration = Duration::from_secs(30);

/// Doubles with each failure, and adds up to half again so that peers do not return in step.
#[derive(Default)]
pub struct Backoff {
    failures: u32,
}

impl Backoff {
    /// Sleeps, and for longer the next time.
    pub async fn wait(&mut self) {
        let base = FIRST.saturating_mul(2u32.saturating_pow(self.failures)).min(LONGEST);
        self.failures = self.failures.saturating_add(1);
        let jitter = f64::from(getrandom::u32().unwrap_or(0)) / f64::from(u32::MAX);
        tokio::time::sleep(base.mul_f64(1.0 + jitter / 2.0)).await;
    }

    /// As `wait`, unless the peer said how long.
    pub async fn wait_or(&mut self, asked: Option<Duration>) {
        match asked {
            Some(wait) => tokio::time::sleep(wait).await,
            None => self.wait().await,
        }
    }
}
