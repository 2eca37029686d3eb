//! Keeps the knowledge index in line with the folders while the gateway runs.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use crate::config::Config;
use crate::knowledge::{self, KnowledgeError};
use crate::services::CurrentServices;
use crate::store::Remaining;

/// The rest between two looks at the folders, and the longest that embedding delays the next.
const REST: Duration = Duration::from_secs(15);
const FILES_A_LINE: usize = 1000;

/// Indexes now, after each rest, and as soon as `reloaded` is notified.
pub(super) async fn keep_indexed(services: Arc<CurrentServices>, reloaded: Arc<Notify>) {
    let mut known = BTreeSet::new();
    loop {
        let config = services.get().config.clone();
        let round = async {
            let mut problems = BTreeSet::new();
            let outcome = pass(&config, &mut problems).await;
            problems.extend(outcome.as_ref().err().map(ToString::to_string));
            // Each is logged when it appears, and not in every round.
            problems.difference(&known).for_each(|problem| tracing::warn!("{problem}"));
            known = problems;
            if config.knowledge.is_empty() {
                std::future::pending::<()>().await;
            }
            if !matches!(outcome, Ok(Remaining::More)) {
                tokio::time::sleep(REST).await;
            }
        };
        tokio::select! {
            () = round => {}
            () = reloaded.notified() => {}
        }
    }
}

async fn pass(
    config: &Config,
    problems: &mut BTreeSet<String>,
) -> Result<Remaining, KnowledgeError> {
    let progress = |source: &str, done: usize, all: usize| {
        if done.is_multiple_of(FILES_A_LINE) {
            tracing::info!(source, "{done} of {all} documents are read");
        }
    };
    for report in knowledge::index_sources(config, false, &progress).await? {
        if report.read + report.removed > 0 {
            tracing::info!(
                source = report.name,
                read = report.read,
                removed = report.removed,
                "the knowledge index is up to date"
            );
        }
        problems.extend(report.problems);
    }
    let began = Instant::now();
    knowledge::embed_passages(config, |done, all| {
        if done < all && began.elapsed() < REST {
            return ControlFlow::Continue(());
        }
        tracing::info!(left = all - done, "{done} passages are embedded");
        ControlFlow::Break(())
    })
    .await
}
