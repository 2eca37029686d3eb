//! `doorkeep job`.

use std::sync::Arc;

use clap::{Args, Subcommand};
use jiff::Timestamp;
use serde::Serialize;
use tracing::Level;

use super::output::{Format, harmless, print};
use super::{ConfigFile, Failure, Listing, block_on, logs};
use crate::app::{Gateway, assemble};
use crate::chat::clock;
use crate::config::{Config, JobConfig, Purpose};
use crate::domain::RunOutcome;
use crate::jobs;
use crate::store::Store;

const RUNS_SHOWN: u32 = 50;

/// The subcommands of `doorkeep job`.
#[derive(Subcommand)]
pub enum Action {
    /// List the jobs with their stages
    List(Listing),
    /// Try a job once at L1, and print its report
    Run(Named),
    /// List a job's latest runs
    History {
        #[command(flatten)]
        job: Named,
        #[command(flatten)]
        format: Format,
    },
    /// Print what a job remembers, as Markdown
    State(Named),
    /// Raise a job one stage, if it has earned that
    Promote(Named),
    /// Lower a job one stage
    Demote(Named),
}

/// The arguments that name a job.
#[derive(Args)]
pub struct Named {
    name: String,
    #[command(flatten)]
    file: ConfigFile,
}

impl Named {
    fn open(&self, purpose: Purpose) -> Result<(Config, Arc<Store>, JobConfig), Failure> {
        let config = Config::load(&self.file.config, purpose)?;
        let Some(job) = config.job(&self.name).cloned() else {
            return Err(Failure::fault(format!(
                "there is no job {}; see `doorkeep job list`",
                self.name
            )));
        };
        let store = Store::open_shared_or_new(&config.data_dir)?;
        Ok((config, Arc::new(store), job))
    }
}

/// Does what the subcommand asks for.
pub fn run(action: Action) -> Result<(), Failure> {
    match action {
        Action::List(Listing { file, format }) => return list(&file, format),
        Action::Run(named) => return block_on(try_once(&named)),
        Action::History { job, format } => {
            let (_, store, job) = job.open(Purpose::Inspect)?;
            let runs = store.read(|db| db.jobs().runs(&job.name, RUNS_SHOWN))?;
            format.list(&runs, ["STARTED", "STAGE", "OUTCOME", "ATTEMPTS", "DETAIL"], |row| {
                let run = &row.run;
                let outcome = format!("{:?}", row.outcome).to_lowercase();
                [
                    clock(run.started),
                    run.stage.to_string(),
                    outcome,
                    run.attempts.to_string(),
                    run.detail.clone(),
                ]
            });
        }
        Action::State(named) => {
            let (_, store, job) = named.open(Purpose::Inspect)?;
            let record = store.read(|db| db.jobs().get(&job.name))?;
            print(harmless(&format!(
                "# {}, at {}\n\n{}",
                job.name,
                record.stage,
                jobs::markdown(&record.state)
            )));
        }
        Action::Promote(named) => {
            let (config, store, job) = named.open(Purpose::Inspect)?;
            print(format_args!(
                "{} is at {}.",
                job.name,
                jobs::promote(&store, &config, &job).map_err(Failure::fault)?
            ));
        }
        Action::Demote(named) => {
            let (_, store, job) = named.open(Purpose::Inspect)?;
            print(format_args!("{} is at {}.", job.name, jobs::demote(&store, &job)?));
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct Listed<'a> {
    name: &'a str,
    stage: String,
    clean_runs: u32,
    clean_runs_needed: u32,
    chat: String,
    next: Option<Timestamp>,
    promotion: String,
}

fn list(file: &ConfigFile, format: Format) -> Result<(), Failure> {
    let config = Config::load(&file.config, Purpose::Inspect)?;
    let store = Store::open_shared_or_new(&config.data_dir)?;
    let mut listed = Vec::new();
    for job in &config.jobs {
        let outlook = store.read(|db| jobs::Outlook::of(db, &config, job))?;
        listed.push(Listed {
            name: &job.name,
            stage: outlook.stage.to_string(),
            clean_runs: outlook.clean_runs,
            clean_runs_needed: job.clean_runs,
            chat: job.chat.to_string(),
            next: outlook.next_due,
            promotion: outlook.promotion_in_words(),
        });
    }
    format.list(&listed, ["JOB", "STAGE", "CLEAN RUNS", "CHAT", "NEXT", "PROMOTION"], |it| {
        [
            it.name.to_owned(),
            it.stage.clone(),
            it.clean_runs.to_string(),
            it.chat.clone(),
            it.next.map(clock).unwrap_or_default(),
            it.promotion.clone(),
        ]
    });
    Ok(())
}

async fn try_once(named: &Named) -> Result<(), Failure> {
    let (config, store, job) = named.open(Purpose::Rehearse)?;
    logs::start(&config.masker, Level::WARN);
    // Only for a chat's history, which a trial goes without if no token is set. It posts nothing.
    let platforms = crate::platform::configured(&config).unwrap_or_default();
    let gateway = Gateway::without_workers(
        assemble(None, config, &store).map_err(Failure::mistake)?,
        store,
        &platforms,
    );
    let row = jobs::try_once(&gateway.jobs, &gateway.services.get(), &job)
        .await
        .map_err(|error| Failure::fault(format!("{error:#}")))?;
    let path = row.run.report.unwrap_or_default();
    print(harmless(&format!(
        "{}\nSaved as {path}",
        std::fs::read_to_string(&path).map_err(Failure::fault)?
    )));
    match row.outcome {
        RunOutcome::Failed | RunOutcome::Error => Err(Failure::fault(harmless(&row.run.detail))),
        _ => Ok(()),
    }
}
