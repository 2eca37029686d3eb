//! The `[[jobs]]` and `[rubrics.NAME]` tables.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::values::{duration, some_duration};
use super::{Schedule, Zone};
use crate::chat::{Address, Name, Network, Sender, SenderKind, UserId};
use crate::policy::{ADMIN, Member, Review, Roles};
use crate::token::digest;

pub(super) const DEFAULT_RUBRIC: &str = "default";

/// One `[[jobs]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct JobConfig {
    pub name: String,
    pub schedule: Schedule,
    #[serde(default)]
    pub timezone: Zone,
    pub chat: Address,
    pub prompt: Option<String>,
    pub skill: Option<String>,
    #[serde(default)]
    pub roles: Vec<String>,
    #[serde(default = "admins")]
    pub approvers: Vec<String>,
    #[serde(default = "five")]
    pub clean_runs: u32,
    /// The chat's messages from this long before a run are handed to it.
    #[serde(default, deserialize_with = "some_duration")]
    pub history: Option<Duration>,
    #[serde(default = "hours::<1>", deserialize_with = "duration")]
    pub catch_up: Duration,
    #[serde(default = "hours::<1>", deserialize_with = "duration")]
    pub timeout: Duration,
    #[serde(default = "hours::<12>", deserialize_with = "duration")]
    pub draft_timeout: Duration,
    #[serde(default)]
    pub validators: Vec<String>,
    evidence: Option<bool>,
    rubric: Option<String>,
    checker: Option<String>,
    /// The chat whose messages `history` hands it, if that is not the one that it posts in.
    pub reads: Option<Address>,
}

fn admins() -> Vec<String> {
    vec![ADMIN.to_owned()]
}

fn five() -> u32 {
    5
}

fn hours<const N: u64>() -> Duration {
    Duration::from_hours(N)
}

impl JobConfig {
    /// How the job's work is checked.
    pub fn review(&self) -> Review {
        Review {
            evidence: self.evidence.unwrap_or(true),
            rubric: self.rubric.clone(),
            checker: self.checker.clone(),
        }
    }

    /// The job as the requester of its calls. Its id is negative, as no local person's is.
    pub fn member(&self) -> Member {
        let number =
            digest(&[&self.name]).get(..8).and_then(|hex| i64::from_str_radix(hex, 16).ok());
        let id = UserId { network: Network::LOCAL, id: (-1 - number.unwrap_or(0)).into() };
        let sender = Sender {
            id,
            name: Name::new(&format!("job {}", self.name)),
            kind: SenderKind::Bot,
            badges: None,
        };
        Member { sender, roles: Roles::of(self.roles.iter().map(String::as_str)) }
    }
}

/// One `[rubrics.NAME]` table. A checker scores each dimension from 1 to 10.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rubric {
    /// Each name, and what earns a high score.
    pub dimensions: BTreeMap<String, String>,
    /// The least total that passes.
    pub pass: u32,
}

impl Default for Rubric {
    fn default() -> Self {
        let dimensions = [
            ("accuracy", "Every claim is backed by the evidence, and nothing is invented."),
            ("completeness", "Nothing that matters in the evidence is left out."),
            ("relevance", "It does what the task asks, and nothing else."),
            ("clarity", "A member who saw none of the evidence can follow it at one reading."),
            ("tone", "It is fair to everyone that it names, and fit to post in public."),
        ];
        Self {
            dimensions: dimensions.map(|(name, text)| (name.into(), text.into())).into(),
            pass: 40,
        }
    }
}
