//! Opens a connection in whichever revision of MCP the server speaks.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{
    ClientCacheConfig, ClientLifecycleMode, ClientServiceExt, NotificationContext, RunningService,
};
use rmcp::{ClientHandler, Peer, RoleClient};
use tokio::sync::Notify;
use tokio::time::timeout;
use tokio_util::sync::DropGuard;

use super::endpoint::Endpoint;
use super::fault::Fault;
use super::{http, stdio};

/// The newest revision that begins with `initialize`.
const LAST_WITH_INITIALIZE: ProtocolVersion = ProtocolVersion::V_2025_11_25;
/// After this long, the probe is taken to have left the server deaf.
const PROBE_WAIT: Duration = Duration::from_secs(30);
/// Long enough for a launcher that downloads its server first.
const HANDSHAKE_WAIT: Duration = Duration::from_secs(120);

/// A way to begin.
#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    /// `server/discover`, then `initialize` if that is refused or ignored.
    Probe,
    /// Only `initialize`, for an older server that the probe kills or confuses.
    Initialize,
    /// Only `server/discover`, for a new server that starts too slowly for the probe.
    Discover,
}

/// An open connection. Dropping it closes the connection, and ends the server's process.
pub struct Opened {
    pub service: RunningService<RoleClient, Listener>,
    pub process: Option<DropGuard>,
    /// The quickest way to this server next time.
    pub opening: Opening,
}

/// Hears what a server sends unasked.
pub struct Listener {
    /// Notified when the tools should be listed again.
    pub list_changed: Arc<Notify>,
}

impl ClientHandler for Listener {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.list_changed.notify_one();
    }

    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        info.client_info = Implementation::new("doorkeep", env!("CARGO_PKG_VERSION"));
        info.protocol_version = LAST_WITH_INITIALIZE;
        info
    }
}

/// Whether the server speaks a revision with `initialize`, sessions and `ping`.
pub fn is_legacy(peer: &Peer<RoleClient>) -> bool {
    peer.peer_info().is_none_or(|info| info.protocol_version.has_initialize())
}

/// Tries `first`, then the other openings that could help, each on a new connection.
pub async fn open(endpoint: &Arc<Endpoint>, first: Opening) -> Result<Opened, Fault> {
    let mut outcome = attempt(endpoint, first).await;
    if first != Opening::Initialize && outcome.as_ref().is_err_and(may_come_from_probe) {
        outcome = attempt(endpoint, Opening::Initialize).await;
    }
    match outcome {
        Err(refusal @ (Fault::Refused(_) | Fault::Status(_))) => {
            attempt(endpoint, Opening::Discover).await.map_err(|_| refusal)
        }
        outcome => outcome,
    }
}

fn may_come_from_probe(fault: &Fault) -> bool {
    let elsewhere =
        matches!(fault, Fault::Services(_) | Fault::CannotStart { .. } | Fault::Unreachable(_));
    !elsewhere && !fault.is_about_credentials()
}

async fn attempt(endpoint: &Arc<Endpoint>, opening: Opening) -> Result<Opened, Fault> {
    let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
    let lifecycle = match opening {
        Opening::Probe => ClientLifecycleMode::Auto { preferred_versions, legacy_version: None },
        Opening::Initialize => ClientLifecycleMode::Initialize,
        Opening::Discover => ClientLifecycleMode::Discover { preferred_versions },
    };
    let wait = if opening == Opening::Probe { PROBE_WAIT } else { HANDSHAKE_WAIT };
    let listener = Listener { list_changed: Arc::default() };
    let mut process = None;
    let served = if let Some(url) = &endpoint.config.url {
        let transport = http::transport(endpoint, url.as_url()).await?;
        timeout(wait, listener.serve_with_lifecycle(transport, lifecycle)).await
    } else {
        let (pipes, guard) = stdio::spawn(endpoint)?;
        process = Some(guard);
        timeout(wait, listener.serve_with_lifecycle(pipes, lifecycle)).await
    };
    let service = served.map_err(|_| Fault::Silent)??;
    // The library's cache would answer for a server that is down.
    service.peer().set_response_cache_config(ClientCacheConfig::disabled()).await;
    let opening = if is_legacy(service.peer()) { Opening::Initialize } else { opening };
    Ok(Opened { service, process, opening })
}
