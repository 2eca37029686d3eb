//! What jobs need of the core, and the lock on one job.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

use crate::agent::Agent;
use crate::config::{Config, JobConfig};
use crate::gate::{Directory, Gate};
use crate::sessions::Activities;
use crate::store::Store;

/// Runs jobs, and keeps their records.
pub struct Jobs {
    pub store: Arc<Store>,
    pub gate: Arc<Gate>,
    pub directory: Arc<Directory>,
    pub agent: Arc<Agent>,
    pub activities: Arc<Activities>,
}

/// Where the reports of `job` are written.
pub(super) fn report_folder(config: &Config, job: &JobConfig) -> PathBuf {
    config.data_dir.join("reports").join(&job.name)
}

/// Keeps runs of one job from overlapping, across processes. A crash releases it.
pub(super) struct Lock {
    _file: File,
}

impl Lock {
    /// `None` while another run holds it.
    pub fn take(config: &Config, job: &JobConfig) -> anyhow::Result<Option<Self>> {
        let folder = report_folder(config, job);
        let opened = std::fs::create_dir_all(&folder)
            .and_then(|()| File::create(folder.with_extension("lock")));
        let file = opened.with_context(|| format!("cannot write to {}", folder.display()))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}
