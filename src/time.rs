//! Moments that are counted from the present.

use std::time::Duration;

use jiff::Timestamp;

/// The moment `duration` before now.
pub fn ago(duration: Duration) -> Timestamp {
    Timestamp::now().saturating_sub(duration).unwrap_or(Timestamp::MIN)
}

/// The moment `duration` after now.
pub fn from_now(duration: Duration) -> Timestamp {
    Timestamp::now().saturating_add(duration).unwrap_or(Timestamp::MAX)
}
