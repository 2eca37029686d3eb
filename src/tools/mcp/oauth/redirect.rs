//! Takes the browser's return from a login, on a loopback port.

use std::net::Ipv4Addr;

use axum::Router;
use axum::extract::{RawQuery, State};
use axum::routing::get;
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;

use super::LoginError;

const PATH: &str = "/callback";

/// A listener for the redirect. Dropping it frees the port.
pub struct Redirects {
    /// Where the browser is to be sent.
    pub address: String,
    queries: mpsc::Receiver<String>,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

impl Redirects {
    /// Listens on `port`, or on any free one for 0.
    pub async fn listen(port: u16) -> Result<Self, LoginError> {
        let failed = |cause| LoginError::Listen(port, cause);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
        let address = format!("http://{}{PATH}", listener.local_addr().map_err(failed)?);
        let (sender, queries) = mpsc::channel(1);
        let routes = Router::new().route(PATH, get(arrive)).with_state(sender);
        let server = tokio::spawn(async move { axum::serve(listener, routes).await });
        Ok(Self { address, queries, _server: AbortOnDropHandle::new(server) })
    }

    /// The whole address of the next visit.
    pub async fn next(&mut self) -> Option<String> {
        Some(format!("{}?{}", self.address, self.queries.recv().await?))
    }
}

async fn arrive(State(sender): State<mpsc::Sender<String>>, query: RawQuery) -> &'static str {
    match sender.send(query.0.unwrap_or_default()).await {
        Ok(()) => "You can close this page. The terminal says whether doorkeep is logged in.",
        Err(_) => "This login is over.",
    }
}
