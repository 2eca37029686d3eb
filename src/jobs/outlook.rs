//! Where a job stands and what comes next, for `doorkeep job list` and the console.

use std::fmt;

use jiff::Timestamp;

use super::due::next_due;
use super::promotion::{Obstacle, has_changed, next_stage};
use crate::config::{Config, JobConfig};
use crate::domain::{RunOutcome, Stage, StreakEnd};
use crate::store::{Db, Result};

/// Where a job stands.
pub struct Outlook {
    pub stage: Stage,
    pub clean_runs: u32,
    /// What `doorkeep job promote` would do now.
    pub promotion: Result<Stage, Obstacle>,
    /// Whether its next run costs it a stage, since its prompt or skill has changed.
    pub will_drop: bool,
    pub streak_end: Option<StreakEnd>,
    /// It is past if the run is still to be caught up on.
    pub next_due: Option<Timestamp>,
    pub hold: Option<Hold>,
}

/// What keeps a job's next run from starting when it is due.
#[derive(Clone, Copy)]
pub enum Hold {
    Paused,
    DraftWaits,
    Running,
}

impl Outlook {
    /// That of `job`, as of now.
    pub fn of(db: &Db<'_>, config: &Config, job: &JobConfig) -> Result<Self> {
        let record = db.jobs().get(&job.name)?;
        let now = Timestamp::now();
        let last_due = db.jobs().last_due(&job.name)?.unwrap_or(now);
        Ok(Self {
            stage: record.stage,
            clean_runs: record.clean_runs,
            promotion: next_stage(&record, config, job),
            will_drop: record.stage != Stage::L1 && has_changed(&record, config, job),
            streak_end: db.jobs().streak_end(&job.name)?,
            next_due: next_due(job, last_due, now),
            hold: hold(db, config, job)?,
        })
    }

    /// What promotion still needs, in a few words.
    pub fn promotion_in_words(&self) -> String {
        match self.promotion {
            Ok(stage) => format!("ready for {stage}"),
            Err(Obstacle::Highest) => "none: L3 is the highest stage".into(),
            Err(Obstacle::TaskChanged) => {
                "its prompt or skill has changed, so its clean runs count anew".into()
            }
            Err(Obstacle::TooFewRuns { has, needs, .. }) => {
                let runs = if needs - has == 1 { "run" } else { "runs" };
                format!("needs {} more clean {runs} in a row; it has {has} of {needs}", needs - has)
            }
        }
    }
}

fn hold(db: &Db<'_>, config: &Config, job: &JobConfig) -> Result<Option<Hold>> {
    if db.meta().is_paused(config.at(job.chat).community())? {
        return Ok(Some(Hold::Paused));
    }
    Ok(db.jobs().unsettled_runs(&job.name)?.iter().find_map(|row| match row.outcome {
        RunOutcome::Waiting => Some(Hold::DraftWaits),
        RunOutcome::Running => Some(Hold::Running),
        _ => None,
    }))
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Paused => "Jobs are paused, so it waits until an admin sends /resume.",
            Self::DraftWaits => "It waits until the last draft's card is decided.",
            Self::Running => "It waits until the run that is under way has ended.",
        })
    }
}
