//! Our tools as an MCP server, on a socket that belongs to one session.

use std::path::Path;
use std::sync::Arc;

use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc::Sender;
use tokio::task::JoinSet;

use super::events::Event;
use super::question::{Form, Question, Reply};
use super::rpc::{Frame, Link, frames};
use crate::context::ToolSpec;

/// Agents must support only servers on standard input and output, so they are given a command
/// that passes both to the socket. Returns how `session/new` names it.
#[cfg(unix)]
pub fn serve(
    folder: &Path,
    tools: Vec<Arc<ToolSpec>>,
    events: Sender<Event>,
    tasks: &mut JoinSet<()>,
) -> std::io::Result<Value> {
    let socket = folder.join("tools.sock");
    let listener = tokio::net::UnixListener::bind(&socket)?;
    tasks.spawn(async move {
        let mut connections = JoinSet::new();
        while let Ok((stream, _)) = listener.accept().await {
            connections.spawn(answer(stream, tools.clone(), events.clone()));
        }
    });
    Ok(
        json!([{"name": "doorkeep", "command": std::env::current_exe()?, "args": ["bridge", socket], "env": []}]),
    )
}

#[cfg(not(unix))]
pub fn serve(
    _: &Path,
    _: Vec<Arc<ToolSpec>>,
    _: Sender<Event>,
    _: &mut JoinSet<()>,
) -> std::io::Result<Value> {
    Ok(json!([]))
}

async fn answer(
    stream: impl AsyncRead + AsyncWrite + Send + 'static,
    tools: Vec<Arc<ToolSpec>>,
    events: Sender<Event>,
) {
    let ((input, output), mut writer) = (tokio::io::split(stream), JoinSet::new());
    let link = Link::new(output, &mut writer);
    let mut frames = frames(input);
    while let Some(Frame { id, method, params, .. }) = frames.next().await {
        let (Some(id), Some(method)) = (id, method) else { continue };
        let called = tools.iter().find(|tool| params["name"] == tool.name);
        match (method.as_str(), called) {
            ("initialize", _) => {
                let about = json!({"name": "doorkeep", "version": env!("CARGO_PKG_VERSION")});
                let version = &params["protocolVersion"];
                link.respond(&id, &json!({"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": about}));
            }
            ("ping", _) => link.respond(&id, &json!({})),
            ("tools/list", _) => {
                let listed = tools.iter().map(|it| json!({"name": it.name, "description": it.description, "inputSchema": it.schema}));
                link.respond(&id, &json!({"tools": listed.collect::<Value>()}));
            }
            ("tools/call", Some(tool)) => {
                let reply = Reply::new(link.clone(), id, Form::ToolResult);
                let question = Question::new(tool.name.clone(), &params["arguments"], reply);
                let _ = events.send(Event::Asks(question)).await;
            }
            _ => link.decline(&id),
        }
    }
}
