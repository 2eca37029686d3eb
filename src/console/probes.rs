//! `/healthz` and `/readyz`. They are open to anyone, so they name nothing of the set-up.

use axum::extract::State;
use axum::http::StatusCode;

use super::state::Shared;
use crate::health;

type Verdict = (StatusCode, &'static str);

/// Says whether the process is alive, and its database takes a write.
pub async fn health(State(console): Shared) -> Verdict {
    match console.core.store.write(|db| db.meta().touch()) {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the database is failing\n"),
    }
}

/// Says whether the bot can answer, on each platform and with the default model or a fallback.
pub async fn readiness(State(console): Shared) -> Verdict {
    let mut monitors = console.core.directory.platforms().iter().filter_map(|it| it.monitor());
    if monitors.any(|it| it.condition().state != health::State::Up) {
        return (StatusCode::SERVICE_UNAVAILABLE, "a platform is not connected\n");
    }
    if console.core.services.get().model().is_down() {
        return (StatusCode::SERVICE_UNAVAILABLE, "the model is down\n");
    }
    health(State(console.clone())).await
}
