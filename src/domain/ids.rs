//! The ids that the store gives out.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One transcript.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TranscriptId(pub i64);

impl From<TranscriptId> for i64 {
    fn from(id: TranscriptId) -> Self {
        id.0
    }
}

/// One turn, or one run of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TurnId(pub i64);

impl TurnId {
    /// For an entry that no queued turn wrote.
    pub const NONE: Self = Self(0);
}

impl fmt::Display for TurnId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One post in the outbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PostId(pub i64);
