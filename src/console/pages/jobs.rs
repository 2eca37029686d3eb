//! The jobs with their latest runs, and each run's report.

use std::io::ErrorKind;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use maud::{Markup, html};

use crate::config::{Config, JobConfig};
use crate::console::Shared;
use crate::console::layout::{Page, Problem};
use crate::console::names::known_chat;
use crate::console::widgets::{facts, moment, table};
use crate::domain::{RunOutcome, RunRow, Stage, StreakCause, StreakEnd, TurnId};
use crate::jobs::{Outlook, with_outcome};
use crate::store::{Db, Result};

const RUNS: u32 = 20;

/// The page of jobs.
pub async fn list(State(console): Shared) -> Page {
    let config = console.core.services.get().config.clone();
    let is_trial = console.room.is_some();
    let content = console.core.store.read_apart(move |db| {
        Ok(html! {
            h1 { "Jobs" }
            @if config.jobs.is_empty() { p.quiet { "The config has no [[jobs]]." } }
            @else if is_trial { p.banner { "Jobs do not run in the trial room." } }
            @for job in &config.jobs { (section(db, &config, job)?) }
        })
    });
    Ok(console.page("Jobs", &content.await?))
}

fn section(db: &Db<'_>, config: &Config, job: &JobConfig) -> Result<Markup> {
    let outlook = Outlook::of(db, config, job)?;
    let stage = html! {
        (outlook.stage) ": "
        (match outlook.stage {
            Stage::L1 => "it only writes reports",
            Stage::L2 => "its drafts go on a card",
            Stage::L3 => "it posts by itself",
        })
        @if outlook.will_drop { p.ask { "Its prompt or skill has changed, so it drops a stage before its next run." } }
    };
    let promotion = html! {
        span.allow[outlook.promotion.is_ok()] { (outlook.promotion_in_words()) }
        @if outlook.promotion.is_ok() { ": " code { "doorkeep job promote " (job.name) } }
    };
    let next_run = html! {
        @match outlook.next_due { Some(due) => { (moment(due)) } None => { "never" } }
        @if let Some(hold) = outlook.hold { p.ask { (hold) } }
    };
    let runs = db.jobs().runs(&job.name, RUNS)?;
    let rows = runs.iter().map(|row| {
        [
            html! { a href={ "/jobs/" (job.name) "/" (row.turn) } { (moment(row.run.started)) } },
            html! { (row.run.stage) @if row.run.trial { " " small.quiet { "trial" } } },
            outcome(row),
            html! { @if !row.run.detail.is_empty() { p { (config.masker.mask(&row.run.detail)) } } },
        ]
    });
    Ok(html! {
        h2 { (job.name) }
        (facts([
            ("Chat", known_chat(db, job.chat)?),
            ("Stage", stage),
            ("Promotion", promotion),
            ("Last streak ended", outlook.streak_end.map(|end| streak_end(job, end)).unwrap_or_default()),
            ("Next run", next_run),
        ]))
        @if runs.is_empty() { p.quiet { "It has not run yet." } }
        @else { (table(&["Started", "Stage", "Outcome", "Detail"], rows)) }
    })
}

fn streak_end(job: &JobConfig, StreakEnd { at, cause }: StreakEnd) -> Markup {
    html! {
        (moment(at)) ": "
        @match cause {
            StreakCause::Run { id, .. } => { a href={ "/jobs/" (job.name) "/" (id) } { (cause) } }
            _ => { (cause) }
        }
    }
}

fn outcome(row: &RunRow) -> Markup {
    let has_passed = matches!(row.outcome, RunOutcome::Reported | RunOutcome::Posted);
    let is_redrafted = has_passed && row.run.attempts > 1;
    let colour = match row.outcome {
        RunOutcome::Reported | RunOutcome::Posted if !is_redrafted => "allow",
        RunOutcome::Failed | RunOutcome::Denied | RunOutcome::Error => "deny",
        RunOutcome::Quiet => "quiet",
        _ => "ask",
    };
    html! {
        span class=(colour) { (format!("{:?}", row.outcome)) }
        @if is_redrafted { " " small.quiet { "not clean: it took " (row.run.attempts) " drafts" } }
    }
}

/// The page of one run's report. The file's path comes from the database, never from the address.
pub async fn report(State(console): Shared, Path((name, run)): Path<(String, TurnId)>) -> Page {
    let row = console.core.store.read(|db| db.jobs().run(&name, run))?;
    let row = row.ok_or_else(|| Problem::not_found("run"))?;
    let text = match &row.run.report {
        Some(path) => read(path).await?,
        None => None,
    };
    let services = console.core.services.get();
    let masker = &services.config.masker;
    let content = html! {
        h1 { (name) " " span.quiet { (moment(row.run.started)) } }
        (facts([("Outcome", outcome(&row)), ("Detail", html! { (masker.mask(&row.run.detail)) })]))
        @match text {
            Some(text) => { pre { (masker.mask(&with_outcome(&text, &row))) } }
            None if row.run.report.is_some() => { p.quiet { "Its report has been deleted." } }
            None => { p.quiet { "It has written no report." } }
        }
    };
    Ok(console.page("Jobs", &content))
}

async fn read(path: &str) -> Result<Option<String>, Problem> {
    match tokio::fs::read_to_string(path).await {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => {
            Err(Problem(StatusCode::INTERNAL_SERVER_ERROR, format!("Cannot read {path}: {error}.")))
        }
    }
}
