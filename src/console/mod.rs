//! Web pages and metrics, served from the binary. The pages only show: rights follow platform ids,
//! so nothing can be approved from here.

mod access;
mod chart;
mod errors;
mod keys;
mod layout;
mod lookup;
mod metrics;
mod names;
mod pages;
mod paging;
mod probes;
mod room;
mod room_state;
mod sign_in;
mod state;
mod token;
mod widgets;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::http::header::CONTENT_TYPE;
use axum::routing::{get, post};
use axum::{Router, middleware};
pub use room_state::Room;
pub use state::Core;
pub use token::{TokenError, token};
use tokio::net::TcpListener;

use self::keys::Keys;
use self::state::{Console, Shared};
use crate::services::Tasks;

/// The console's address cannot be had.
#[derive(Debug, thiserror::Error)]
#[error("the console cannot listen on {address}: {cause}; free that port, or name another")]
pub struct ListenError {
    address: SocketAddr,
    cause: std::io::Error,
}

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
        .route("/healthz", get(probes::health))
        .route("/readyz", get(probes::readiness))
        .route("/signin", get(sign_in::form).post(sign_in::enter))
        .route("/signout", post(sign_in::leave))
        .route("/console.css", asset("text/css", include_str!("assets/console.css")))
        .route("/console.js", asset("text/javascript", include_str!("assets/console.js")))
        .layer(middleware::from_fn_with_state(console.clone(), errors::as_pages))
        .layer(middleware::from_fn_with_state(console.clone(), access::require_own_site))
        .with_state(console)
}
