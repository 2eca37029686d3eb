//! Web pages and metrics, served from the binary. The pages only show: rights follow platform ids,
//! so nothing can be approved from here.

mod access;
mod chart;
mod layout;
mod metrics;
mod pages;
mod room;
mod token;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use axum::{Router, middleware};
use tokio::net::TcpListener;

use self::access::Keys;
use crate::agent::Prompts;
use crate::chat::Inbox;
use crate::services::{CurrentServices, Tasks};
use crate::store::Store;

pub use room::Room;
pub use token::{TokenError, token};

/// What the console reads of the running gateway.
pub struct Core {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub prompts: Arc<Prompts>,
    /// Only the trial room writes to it.
    pub inbox: Arc<dyn Inbox>,
    pub started: jiff::Timestamp,
}

/// The console's address cannot be had.
#[derive(Debug, thiserror::Error)]
#[error("the console cannot listen on {address}: {cause}; free that port, or name another")]
pub struct ListenError {
    address: SocketAddr,
    cause: std::io::Error,
}

struct Console {
    core: Core,
    keys: Keys,
    /// Only in `doorkeep try`.
    room: Option<Arc<Room>>,
}

type Shared = axum::extract::State<Arc<Console>>;

/// Serves until the gateway stops, and returns where.
pub async fn start(
    core: Core,
    tasks: &Tasks,
    listen: SocketAddr,
    token: &str,
    room: Option<Arc<Room>>,
) -> Result<SocketAddr, ListenError> {
    let failed = |cause| ListenError { address: listen, cause };
    let listener = TcpListener::bind(listen).await.map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let console = Arc::new(Console { core, keys: Keys::new(token, address), room });
    tasks.spawn(async move {
        if let Err(error) = axum::serve(listener, routes(console)).await {
            tracing::error!(%error, "the console has stopped");
        }
    });
    Ok(address)
}

fn routes(console: Arc<Console>) -> Router {
    let asset =
        |kind, text: &'static str| get(move || async move { ([(CONTENT_TYPE, kind)], text) });
    Router::new()
        .merge(pages::routes())
        .merge(room::routes())
        .route("/metrics", get(metrics::show))
        .layer(middleware::from_fn_with_state(console.clone(), access::require_token))
        .route("/signin", get(access::form).post(access::sign_in))
        .route("/healthz", get(metrics::health))
        .route("/console.css", asset("text/css", include_str!("assets/console.css")))
        .route("/console.js", asset("text/javascript", include_str!("assets/console.js")))
        .layer(middleware::from_fn_with_state(console.clone(), access::require_own_site))
        .with_state(console)
}
