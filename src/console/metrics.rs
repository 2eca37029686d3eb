//! `/healthz`, and `/metrics` in the OpenMetrics text format, which Prometheus reads.

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

use super::Shared;
use super::layout::Problem;
use crate::store::Tally;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Serves `/healthz`. It is open to anyone, so it says nothing but yes or no.
pub async fn health(State(console): Shared) -> impl IntoResponse {
    match console.core.store.write(|db| db.meta().touch()) {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the database is failing\n"),
    }
}

/// Serves `/metrics`. The counts are read from the database, so a restart does not reset them.
pub async fn show(State(console): Shared) -> Result<impl IntoResponse, Problem> {
    let (now, models) =
        console.core.store.read(|db| Ok((db.upkeep().overview()?, db.usage().by_model()?)))?;
    let tasks = tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let mut registry = Registry::with_prefix("doorkeep");

    let mut gauge = |name: &str, help: &str, value: i64| {
        registry.register(name, help, ConstGauge::new(value));
    };
    gauge("sessions", "Sessions with a transcript", now.sessions);
    gauge("queued_turns", "Turns that wait or run", now.turns);
    gauge("unsent_posts", "Posts that are not yet delivered", now.unsent_posts);
    gauge("pending_approvals", "Cards that wait for a decision", now.cards);
    gauge("paused", "1 while all tools are paused", now.paused.into());
    gauge("tasks", "Tasks in the runtime", tasks.try_into().unwrap_or(i64::MAX));

    // The encoder adds `_total` to a counter's name.
    let mut counter = |name: &str, help: &str, value: fn(&Tally) -> u64| {
        let by_model = Family::<[(&str, String); 1], Counter>::default();
        for (model, tally) in &models {
            by_model.get_or_create(&[("model", model.clone())]).inc_by(value(tally));
        }
        registry.register(name, help, by_model);
    };
    counter("answers", "Answers from a model", |it| it.answers);
    counter("input_tokens", "Prompt tokens, cached or not", |it| it.input);
    counter("cached_tokens", "Prompt tokens served from a provider's cache", |it| it.cached);
    counter("output_tokens", "Tokens in answers", |it| it.output);
    counter("identity_slips", "Answers in which a model misnamed itself", |it| it.slips);

    let mut body = String::new();
    let encoded = encode(&mut body, &registry).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
    Ok(encoded.map(|()| ([(CONTENT_TYPE, OPEN_METRICS)], body)))
}
