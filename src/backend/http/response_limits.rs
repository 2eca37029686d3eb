//! The limits on what is kept of one answer.

use serde_json::Value;

use super::Failure;
use crate::json::{MOST_DEPTH, is_too_deep};

pub const MOST_CALLS: usize = 128;
const MOST_BYTES: usize = 1 << 20;

/// Counts text, reasoning and calls together.
#[derive(Default)]
pub struct ResponseLimits {
    used: usize,
}

impl ResponseLimits {
    /// Appends `more` to `to`, unless the answer would grow too large.
    pub fn append(&mut self, to: &mut String, more: &str) -> Result<(), Failure> {
        self.spend(more.len())?;
        to.push_str(more);
        Ok(())
    }

    /// Counts `value` as kept, unless it is too deep or the answer would grow too large.
    pub fn admit(&mut self, value: &Value) -> Result<(), Failure> {
        if is_too_deep(value) {
            return Err(Failure::Malformed(format!("it nests deeper than {MOST_DEPTH}")));
        }
        self.spend(value.as_str().map_or_else(|| value.to_string().len(), str::len))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Failure> {
        self.used += bytes;
        if self.used > MOST_BYTES { Err(Failure::TooLarge) } else { Ok(()) }
    }
}
