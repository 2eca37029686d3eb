//! The pages, one a file.

mod approvals;
mod audit;
mod health;
mod jobs;
mod knowledge;
mod moderation;
mod policy;
mod sessions;
mod spending;
mod status;
mod why;

use std::sync::Arc;

use axum::Router;
use axum::routing::get;

use super::Console;

/// The route of each page.
pub(super) fn routes() -> Router<Arc<Console>> {
    Router::new()
        .route("/", get(status::show))
        .route("/why", get(why::show))
        .route("/sessions", get(sessions::list))
        .route("/sessions/{*session}", get(sessions::session))
        .route("/transcripts/{id}", get(sessions::transcript))
        .route("/approvals", get(approvals::show))
        .route("/audit", get(audit::list))
        .route("/audit/{call}", get(audit::call))
        .route("/audit/row/{row}", get(audit::row))
        .route("/policy", get(policy::show))
        .route("/jobs", get(jobs::list))
        .route("/jobs/{name}/{run}", get(jobs::report))
        .route("/knowledge", get(knowledge::show))
        .route("/moderation", get(moderation::show))
}
