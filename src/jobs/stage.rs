//! How a job earns a stage, and loses one.

use anyhow::anyhow;

use super::promotion::{Obstacle, fingerprint, has_changed, next_stage};
use super::{Jobs, report, state};
use crate::calls::abandon;
use crate::config::{Config, JobConfig};
use crate::delivery::tell_approvers;
use crate::domain::{JobRecord, RunOutcome, RunRow, Stage, StreakCause};
use crate::i18n::Phrase;
use crate::store::{Db, Result, Store};

/// Raises `job` by one stage, if its runs have earned that.
pub fn promote(store: &Store, config: &Config, job: &JobConfig) -> anyhow::Result<Stage> {
    let name = &job.name;
    store.try_write(|db| {
        let mut record = db.jobs().get(name)?;
        record.stage = next_stage(&record, config, job).map_err(|obstacle| match obstacle {
            Obstacle::TooFewRuns { .. } => {
                anyhow!("{name} {obstacle}; see `doorkeep job history {name}`")
            }
            _ => anyhow!("{name} {obstacle}"),
        })?;
        record.clean_runs = 0;
        record.fingerprint = fingerprint(config, job);
        db.jobs().end_streak(name, StreakCause::Promoted)?;
        db.jobs().put(name, &record)?;
        Ok(record.stage)
    })
}

/// Lowers `job` by one stage.
pub fn demote(store: &Store, job: &JobConfig) -> Result<Stage> {
    store.write(|db| {
        let mut record = db.jobs().get(&job.name)?;
        lower(&mut record);
        db.jobs().end_streak(&job.name, StreakCause::Demoted)?;
        db.jobs().put(&job.name, &record).map(|()| record.stage)
    })
}

/// Returns whether there was a stage to lose.
fn lower(record: &mut JobRecord) -> bool {
    let from = record.stage;
    (record.stage, record.clean_runs) = (if from == Stage::L3 { Stage::L2 } else { Stage::L1 }, 0);
    from != record.stage
}

/// Whether another run may begin.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Readiness {
    Ready,
    DraftWaits,
}

/// Brings a job's record up to date, under its lock.
pub(super) async fn settle_runs(
    jobs: &Jobs,
    config: &Config,
    job: &JobConfig,
) -> Result<Readiness> {
    let (drops, readiness) = jobs.store.write(|db| {
        let mut record = db.jobs().get(&job.name)?;
        let mut drops = Vec::new();
        let mut readiness = Readiness::Ready;
        for row in db.jobs().unsettled_runs(&job.name)? {
            match row.outcome {
                RunOutcome::Waiting => readiness = Readiness::DraftWaits,
                _ => drops.extend(
                    settle(db, config, job, &mut record, row)?.map(|why| (record.stage, why)),
                ),
            }
        }
        if has_changed(&record, config, job) {
            db.jobs().end_streak(&job.name, StreakCause::TaskChanged)?;
            if lower(&mut record) {
                drops.push((record.stage, Phrase::JobChanged));
            }
        }
        record.fingerprint = fingerprint(config, job);
        db.jobs().put(&job.name, &record).map(|()| (drops, readiness))
    })?;
    let language = config.at(job.chat).language;
    for (stage, why) in drops {
        let news = language.say(Phrase::JobDemoted {
            job: &job.name,
            stage: &stage.to_string(),
            why: &language.say(why),
        });
        tell_approvers(&jobs.store, &jobs.directory, config, job, news).await?;
    }
    Ok(readiness)
}

/// Returns why the job lost a stage, if it did.
fn settle(
    db: &Db<'_>,
    config: &Config,
    job: &JobConfig,
    record: &mut JobRecord,
    mut row: RunRow,
) -> Result<Option<Phrase<'static>>> {
    // Nobody holds the lock, so its process is gone. It is not run again.
    if row.outcome == RunOutcome::Running {
        (row.outcome, row.run.detail) = (RunOutcome::Error, "it was cut off by a restart".into());
        db.jobs().update_run(&row)?;
    }
    abandon(db, config, row.turn)?;
    // First, so that a crash leaves the run unsettled, and its report is brought up to date then.
    if let Err(error) = report::record_decision(&row) {
        tracing::warn!(job = job.name, "cannot write a draft's outcome into its report: {error}");
    }
    db.jobs().mark_settled(row.turn)?;
    // A trial of a job at a higher stage is only a look at it.
    if row.run.trial && record.stage != Stage::L1 {
        return Ok(None);
    }
    state::absorb(&mut record.state, &row);
    let why = match row.outcome {
        RunOutcome::Quiet => return Ok(None),
        RunOutcome::Reported | RunOutcome::Posted if row.run.attempts == 1 => {
            record.clean_runs += u32::from(row.run.stage == record.stage);
            return Ok(None);
        }
        RunOutcome::Failed => Some(Phrase::JobFailed),
        RunOutcome::Denied => Some(Phrase::JobDenied),
        _ => None,
    };
    record.clean_runs = 0;
    db.jobs().end_streak(&job.name, StreakCause::Run { id: row.turn, outcome: row.outcome })?;
    Ok(why.filter(|_| lower(record)))
}
