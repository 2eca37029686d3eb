//! One run of a job, from its brief to its report and its post.

use std::fs::{File, TryLockError};

use anyhow::{Context, bail};
use jiff::Timestamp;

use super::maker::Drafts;
use super::{brief, report, stage};
use crate::chat::{Body, Span};
use crate::config::{Config, JobConfig};
use crate::store::{JobState, Result, Run, RunOutcome, RunRow, Stage, Turn};
use crate::turn::{Gateway, Setup};

/// Keeps runs of one job from overlapping, across processes. A crash releases it.
pub(super) struct Lock {
    _file: File,
}

impl Lock {
    pub fn take(config: &Config, job: &JobConfig) -> anyhow::Result<Option<Self>> {
        let folder = report::folder(config, job);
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

pub(super) struct Runner<'a> {
    pub gateway: &'a Gateway,
    pub setup: &'a Setup,
    pub job: &'a JobConfig,
}

/// Runs `job` at L1, whatever its stage.
pub async fn try_once(gateway: &Gateway, setup: &Setup, job: &JobConfig) -> anyhow::Result<RunRow> {
    let Some(lock) = Lock::take(&setup.config, job)? else {
        bail!("{} is running now; try again when it has finished", job.name);
    };
    // A higher stage is the gateway's to keep: it may hold an older config, and only it can tell approvers.
    let is_at_l1 = gateway.store().read(|db| db.job(&job.name))?.stage == Stage::L1;
    if is_at_l1 {
        stage::settle_runs(gateway, &setup.config, job).await?;
    }
    Runner { gateway, setup, job }.run(&lock, true).await
}

impl Runner<'_> {
    pub async fn run(&self, _: &Lock, trial: bool) -> anyhow::Result<RunRow> {
        let (store, config, job) = (self.gateway.store(), &self.setup.config, self.job);
        let earned = store.read(|db| db.job(&job.name))?.stage;
        let (turn, mut row) = self.begin(if trial { Stage::L1 } else { earned }, trial).await?;
        let mut drafts = Drafts::default();
        let made = self.gateway.attend(&turn, job.timeout, self.make(&turn, &mut drafts)).await;
        let made = made.and_then(|made| made.unwrap_or_else(|error| Err(error.to_string())));
        // It may have been demoted or paused meanwhile.
        let (stage, paused) = store.read(|db| Ok((db.job(&job.name)?.stage, db.is_paused()?)))?;
        row.run.stage = row.run.stage.min(stage);
        (row.outcome, row.run.detail) = judge(row.run.stage, made, &drafts, paused);

        let draft = drafts.attempts.last().map_or("", |it| it.draft.as_str());
        if row.outcome == RunOutcome::Waiting
            && let Some(refusal) = self.gateway.gate().put_draft(config, &turn, draft).await?
        {
            (row.outcome, row.run.detail) =
                (RunOutcome::Error, format!("it got no card: {}", refusal.reason()));
        }
        self.finish(&turn, &mut row, &drafts)?;
        if !trial || earned == Stage::L1 {
            stage::settle_runs(self.gateway, config, job).await?;
        }
        Ok(row)
    }

    async fn begin(&self, stage: Stage, trial: bool) -> Result<(Turn, RunRow)> {
        let (setup, job) = (self.setup, self.job);
        let tools = setup.tools.all().await;
        let readers =
            tools.iter().filter(|tool| tool.only_reads()).map(|tool| tool.spec().name.clone());
        let only = (stage == Stage::L1).then(|| readers.collect());
        let window = setup.model_for(job.chat).context_tokens() as usize;
        self.gateway.store().write(|db| {
            let turn = brief::open(db, &setup.config, job, only, window)?;
            let (started, detail, learned) = (Timestamp::now(), String::new(), JobState::default());
            let run = Run { started, stage, trial, attempts: 0, detail, report: None, learned };
            let row = RunRow { turn: turn.id, outcome: RunOutcome::Running, run };
            db.add_run(&job.name, turn.transcript, &row).map(|()| (turn, row))
        })
    }

    /// The post and the end of the run are one transaction, so a crash cannot repeat the post.
    fn finish(&self, turn: &Turn, row: &mut RunRow, drafts: &Drafts) -> anyhow::Result<()> {
        let (store, last) = (self.gateway.store(), drafts.attempts.last());
        let (sources, voices) =
            store.read(|db| Ok((db.sources(turn.transcript)?, db.voices(turn.transcript)?)))?;
        row.run.attempts = u32::try_from(drafts.attempts.len())?;
        row.run.learned =
            JobState { voices, ..last.map(|it| it.learned.clone()).unwrap_or_default() };
        row.run.learned.lessons.extend(drafts.analysis.clone());
        let report =
            report::write(&report::folder(&self.setup.config, self.job), row, drafts, &sources);
        row.run.report = Some(report.context("cannot write the report")?.display().to_string());
        tracing::info!(job = self.job.name, stage = %row.run.stage, outcome = ?row.outcome, detail = row.run.detail, "run");
        Ok(store.write(|db| {
            if let Some(attempt) = last.filter(|_| row.outcome == RunOutcome::Posted) {
                db.post(turn.reply(), &Body::default().and(Span::Markdown(attempt.draft.clone())))?;
            }
            db.update_run(row)
        })?)
    }
}

fn judge(
    stage: Stage,
    made: Result<(), String>,
    drafts: &Drafts,
    paused: bool,
) -> (RunOutcome, String) {
    let last = match (made, drafts.attempts.last()) {
        (Ok(()), Some(last)) => last,
        (made, _) => return (RunOutcome::Error, made.err().unwrap_or_default()),
    };
    let outcome = match (&last.objection, stage) {
        (Some(objection), _) => return (RunOutcome::Failed, objection.findings.join("; ")),
        _ if last.draft.is_empty() => RunOutcome::Quiet,
        (None, Stage::L1) => RunOutcome::Reported,
        _ if paused => return (RunOutcome::Error, "tools and jobs are paused".into()),
        (None, Stage::L2) => RunOutcome::Waiting,
        (None, Stage::L3) => RunOutcome::Posted,
    };
    (outcome, String::new())
}
