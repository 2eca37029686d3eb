//! Our tools as an MCP server, on a socket that belongs to one session.

use std::path::Path;
use std::sync::Arc;

use futures_util::StreamExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::Sender;
use tokio::task::JoinSet;

use super::events::Event;
use super::mcp_messages::{CallTool, Capabilities, ClientHello, ListedTool, ServerHello, ToolList};
use super::outgoing::{Empty, Implementation, StdioServer};
use super::question::{Question, Reply, ReplyKind};
use super::rpc::{Frame, Link, frames};
use crate::context::ToolSpec;

/// Serves `tools` on a socket in `folder`, and returns the servers for `session/new`. Agents must
/// support only servers on standard input and output, so they get a command that relays both.
#[cfg(unix)]
pub fn serve(
    folder: &Path,
    tools: Vec<Arc<ToolSpec>>,
    events: Sender<Event>,
    tasks: &mut JoinSet<()>,
) -> std::io::Result<Vec<StdioServer>> {
    let socket = folder.join("tools.sock");
    let listener = tokio::net::UnixListener::bind(&socket)?;
    tasks.spawn(async move {
        let mut connections = JoinSet::new();
        while let Ok((stream, _)) = listener.accept().await {
            connections.spawn(answer(stream, tools.clone(), events.clone()));
        }
    });
    let command = std::env::current_exe()?;
    Ok(vec![StdioServer {
        name: "doorkeep",
        command,
        args: vec!["bridge".into(), socket],
        env: [],
    }])
}

/// Serves nothing, since there is no Unix socket here.
#[cfg(not(unix))]
pub fn serve(
    _: &Path,
    _: Vec<Arc<ToolSpec>>,
    _: Sender<Event>,
    _: &mut JoinSet<()>,
) -> std::io::Result<Vec<StdioServer>> {
    Ok(Vec::new())
}

async fn answer(
    stream: impl AsyncRead + AsyncWrite + Send + 'static,
    tools: Vec<Arc<ToolSpec>>,
    events: Sender<Event>,
) {
    let (input, output) = tokio::io::split(stream);
    let mut writer = JoinSet::new();
    let link = Link::new(output, &mut writer);
    let mut frames = frames(input);
    while let Some(Frame { id, method, params, .. }) = frames.next().await {
        let (Some(id), Some(method)) = (id, method) else { continue };
        match method.as_str() {
            "initialize" => {
                let ClientHello { protocol_version } = params.read();
                let hello = ServerHello {
                    protocol_version,
                    capabilities: Capabilities::default(),
                    server_info: Implementation::OURS,
                };
                link.respond(&id, &hello);
            }
            "ping" => link.respond(&id, &Empty {}),
            "tools/list" => {
                let listed = tools.iter().map(|it| ListedTool {
                    name: &it.name,
                    description: &it.description,
                    input_schema: &it.schema,
                });
                link.respond(&id, &ToolList { tools: listed.collect() });
            }
            "tools/call" => {
                let CallTool { name, arguments } = params.read();
                let Some(name) = name.filter(|name| tools.iter().any(|it| it.name == *name)) else {
                    link.decline(&id);
                    continue;
                };
                let reply = Reply::new(link.clone(), id, ReplyKind::ToolResult);
                let question = Question::new(name, &arguments, reply);
                let _ = events.send(Event::Asks(question)).await;
            }
            _ => link.decline(&id),
        }
    }
}
