//! How a job earns a stage, and loses one.

use anyhow::bail;

use super::{Jobs, brief, state};
use crate::calls::abandon;
use crate::config::{Config, JobConfig};
use crate::delivery::tell_approvers;
use crate::domain::{JobRecord, RunOutcome, RunRow, Stage};
use crate::i18n::Phrase;
use crate::store::{Db, Result, Store};
use crate::token::digest;

fn fingerprint(config: &Config, job: &JobConfig) -> String {
    digest(&[&brief::task(config, job)])
}

/// Raises `job` by one stage, if its runs have earned that.
pub fn promote(store: &Store, config: &Config, job: &JobConfig) -> anyhow::Result<Stage> {
    store.try_write(|db| {
        let mut record = db.jobs().get(&job.name)?;
        raise(&mut record, config, job)?;
        db.jobs().put(&job.name, &record)?;
        Ok(record.stage)
    })
}

fn raise(record: &mut JobRecord, config: &Config, job: &JobConfig) -> anyhow::Result<()> {
    let name = &job.name;
    let stage = record.stage;
    let has = record.clean_runs;
    let needs = job.clean_runs;
    let fingerprint = fingerprint(config, job);
    if stage == Stage::L3 {
        bail!("{name} is at L3, the highest stage");
    } else if has < needs {
        bail!(
            "{name} has {has} of the {needs} clean runs in a row that it needs at {stage}; see `doorkeep job history {name}`"
        );
    } else if !record.fingerprint.is_empty() && record.fingerprint != fingerprint {
        bail!(
            "the prompt or skill of {name} has changed since its clean runs; let it run again first"
        );
    }
    record.stage = if stage == Stage::L1 { Stage::L2 } else { Stage::L3 };
    (record.clean_runs, record.fingerprint) = (0, fingerprint);
    Ok(())
}

/// Lowers `job` by one stage.
pub fn demote(store: &Store, job: &JobConfig) -> Result<Stage> {
    store.write(|db| {
        let mut record = db.jobs().get(&job.name)?;
        lower(&mut record);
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
                _ => drops
                    .extend(settle(db, config, &mut record, row)?.map(|why| (record.stage, why))),
            }
        }
        let before = std::mem::replace(&mut record.fingerprint, fingerprint(config, job));
        if !before.is_empty() && before != record.fingerprint && lower(&mut record) {
            drops.push((record.stage, Phrase::JobChanged));
        }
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
    record: &mut JobRecord,
    mut row: RunRow,
) -> Result<Option<Phrase<'static>>> {
    // Nobody holds the lock, so its process is gone. It is not run again.
    if row.outcome == RunOutcome::Running {
        (row.outcome, row.run.detail) = (RunOutcome::Error, "it was cut off by a restart".into());
        db.jobs().update_run(&row)?;
    }
    abandon(db, config, row.turn)?;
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
    Ok(why.filter(|_| lower(record)))
}
