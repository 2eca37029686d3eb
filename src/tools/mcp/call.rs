//! One call to a server's tool, sent at most once.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use rmcp::model::{CallToolRequestParams, CallToolResponse, ClientRequest, ErrorCode};
use rmcp::{Peer, RoleClient, ServiceError};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::result;
use super::transport::Endpoint;
use crate::chat::text::shorten;
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit};
use crate::tools::{Output, Retry, Tool, ToolError};

const RESTART_WAIT: Duration = Duration::from_secs(10);
const PING_WAIT: Duration = Duration::from_secs(2);
const DESCRIPTION_CHARS: usize = 2000;

#[derive(Clone)]
pub struct Connection {
    pub peer: Peer<RoleClient>,
    /// Cancelled by the call that finds it dead.
    pub lost: CancellationToken,
    /// Keeps a connection that was given up open for the calls still on it.
    pub _in_use: TaskTrackerToken,
}

impl Connection {
    fn is_open(&self) -> bool {
        !self.lost.is_cancelled() && !self.peer.is_transport_closed()
    }

    /// A server that has forgotten the session may refuse in a way that never reaches us.
    async fn answers_ping(&self) -> bool {
        let ping = self.peer.send_request(ClientRequest::PingRequest(Default::default()));
        match timeout(PING_WAIT, ping).await {
            Ok(Ok(_)) => true,
            Ok(Err(ServiceError::McpError(error))) => error.code == ErrorCode::METHOD_NOT_FOUND,
            Ok(Err(_)) | Err(_) => false,
        }
    }
}

/// What the tools of one server share.
pub struct Caller {
    pub endpoint: Arc<Endpoint>,
    pub connection: watch::Receiver<Option<Connection>>,
}

impl Caller {
    pub async fn call(&self, tool: &str, arguments: Arguments) -> Result<Output, ToolError> {
        let Ok(Some(connection)) = timeout(RESTART_WAIT, self.live_connection()).await else {
            let cause = "the tool's server is down, so nothing was sent";
            return Err(ToolError::new("connect", cause, "try later").retry(Retry::MayHelp));
        };
        let config = &self.endpoint.config;
        let outside = !config.trusted;
        let unknown = |cause: &str| {
            ToolError::new("call", cause, "find out whether it took effect before calling again")
                .retry(Retry::OutcomeUnknown)
        };
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        // `call_tool` would send it again for a server that asks for more input.
        let Ok(answer) = timeout(config.timeout, connection.peer.call_tool_once(request)).await
        else {
            return Err(unknown(&format!("the server did not answer in {:?}", config.timeout)));
        };
        match answer {
            Ok(CallToolResponse::Complete(done)) => result::read(done, outside),
            Ok(_) => Err(unknown("the server wants more input or time, which is not supported")),
            Err(ServiceError::McpError(refusal)) => Err(result::failure(&refusal.message, outside)),
            Err(error) => {
                let detail = self.endpoint.redact(&error.to_string());
                tracing::warn!(server = self.endpoint.name, "an MCP call broke off: {detail}");
                Err(unknown("the server was lost in mid-call, or its answer was unreadable"))
            }
        }
    }

    /// `None` once the server has been stopped for good.
    async fn live_connection(&self) -> Option<Connection> {
        let connection = self.open_connection().await?;
        // Nothing tells of a web server's death or restart. A ping finds out, and unlike the
        // call it is safe to lose.
        if self.endpoint.config.url.is_none() || connection.answers_ping().await {
            return Some(connection);
        }
        connection.lost.cancel();
        drop(connection);
        self.open_connection().await
    }

    async fn open_connection(&self) -> Option<Connection> {
        let mut watcher = self.connection.clone();
        let open = watcher.wait_for(|it| it.as_ref().is_some_and(Connection::is_open));
        open.await.ok()?.clone()
    }
}

pub struct McpTool {
    spec: Arc<ToolSpec>,
    own_name: String,
    only_reads: bool,
    caller: Arc<Caller>,
}

impl McpTool {
    pub fn new(name: String, listed: rmcp::model::Tool, caller: Arc<Caller>) -> Self {
        // A server's own word for it counts only if the operator trusts that server.
        let config = &caller.endpoint.config;
        let claims = listed.annotations.as_ref().is_some_and(|it| it.read_only_hint == Some(true));
        let only_reads = config.read_only.contains(&name) || (config.trusted && claims);
        let description = listed.description.unwrap_or_default();
        let description = shorten(&description, DESCRIPTION_CHARS).into_owned();
        let mut schema = Arc::unwrap_or_clone(listed.input_schema);
        // Providers refuse the whole request if one schema lacks these.
        schema.entry("type").or_insert_with(|| json!("object"));
        schema.entry("properties").or_insert_with(|| json!({}));
        let spec = Arc::new(ToolSpec { name, description, schema: Value::Object(schema) });
        Self { spec, own_name: listed.name.into_owned(), only_reads, caller }
    }
}

#[async_trait]
impl Tool for McpTool {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn only_reads(&self) -> bool {
        self.only_reads
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        self.caller.call(&self.own_name, permit.arguments().clone()).await
    }
}
