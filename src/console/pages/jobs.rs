//! The jobs with their latest runs, and each run's report.

use axum::extract::{Path, State};
use maud::html;

use crate::chat::clock;
use crate::console::Shared;
use crate::console::layout::{Page, Problem, table};
use crate::domain::TurnId;

const RUNS: u32 = 20;

/// The page of jobs.
pub async fn list(State(console): Shared) -> Page {
    let store = &*console.core.store;
    let services = console.core.services.get();
    let mut jobs = Vec::new();
    for job in &services.config.jobs {
        jobs.push(
            store.read(|db| {
                Ok((job, db.jobs().get(&job.name)?, db.jobs().runs(&job.name, RUNS)?))
            })?,
        );
    }
    let content = html! {
        h1 { "Jobs" }
        @if jobs.is_empty() { p.quiet { "The config has no [[jobs]]." } }
        @for (job, record, runs) in &jobs {
            h2 { (job.name) " " span.quiet { (record.stage) ", " (record.clean_runs) " of " (job.clean_runs) " clean runs, for " (job.chat) } }
            (table(["Started", "Stage", "Outcome", "Detail"], runs.iter().map(|row| html! {
                td { a href={ "/jobs/" (job.name) "/" (serde_json::json!(row.turn)) } { (clock(row.run.started)) } }
                td { (row.run.stage) } td { (format!("{:?}", row.outcome)) } td { (row.run.detail) }
            })))
        }
    };
    Ok(console.page("Jobs", &content))
}

/// The page of one run's report. The file's path comes from the database, never from the address.
pub async fn report(State(console): Shared, Path((name, run)): Path<(String, TurnId)>) -> Page {
    let runs = console.core.store.read(|db| db.jobs().runs(&name, u32::MAX))?;
    let path = runs.into_iter().find(|row| row.turn == run).and_then(|row| row.run.report);
    let text = path
        .and_then(|path| std::fs::read_to_string(path).ok())
        .ok_or_else(|| Problem::not_found("report"))?;
    Ok(console.page("Jobs", &html! { h1 { (name) } pre { (text) } }))
}
