//! `/healthz`, and `/metrics` in Prometheus's text format.

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use super::Shared;
use super::layout::Problem;
use crate::store::Tally;

/// It is open to anyone, so it says nothing but yes or no.
pub async fn health(State(console): Shared) -> impl IntoResponse {
    match console.core.store.write(|db| db.meta().touch()) {
        Ok(()) => (axum::http::StatusCode::OK, "ok\n"),
        Err(_) => (axum::http::StatusCode::SERVICE_UNAVAILABLE, "the database is failing\n"),
    }
}

pub async fn show(State(console): Shared) -> Result<impl IntoResponse, Problem> {
    let (now, models) =
        console.core.store.read(|db| Ok((db.upkeep().overview()?, db.usage().by_model()?)))?;
    let family = |name, kind, help| {
        format!("# HELP doorkeep_{name} {help}\n# TYPE doorkeep_{name} {kind}\n")
    };
    let gauge = |name, help, value: i64| {
        format!("{}doorkeep_{name} {value}\n", family(name, "gauge", help))
    };
    let counter = |name, help, value: fn(&Tally) -> u64| {
        let samples = models.iter().map(|(model, tally)| {
            let model = model.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
            format!("doorkeep_{name}{{model=\"{model}\"}} {}\n", value(tally))
        });
        family(name, "counter", help) + &samples.collect::<String>()
    };
    let tasks = tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let families = [
        gauge("sessions", "Sessions with a transcript.", now.sessions),
        gauge("queued_turns", "Turns that wait or run.", now.turns),
        gauge("unsent_posts", "Posts that are not yet delivered.", now.unsent_posts),
        gauge("pending_approvals", "Cards that wait for a decision.", now.cards),
        gauge("paused", "1 while all tools are paused.", now.paused.into()),
        gauge("tasks", "Tasks in the runtime.", tasks.try_into().unwrap_or(i64::MAX)),
        counter("answers_total", "Answers from a model.", |it| it.answers),
        counter("input_tokens_total", "Prompt tokens, cached or not.", |it| it.input),
        counter("cached_tokens_total", "Prompt tokens served from a provider's cache.", |it| {
            it.cached
        }),
        counter("output_tokens_total", "Tokens in answers.", |it| it.output),
        counter("identity_slips_total", "Answers in which a model misnamed itself.", |it| it.slips),
    ];
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], families.concat()))
}
