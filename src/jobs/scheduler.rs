//! Claims due times, and starts the runs.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::due::{Due, due};
use super::parts::Lock;
use super::run::Runner;
use super::{Jobs, stage};
use crate::config::JobConfig;
use crate::services::{CurrentServices, Services, Tasks};
use crate::store::Result;

/// The clock is looked at rather than slept on, since it can jump and the config can change.
const TICK: Duration = Duration::from_millis(500);
const TICK_WITHOUT_JOBS: Duration = Duration::from_secs(5);

/// Runs each job as it falls due, until the gateway drains.
pub fn start(jobs: Arc<Jobs>, services: Arc<CurrentServices>, tasks: &Tasks) {
    tasks.spawn(watch(jobs, services, tasks.clone()));
}

async fn watch(jobs: Arc<Jobs>, current: Arc<CurrentServices>, tasks: Tasks) {
    while !tasks.is_draining() {
        let services = current.get();
        for job in &services.config.jobs {
            if let Err(error) = tend(&jobs, &tasks, &services, job).await {
                tracing::error!(job = job.name, "{error:#}");
            }
        }
        let tick = if services.config.jobs.is_empty() { TICK_WITHOUT_JOBS } else { TICK };
        drop(services);
        tokio::time::sleep(tick).await;
    }
}

async fn tend(
    jobs: &Arc<Jobs>,
    tasks: &Tasks,
    services: &Arc<Services>,
    job: &JobConfig,
) -> anyhow::Result<()> {
    let store = &jobs.store;
    let config = &services.config;
    let now = Timestamp::now();
    let Some(last) = store.read(|db| db.jobs().last_due(&job.name))? else {
        return Ok(store.write(|db| db.jobs().set_last_due(&job.name, now))?);
    };
    let due = due(job, last, now);
    if due == Due::NotYet && store.read(|db| db.jobs().unsettled_runs(&job.name))?.is_empty() {
        return Ok(());
    }
    // A run holds the lock, in whichever process it is. A due time waits for it, within `catch_up`.
    let Some(lock) = Lock::take(config, job)? else { return Ok(()) };
    if stage::settle_runs(jobs, config, job).await? == stage::Readiness::DraftWaits
        || store.read(|db| db.meta().is_paused(config.at(job.chat).community()))?
    {
        return Ok(());
    }
    let claim =
        |time| -> Result<()> { store.write_synced(|db| db.jobs().set_last_due(&job.name, time)) };
    match due {
        Due::NotYet => {}
        Due::Missed => {
            tracing::warn!(job = job.name, "passing over a due time that is older than `catch_up`");
            claim(now)?;
        }
        Due::Rewound => {
            tracing::warn!(
                job = job.name,
                "the clock has gone back from {last}; counting from now"
            );
            claim(now)?;
        }
        Due::Now(time) => {
            claim(time)?;
            let owner = jobs.clone();
            let services = services.clone();
            let job = job.clone();
            tasks.spawn(async move {
                let runner = Runner { jobs: &owner, services: &services, job: &job };
                if let Err(error) = runner.run(&lock, false).await {
                    tracing::error!(job = job.name, "{error:#}");
                }
            });
        }
    }
    Ok(())
}
