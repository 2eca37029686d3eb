//! Whether a job has earned its next stage. No I/O.

use super::brief;
use crate::config::{Config, JobConfig};
use crate::domain::{JobRecord, Stage};
use crate::token::digest;

/// Why a job cannot be promoted. Each reads on from the job's name.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error("is at L3, the highest stage")]
    Highest,
    #[error(
        "has a prompt or skill that has changed since its clean runs, so they do not count; let it run again first"
    )]
    TaskChanged,
    #[error("has {has} of the {needs} clean runs in a row that it needs at {stage}")]
    TooFewRuns { has: u32, needs: u32, stage: Stage },
}

/// A digest of the job's prompt and skill, which are what its runs have earned trust for.
pub(super) fn fingerprint(config: &Config, job: &JobConfig) -> String {
    digest(&[&brief::task(config, job)])
}

/// Whether the prompt or skill differs from the one that `record` is about.
pub(super) fn has_changed(record: &JobRecord, config: &Config, job: &JobConfig) -> bool {
    !record.fingerprint.is_empty() && record.fingerprint != fingerprint(config, job)
}

/// The stage that a promotion would give `job` now.
pub(super) fn next_stage(
    record: &JobRecord,
    config: &Config,
    job: &JobConfig,
) -> Result<Stage, Obstacle> {
    let JobRecord { stage, clean_runs: has, .. } = *record;
    match stage {
        Stage::L3 => Err(Obstacle::Highest),
        _ if has_changed(record, config, job) => Err(Obstacle::TaskChanged),
        _ if has < job.clean_runs => {
            Err(Obstacle::TooFewRuns { has, needs: job.clean_runs, stage })
        }
        Stage::L1 => Ok(Stage::L2),
        Stage::L2 => Ok(Stage::L3),
    }
}
