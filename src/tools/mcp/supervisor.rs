//! Connects, keeps the list of tools fresh, and connects again.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{ClientConfig, Implementation};
use rmcp::service::{NotificationContext, RunningService};
use rmcp::{ClientHandler, Peer, RoleClient};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::call::{Caller, Connection, McpTool};
use super::names;
use super::transport::Endpoint;
use crate::config::{McpConfig, Secrets};
use crate::tools::Tool;

/// Long enough for a launcher that downloads its server first.
const HANDSHAKE: Duration = Duration::from_secs(120);
const LISTING: Duration = Duration::from_secs(30);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const MAX_PAGES: usize = 64;
const MAX_TOOLS: usize = 512;

#[derive(Default)]
pub struct Status {
    pub settled: bool,
    pub tools: Vec<Arc<dyn Tool>>,
    pub fault: Option<String>,
}

pub struct Listener {
    list_changed: Arc<Notify>,
}

impl ClientHandler for Listener {
    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.list_changed.notify_one();
    }

    fn get_info(&self) -> ClientConfig {
        let mut info = ClientConfig::default();
        info.client_info = Implementation::new("doorkeep", env!("CARGO_PKG_VERSION"));
        info
    }
}

pub struct Supervisor {
    endpoint: Arc<Endpoint>,
    caller: Arc<Caller>,
    connection: watch::Sender<Option<Connection>>,
    status: watch::Sender<Status>,
    stop: CancellationToken,
}

impl Supervisor {
    pub fn new(
        name: &str,
        config: &McpConfig,
        secrets: &Secrets,
        cwd: &Path,
        stop: CancellationToken,
    ) -> (Self, watch::Receiver<Status>) {
        let endpoint = Arc::new(Endpoint::new(name, config, secrets, cwd));
        let (connection, connected) = watch::channel(None);
        let (status, watcher) = watch::channel(Status::default());
        let caller = Arc::new(Caller { endpoint: endpoint.clone(), connection: connected });
        (Self { endpoint, caller, connection, status, stop }, watcher)
    }

    pub async fn run(self) {
        // Dropping a connection closes it, and ends its child.
        self.stop.run_until_cancelled(self.keep_up()).await;
    }

    async fn keep_up(&self) {
        let mut pause = FIRST_PAUSE;
        loop {
            let began = Instant::now();
            let fault = match self.connect().await {
                Ok(service) => self.serve(service).await.to_owned(),
                Err(fault) => self.endpoint.redact(&fault),
            };
            self.connection.send_replace(None);
            self.status.send_modify(|status| {
                if status.fault.as_ref() != Some(&fault) {
                    tracing::warn!(server = self.endpoint.name, "MCP server is down: {fault}");
                }
                status.settled = true;
                status.fault = Some(fault);
            });
            if began.elapsed() > LONGEST_PAUSE {
                pause = FIRST_PAUSE;
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn connect(&self) -> Result<RunningService<RoleClient, Listener>, String> {
        let listener = Listener { list_changed: Arc::default() };
        let service = timeout(HANDSHAKE, self.endpoint.connect(listener))
            .await
            .map_err(|_| "it did not answer the handshake; check that it speaks MCP")??;
        self.refresh(service.peer()).await?;
        Ok(service)
    }

    /// Returns, with the reason, when the connection is over.
    async fn serve(&self, service: RunningService<RoleClient, Listener>) -> &'static str {
        let (peer, lost) = (service.peer().clone(), CancellationToken::new());
        let calls = TaskTracker::new();
        let connection =
            Connection { peer: peer.clone(), lost: lost.clone(), _in_use: calls.token() };
        self.connection.send_replace(Some(connection));
        tracing::info!(server = self.endpoint.name, "MCP server is connected");

        let list_changed = service.service().list_changed.clone();
        let follow_changes = async {
            loop {
                list_changed.notified().await;
                if let Err(fault) = self.refresh(&peer).await {
                    tracing::warn!(server = self.endpoint.name, "{}", self.endpoint.redact(&fault));
                }
                // A server that announces changes without end must not keep us busy.
                sleep(FIRST_PAUSE).await;
            }
        };
        let mut closed = Box::pin(service.waiting());
        tokio::select! {
            _ = &mut closed => "it exited or closed the connection; see its output in the log",
            () = lost.cancelled() => {
                // It may only be busy, so the calls in flight get their time.
                calls.close();
                tokio::spawn(async move {
                    calls.wait().await;
                    drop(closed);
                });
                "it stopped answering; check that it runs"
            }
            never = follow_changes => never,
        }
    }

    async fn refresh(&self, peer: &Peer<RoleClient>) -> Result<(), String> {
        let mut listed = timeout(LISTING, peer.list_all_tools_with_max_pages(MAX_PAGES))
            .await
            .map_err(|_| "it did not list its tools in time; see its log")?
            .map_err(|error| format!("it did not list its tools ({error}); see its log"))?
            .items;
        listed.sort_by(|a, b| a.name.cmp(&b.name));
        listed.dedup_by(|a, b| a.name == b.name);
        if listed.len() > MAX_TOOLS {
            tracing::warn!(
                server = self.endpoint.name,
                "only its first {MAX_TOOLS} tools are used"
            );
            listed.truncate(MAX_TOOLS);
        }
        let own_names: Vec<&str> = listed.iter().map(|tool| &*tool.name).collect();
        let names = names::assign(&self.endpoint.name, &own_names);
        let tools = listed.into_iter().zip(names).map(|(tool, name)| -> Arc<dyn Tool> {
            Arc::new(McpTool::new(name, tool, self.caller.clone()))
        });
        self.status.send_replace(Status { settled: true, tools: tools.collect(), fault: None });
        Ok(())
    }
}
