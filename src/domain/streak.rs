//! Why a job's count of clean runs last began again.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ids::TurnId;
use super::job::RunOutcome;

/// The end of a job's last streak of clean runs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct StreakEnd {
    pub at: Timestamp,
    pub cause: StreakCause,
}

/// What ends a streak.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StreakCause {
    /// A run that was not clean.
    Run {
        id: TurnId,
        outcome: RunOutcome,
    },
    TaskChanged,
    Promoted,
    Demoted,
}

impl fmt::Display for StreakCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Run { outcome, .. } => match outcome {
                RunOutcome::Reported | RunOutcome::Posted => {
                    "a run's first draft failed its checks"
                }
                RunOutcome::Failed => "every draft of a run failed its checks",
                RunOutcome::Denied => "a draft was denied",
                RunOutcome::Lapsed => "a draft's card expired or was cancelled",
                _ => "a run ended with an error",
            },
            Self::TaskChanged => "its prompt or skill changed",
            Self::Promoted => "it was promoted, and each stage counts anew",
            Self::Demoted => "it was demoted with `doorkeep job demote`",
        })
    }
}
