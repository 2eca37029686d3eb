//! How a job earns a stage, and loses one.

use anyhow::bail;

use super::{brief, state};
use crate::chat::Phrase;
use crate::config::{Config, JobConfig};
use crate::store::{Db, JobRecord, Result, RunOutcome, RunRow, Stage, Store};
use crate::token::digest;
use crate::turn::{Gateway, abandon};

fn fingerprint(config: &Config, job: &JobConfig) -> String {
    digest(&[&brief::task(config, job)])
}

pub fn promote(store: &Store, config: &Config, job: &JobConfig) -> anyhow::Result<Stage> {
    store.write(|db| {
        let mut record = db.job(&job.name)?;
        if let Err(refusal) = raise(&mut record, config, job) {
            return Ok(Err(refusal));
        }
        db.put_job(&job.name, &record).map(|()| Ok(record.stage))
    })?
}

fn raise(record: &mut JobRecord, config: &Config, job: &JobConfig) -> anyhow::Result<()> {
    let (name, stage, has, needs) = (&job.name, record.stage, record.clean_runs, job.clean_runs);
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

pub fn demote(store: &Store, job: &JobConfig) -> Result<Stage> {
    store.write(|db| {
        let mut record = db.job(&job.name)?;
        lower(&mut record);
        db.put_job(&job.name, &record).map(|()| record.stage)
    })
}

/// Returns whether there was a stage to lose.
fn lower(record: &mut JobRecord) -> bool {
    let from = record.stage;
    (record.stage, record.clean_runs) = (if from == Stage::L3 { Stage::L2 } else { Stage::L1 }, 0);
    from != record.stage
}

/// Brings a job's record up to date, under its lock. Returns whether another run may begin.
pub(super) async fn settle_runs(
    gateway: &Gateway,
    config: &Config,
    job: &JobConfig,
) -> Result<bool> {
    let (drops, is_free) = gateway.store().write(|db| {
        let (mut record, mut drops, mut is_free) = (db.job(&job.name)?, Vec::new(), true);
        for row in db.unsettled_runs(&job.name)? {
            match row.outcome {
                RunOutcome::Waiting => is_free = false,
                _ => drops
                    .extend(settle(db, config, &mut record, row)?.map(|why| (record.stage, why))),
            }
        }
        let before = std::mem::replace(&mut record.fingerprint, fingerprint(config, job));
        if !before.is_empty() && before != record.fingerprint && lower(&mut record) {
            drops.push((record.stage, Phrase::JobChanged));
        }
        db.put_job(&job.name, &record).map(|()| (drops, is_free))
    })?;
    for (stage, why) in drops {
        let values = [job.name.as_str(), &stage.to_string(), config.language.say(why), &job.name];
        gateway
            .tell_approvers(config, job, config.language.fill(Phrase::JobDemoted, &values))
            .await?;
    }
    Ok(is_free)
}

/// Returns why the job lost a stage, if it did.
fn settle(
    db: &Db<'_>,
    config: &Config,
    record: &mut JobRecord,
    mut row: RunRow,
) -> Result<Option<Phrase>> {
    // Nobody holds the lock, so its process is gone. It is not run again.
    if row.outcome == RunOutcome::Running {
        (row.outcome, row.run.detail) = (RunOutcome::Error, "it was cut off by a restart".into());
        db.update_run(&row)?;
    }
    abandon(db, config, row.turn)?;
    db.mark_settled(row.turn)?;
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
