//! `/metrics`, in the OpenMetrics text format, which Prometheus reads.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::text::encode;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, MetricEncoder};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;

use super::Shared;
use super::layout::Problem;
use crate::health::Monitor;
use crate::store::Tally;
use crate::time::ago;

const HOUR: Duration = Duration::from_secs(3600);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Serves `/metrics`. The counts of tokens are read from the database, so a restart does not reset them.
pub async fn show(State(console): Shared) -> Result<impl IntoResponse, Problem> {
    let core = &console.core;
    core.store.write_fates();
    let (now, models, fates) = core
        .store
        .read_apart(|db| {
            Ok((db.upkeep().overview()?, db.usage().by_model()?, db.fates().counts(ago(HOUR))?))
        })
        .await?;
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

    let by_fate = Family::<[(&str, String); 1], Gauge>::default();
    for (fate, count) in fates {
        by_fate.get_or_create(&[("fate", fate.name())]).set(count);
    }
    registry.register(
        "messages_last_hour",
        "Messages of the last hour, by what became of them",
        by_fate,
    );
    let dependencies = core.services.get().dependencies(core.directory.platforms());
    let labelled = dependencies
        .into_iter()
        .map(|it| ([("kind", it.kind_name().to_owned()), ("name", it.table)], it.monitor));
    registry.register_collector(Box::new(Monitors(labelled.collect())));

    let mut body = String::new();
    let encoded = encode(&mut body, &registry).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
    Ok(encoded.map(|()| ([(CONTENT_TYPE, OPEN_METRICS)], body)))
}

/// The monitor of each platform, model and MCP server, with its labels.
#[derive(Debug)]
struct Monitors(Vec<([(&'static str, String); 2], Monitor)>);

impl Collector for Monitors {
    fn encode(&self, mut encoder: DescriptorEncoder) -> std::fmt::Result {
        let mut family =
            |name, help, kind, write: fn(&Monitor, MetricEncoder) -> std::fmt::Result| {
                let mut metric = encoder.encode_descriptor(name, help, None, kind)?;
                self.0
                    .iter()
                    .try_for_each(|(labels, monitor)| write(monitor, metric.encode_family(labels)?))
            };
        family("up", "0 while its last attempt has failed", MetricType::Gauge, |monitor, to| {
            ConstGauge::new(i64::from(!monitor.condition().state.is_down())).encode(to)
        })?;
        family("errors", "Attempts that failed", MetricType::Counter, |monitor, to| {
            ConstCounter::new(monitor.condition().errors).encode(to)
        })?;
        let help = "How long a post, a model's answer or a tool's call took";
        family("latency_seconds", help, MetricType::Histogram, |monitor, to| {
            monitor.latency().encode(to)
        })
    }
}
