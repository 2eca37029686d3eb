//! A job's standing, and its runs.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::ids::TurnId;
use crate::policy::Voice;

/// How far a job is trusted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    /// It only writes reports.
    #[default]
    L1,
    /// Its drafts go on a card.
    L2,
    /// It posts by itself.
    L3,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// What is kept of a job between runs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JobRecord {
    pub stage: Stage,
    /// In a row, at this stage.
    pub clean_runs: u32,
    /// Of the prompt and skill that earned the stage.
    pub fingerprint: String,
    pub state: JobState,
}

/// What a job remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct JobState {
    pub cursor: Option<String>,
    /// The items already handled, and when.
    pub keys: BTreeMap<String, Timestamp>,
    pub last_error: Option<String>,
    pub lessons: Vec<String>,
    /// A model wrote the rest, so it carries the voices of that model's prompts.
    pub voices: Vec<Voice>,
}

/// How a run ended, or where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunOutcome {
    Running,
    /// Its draft is on a card.
    Waiting,
    Reported,
    Posted,
    /// There was nothing to say.
    Quiet,
    /// Its last draft did not pass the checks.
    Failed,
    Denied,
    /// Its card expired or was cancelled.
    Lapsed,
    Error,
}

/// One run of a job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub started: Timestamp,
    pub stage: Stage,
    /// Begun with `doorkeep job run`.
    pub trial: bool,
    pub attempts: u32,
    pub detail: String,
    pub report: Option<String>,
    /// What it adds to the job's state. The cursor and keys count only if its draft goes out.
    pub learned: JobState,
}

/// A run with its id and outcome.
#[derive(Clone, Debug, Serialize)]
pub struct RunRow {
    #[serde(rename = "id")]
    pub turn: TurnId,
    pub outcome: RunOutcome,
    #[serde(flatten)]
    pub run: Run,
}
