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

pub use room::Room;
pub use token::token;

use self::access::Keys;
use crate::turn::Gateway;

struct Console {
    gateway: Arc<Gateway>,
    keys: Keys,
    /// Only in `doorkeep try`.
    room: Option<Arc<Room>>,
}

type Shared = axum::extract::State<Arc<Console>>;

/// Serves until the gateway stops, and returns where.
pub async fn start(
    gateway: &Arc<Gateway>,
    listen: SocketAddr,
    token: &str,
    room: Option<Arc<Room>>,
) -> Result<SocketAddr, String> {
    let failed = |error| {
        format!("the console cannot listen on {listen}: {error}; free that port, or name another")
    };
    let listener = TcpListener::bind(listen).await.map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let console =
        Arc::new(Console { gateway: gateway.clone(), keys: Keys::new(token, address), room });
    gateway.spawn(async move {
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
