//! The limits on what is kept of one answer.

use serde_json::Value;

use super::Failure;

pub const MOST_CALLS: usize = 128;
const MOST_BYTES: usize = 1 << 20;
/// What is kept goes into a transcript's JSON, which could not be read back if it nested too deep.
const MOST_DEPTH: usize = 32;

/// Counts text, reasoning and calls together.
#[derive(Default)]
pub struct Room {
    used: usize,
}

impl Room {
    pub fn append(&mut self, to: &mut String, more: &str) -> Result<(), Failure> {
        self.spend(more.len())?;
        to.push_str(more);
        Ok(())
    }

    pub fn admit(&mut self, value: &Value) -> Result<(), Failure> {
        if nests_beyond(value, MOST_DEPTH) {
            return Err(Failure::Malformed(format!("it nests deeper than {MOST_DEPTH}")));
        }
        self.spend(value.as_str().map_or_else(|| value.to_string().len(), str::len))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Failure> {
        self.used += bytes;
        if self.used > MOST_BYTES { Err(Failure::TooLarge) } else { Ok(()) }
    }
}

fn nests_beyond(value: &Value, depth: usize) -> bool {
    let too_deep = |inner| depth == 0 || nests_beyond(inner, depth - 1);
    match value {
        Value::Array(items) => items.iter().any(too_deep),
        Value::Object(fields) => fields.values().any(too_deep),
        _ => false,
    }
}
