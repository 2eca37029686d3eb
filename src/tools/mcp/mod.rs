//! The tools of an MCP server, which is kept running in the background.

mod call;
mod endpoint;
mod fault;
mod handshake;
mod http;
mod http_client;
mod input;
mod listing;
mod names;
mod oauth;
mod result;
mod stdio;
mod structured;
mod supervisor;
mod tool;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::{CancellationToken, DropGuard};

use self::endpoint::Endpoint;
pub use self::oauth::{LoginError, PendingLogin, log_out};
use self::supervisor::{Status, Supervisor};
use super::Tool;
use crate::config::{Config, McpConfig};
use crate::health::Monitor;

/// How long after the start a turn would rather wait than go without the server's tools.
const SETTLING: Duration = Duration::from_secs(15);

/// One running MCP server. Dropping it stops the server. Its tools do not keep it alive.
pub struct McpServer {
    name: String,
    status: watch::Receiver<Status>,
    monitor: Monitor,
    settle_by: Instant,
    _stop: DropGuard,
}

impl McpServer {
    /// Starts `server`, which is the table `[mcp.NAME]` of `config`. Returns at once.
    pub fn start(name: &str, server: &McpConfig, config: &Config) -> Arc<Self> {
        let stop = CancellationToken::new();
        let endpoint = Endpoint::new(name, server, config);
        let monitor = endpoint.monitor.clone();
        let (supervisor, status) = Supervisor::new(endpoint);
        tokio::spawn(supervisor.run_until(stop.clone()));
        Arc::new(Self {
            name: name.to_owned(),
            status,
            monitor,
            settle_by: Instant::now() + SETTLING,
            _stop: stop.drop_guard(),
        })
    }

    /// The name of its table in the config.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How it is doing.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// Whether a tool of this name would be this server's.
    pub fn owns(&self, tool: &str) -> bool {
        tool.strip_prefix(&self.name).is_some_and(|rest| rest.starts_with("__"))
    }

    /// Follows its list of tools, beginning with the present one.
    pub fn listings(&self) -> Listings {
        let mut status = self.status.clone();
        status.mark_changed();
        Listings(status)
    }

    /// Waits until the first attempt to connect has ended, or has taken too long.
    pub async fn settled(&self) {
        if self.status.borrow().settled || Instant::now() >= self.settle_by {
            return;
        }
        let mut status = self.status.clone();
        // However the wait ends, `tools` and `fault` tell how things stand.
        let _ = timeout_at(self.settle_by, status.wait_for(|status| status.settled)).await;
    }

    /// The last known tools, ordered by name. They stay while the server is down.
    pub fn tools(&self) -> Vec<Arc<dyn Tool>> {
        self.status.borrow().tools.clone()
    }

    /// Why the server is down, for the operator.
    pub fn fault(&self) -> Option<String> {
        self.status.borrow().fault.clone()
    }
}

/// A server's tools, each time that they change or it comes back.
pub struct Listings(watch::Receiver<Status>);

impl Listings {
    /// `None` once the server is gone.
    pub async fn next(&mut self) -> Option<Vec<Arc<dyn Tool>>> {
        loop {
            self.0.changed().await.ok()?;
            let status = self.0.borrow_and_update();
            if status.settled && status.fault.is_none() {
                return Some(status.tools.clone());
            }
        }
    }
}
