//! Claims due times, and starts the runs.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::due::{Due, due};
use super::run::{Lock, Runner};
use super::stage;
use crate::config::JobConfig;
use crate::store::Result;
use crate::turn::{Gateway, Setup};

/// The clock is looked at rather than slept on, since it can jump and the config can change.
const TICK: Duration = Duration::from_millis(500);
const TICK_WITHOUT_JOBS: Duration = Duration::from_secs(5);

pub fn start(gateway: &Arc<Gateway>) {
    gateway.spawn(watch(gateway.clone()));
}

async fn watch(gateway: Arc<Gateway>) {
    while !gateway.is_draining() {
        let setup = gateway.setup();
        for job in &setup.config.jobs {
            if let Err(error) = tend(&gateway, &setup, job).await {
                tracing::error!(job = job.name, "{error:#}");
            }
        }
        let tick = if setup.config.jobs.is_empty() { TICK_WITHOUT_JOBS } else { TICK };
        drop(setup);
        tokio::time::sleep(tick).await;
    }
}

async fn tend(gateway: &Arc<Gateway>, setup: &Arc<Setup>, job: &JobConfig) -> anyhow::Result<()> {
    let (store, config, now) = (gateway.store(), &setup.config, Timestamp::now());
    let Some(last) = store.read(|db| db.last_due(&job.name))? else {
        return Ok(store.write(|db| db.set_last_due(&job.name, now))?);
    };
    let due = due(job, last, now);
    if due == Due::NotYet && store.read(|db| db.unsettled_runs(&job.name))?.is_empty() {
        return Ok(());
    }
    // A run holds the lock, in whichever process it is. A due time waits for it, within `catch_up`.
    let Some(lock) = Lock::take(config, job)? else { return Ok(()) };
    if !stage::settle_runs(gateway, config, job).await? || store.read(|db| db.is_paused())? {
        return Ok(());
    }
    let claim = |time| -> Result<()> { store.write_synced(|db| db.set_last_due(&job.name, time)) };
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
            let (owner, setup, job) = (gateway.clone(), setup.clone(), job.clone());
            gateway.spawn(async move {
                let runner = Runner { gateway: &owner, setup: &setup, job: &job };
                if let Err(error) = runner.run(&lock, false).await {
                    tracing::error!(job = job.name, "{error:#}");
                }
            });
        }
    }
    Ok(())
}
