//! Connects, keeps the list of tools fresh, and connects again.

use std::sync::Arc;
use std::time::Duration;

use rmcp::{Peer, RoleClient};
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::call::{Caller, Connection, Link};
use super::endpoint::Endpoint;
use super::fault::Fault;
use super::handshake::{self, Opened, Opening};
use super::tool::McpTool;
use super::{listing, names};
use crate::tools::Tool;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const MAX_TOOLS: usize = 512;

/// How things stand with a server.
#[derive(Default)]
pub struct Status {
    /// The first attempt to connect has ended.
    pub settled: bool,
    pub tools: Vec<Arc<dyn Tool>>,
    pub fault: Option<String>,
    /// What `tools` was made from, so that only a real change is announced.
    listed: Vec<rmcp::model::Tool>,
}

/// The task that looks after one server.
pub struct Supervisor {
    endpoint: Arc<Endpoint>,
    caller: Arc<Caller>,
    link: watch::Sender<Link>,
    status: watch::Sender<Status>,
}

impl Supervisor {
    /// The supervisor, and the status that it will keep up to date.
    pub fn new(endpoint: Endpoint) -> (Self, watch::Receiver<Status>) {
        let endpoint = Arc::new(endpoint);
        let (link, linked) = watch::channel(Link::Down(Fault::Silent));
        let (status, watcher) = watch::channel(Status::default());
        let caller = Arc::new(Caller { endpoint: endpoint.clone(), link: linked });
        (Self { endpoint, caller, link, status }, watcher)
    }

    /// Keeps the server up. Stopping drops the connection, which ends the server's process.
    pub async fn run_until(self, stop: CancellationToken) {
        stop.run_until_cancelled(self.keep_up()).await;
    }

    async fn keep_up(&self) {
        let mut pause = FIRST_PAUSE;
        let mut opening = Opening::Probe;
        loop {
            let began = Instant::now();
            let new_login = self.new_login();
            let fault = match handshake::open(&self.endpoint, opening).await {
                Ok(opened) => {
                    opening = opened.opening;
                    self.serve(opened).await
                }
                Err(fault) => fault,
            };
            self.report(&fault);
            self.link.send_replace(Link::Down(fault));
            if began.elapsed() > LONGEST_PAUSE {
                pause = FIRST_PAUSE;
            }
            tokio::select! {
                () = sleep(pause) => pause = LONGEST_PAUSE.min(pause * 2),
                () = new_login => {}
            }
        }
    }

    /// Returns, with the reason, when the connection is over.
    async fn serve(&self, Opened { service, process, .. }: Opened) -> Fault {
        let peer = service.peer().clone();
        let fresh_for = match self.refresh(&peer).await {
            Ok(fresh_for) => fresh_for,
            Err(fault) => return fault,
        };
        let list_changed = service.service().list_changed.clone();
        let (lost, mut losses) = tokio::sync::mpsc::channel(1);
        let calls = TaskTracker::new();
        self.link.send_replace(Link::Up(Connection {
            peer: peer.clone(),
            lost,
            list_changed: list_changed.clone(),
            _in_use: calls.token(),
        }));
        let revision = peer.peer_info().map(|info| info.protocol_version.to_string());
        tracing::info!(server = self.endpoint.name, revision, "MCP server is connected");

        let mut closed = Box::pin(service.waiting());
        let fault = tokio::select! {
            _ = &mut closed => return Fault::Closed,
            Some(fault) = losses.recv() => fault,
            fault = self.keep_fresh(&peer, &list_changed, fresh_for) => fault,
            never = listing::subscribe(&peer, &list_changed) => match never {},
        };
        // The calls in flight get their time.
        calls.close();
        tokio::spawn(async move {
            calls.wait().await;
            drop((closed, process));
        });
        fault
    }

    /// Lists the tools whenever they may have changed. Returns if that shows the connection dead.
    async fn keep_fresh(
        &self,
        peer: &Peer<RoleClient>,
        list_changed: &Notify,
        mut fresh_for: Duration,
    ) -> Fault {
        loop {
            tokio::select! {
                () = list_changed.notified() => {}
                () = sleep(fresh_for) => {}
                () = self.new_login() => {}
            }
            match self.refresh(peer).await {
                Ok(life) => fresh_for = life,
                Err(fault) if fault.needs_new_connection() => return fault,
                Err(fault) if fault.is_about_credentials() => self.report(&fault),
                Err(fault) => tracing::warn!(
                    server = self.endpoint.name,
                    "cannot list an MCP server's tools again: {}",
                    self.endpoint.explain(&fault)
                ),
            }
            // A server that announces changes without end must not keep us busy.
            sleep(FIRST_PAUSE).await;
        }
    }

    /// Ends once the stored login differs from what it is now.
    fn new_login(&self) -> impl Future<Output = ()> {
        let change = self.endpoint.oauth.as_ref().map(|session| session.next_login());
        async {
            match change {
                Some(change) => change.await,
                None => std::future::pending().await,
            }
        }
    }

    fn report(&self, fault: &Fault) {
        let fault = self.endpoint.explain(fault);
        self.endpoint.monitor.failed(&fault);
        self.status.send_modify(|status| {
            if status.fault.as_ref() != Some(&fault) {
                tracing::warn!(server = self.endpoint.name, "MCP server is down: {fault}");
            }
            status.settled = true;
            status.fault = Some(fault);
        });
    }

    /// Lists the tools, and returns how long that list is good for.
    async fn refresh(&self, peer: &Peer<RoleClient>) -> Result<Duration, Fault> {
        let listing = listing::list(peer).await?;
        self.endpoint.monitor.worked();
        self.status.send_if_modified(|status| {
            let differs =
                !status.settled || status.fault.is_some() || status.listed != listing.tools;
            if differs {
                let tools = self.adopt(&listing.tools);
                *status = Status { settled: true, tools, fault: None, listed: listing.tools };
            }
            differs
        });
        Ok(listing.fresh_for)
    }

    fn adopt(&self, listed: &[rmcp::model::Tool]) -> Vec<Arc<dyn Tool>> {
        let server = &self.endpoint.name;
        if listed.len() > MAX_TOOLS {
            tracing::warn!(server, "only its first {MAX_TOOLS} tools are used");
        }
        let own_names: Vec<&str> = listed.iter().take(MAX_TOOLS).map(|tool| &*tool.name).collect();
        let named = listed.iter().zip(names::assign(server, &own_names));
        let adopt = |(tool, name): (&rmcp::model::Tool, String)| -> Arc<dyn Tool> {
            Arc::new(McpTool::new(name, tool.clone(), self.caller.clone()))
        };
        named.map(adopt).collect()
    }
}
