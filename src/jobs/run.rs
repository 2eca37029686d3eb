//! One run of a job, from its brief to its report and its post.

use anyhow::{Context, bail};
use jiff::Timestamp;
use tracing::Instrument;

use super::maker::{Drafts, Maker};
use super::parts::{Lock, report_folder};
use super::{Jobs, brief, report, stage};
use crate::agent::Unfinished;
use crate::config::JobConfig;
use crate::domain::{JobState, Run, RunOutcome, RunRow, Stage, Turn};
use crate::services::{Services, locate};
use crate::sessions::CutOff;
use crate::store::Result;

/// Why a run has no draft to judge.
#[derive(Debug, thiserror::Error)]
enum RunError {
    #[error(transparent)]
    Unfinished(#[from] Unfinished),
    #[error(transparent)]
    CutOff(#[from] CutOff),
    #[error("it took longer than its `timeout` of {0:?}")]
    TooSlow(std::time::Duration),
}

/// Takes one job through a run.
pub(super) struct Runner<'a> {
    pub jobs: &'a Jobs,
    pub services: &'a Services,
    pub job: &'a JobConfig,
}

/// Runs `job` at L1, whatever its stage.
pub async fn try_once(jobs: &Jobs, services: &Services, job: &JobConfig) -> anyhow::Result<RunRow> {
    let Some(lock) = Lock::take(&services.config, job)? else {
        bail!("{} is running now; try again when it has finished", job.name);
    };
    // A higher stage is the gateway's to keep: it may hold an older config, and only it can tell approvers.
    let is_at_l1 = jobs.store.read(|db| db.jobs().get(&job.name))?.stage == Stage::L1;
    if is_at_l1 {
        stage::settle_runs(jobs, &services.config, job).await?;
    }
    Runner { jobs, services, job }.run(&lock, true).await
}

impl Runner<'_> {
    /// One run, at the first stage if it is a `trial`. The lock shows that no other is under way.
    pub async fn run(&self, _: &Lock, trial: bool) -> anyhow::Result<RunRow> {
        let store = &self.jobs.store;
        let config = &self.services.config;
        let job = self.job;
        for chat in job.reads.into_iter().chain([job.chat]) {
            locate(store, &self.jobs.agent.runner.directory, config, chat).await?;
        }
        if job.reads.is_some_and(|it| {
            config
                .at(it)
                .community()
                .is_some_and(|own| Some(own) != config.at(job.chat).community())
        }) {
            anyhow::bail!(
                "the job reads a chat of a community that it does not post in; change `reads` or `chat`"
            );
        }
        let earned = store.read(|db| db.jobs().get(&job.name))?.stage;
        let (turn, mut row) = self.begin(if trial { Stage::L1 } else { earned }, trial)?;
        let mut drafts = Drafts::default();
        let made = self.make(&turn, &mut drafts).instrument(turn.span()).await;
        // It may have been demoted or paused meanwhile.
        let (stage, paused) = store.read(|db| {
            Ok((
                db.jobs().get(&job.name)?.stage,
                db.meta().is_paused(config.at(job.chat).community())?,
            ))
        })?;
        row.run.stage = row.run.stage.min(stage);
        (row.outcome, row.run.detail) = judge(row.run.stage, made, &drafts, paused);

        let draft = drafts.attempts.last().map_or("", |it| it.draft.as_str());
        if row.outcome == RunOutcome::Waiting
            && let Some(refusal) =
                self.jobs.gate.put_draft(&*self.jobs.agent.services, &turn, draft).await?
        {
            (row.outcome, row.run.detail) =
                (RunOutcome::Error, format!("it got no card: {}", refusal.reason()));
        }
        self.finish(&turn, &mut row, &drafts)?;
        if !trial || earned == Stage::L1 {
            stage::settle_runs(self.jobs, config, job).await?;
        }
        Ok(row)
    }

    async fn make(&self, turn: &Turn, drafts: &mut Drafts) -> Result<(), RunError> {
        let Self { jobs, services, job } = *self;
        let maker = Maker { jobs, services, job };
        let in_time = tokio::time::timeout(job.timeout, maker.make(turn, drafts));
        let made = jobs.activities.run(job.chat, turn.request.requester.id(), in_time).await?;
        Ok(made.or(Err(RunError::TooSlow(job.timeout)))??)
    }

    fn begin(&self, stage: Stage, trial: bool) -> Result<(Turn, RunRow)> {
        let services = self.services;
        let job = self.job;
        let window = services.model_for(job.chat).context_tokens() as usize;
        self.jobs.store.write(|db| {
            let turn = brief::open(db, &services.config, job, stage, window)?;
            let started = Timestamp::now();
            let detail = String::new();
            let learned = JobState::default();
            let run = Run { started, stage, trial, attempts: 0, detail, report: None, learned };
            let row = RunRow { turn: turn.id, outcome: RunOutcome::Running, run };
            db.jobs().add_run(&job.name, turn.transcript, &row).map(|()| (turn, row))
        })
    }

    /// The post and the end of the run are one transaction, so a crash cannot repeat the post.
    fn finish(&self, turn: &Turn, row: &mut RunRow, drafts: &Drafts) -> anyhow::Result<()> {
        let store = &self.jobs.store;
        let last = drafts.attempts.last();
        let (sources, voices) = store
            .read(|db| Ok((db.sources().of(turn.transcript)?, db.voices().of(turn.transcript)?)))?;
        row.run.attempts = u32::try_from(drafts.attempts.len())?;
        row.run.learned =
            JobState { voices, ..last.map(|it| it.learned.clone()).unwrap_or_default() };
        row.run.learned.lessons.extend(drafts.analysis.clone());
        let report =
            report::write(&report_folder(&self.services.config, self.job), row, drafts, &sources);
        row.run.report = Some(report.context("cannot write the report")?.display().to_string());
        tracing::info!(job = self.job.name, stage = %row.run.stage, outcome = ?row.outcome, detail = row.run.detail, "run");
        Ok(store.write(|db| {
            if let Some(attempt) = last.filter(|_| row.outcome == RunOutcome::Posted) {
                db.job_posts().publish(&self.job.name, turn.reply(), &attempt.draft)?;
            }
            db.jobs().update_run(row)
        })?)
    }
}

fn judge(
    stage: Stage,
    made: Result<(), RunError>,
    drafts: &Drafts,
    paused: bool,
) -> (RunOutcome, String) {
    let last = match (made, drafts.attempts.last()) {
        (Ok(()), Some(last)) => last,
        (made, _) => {
            return (RunOutcome::Error, made.err().map(|it| it.to_string()).unwrap_or_default());
        }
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
