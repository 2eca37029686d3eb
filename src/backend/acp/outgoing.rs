//! The ACP messages that we send to an agent.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

/// The parameters of a request or a notification, which know their method.
pub trait Method: Serialize {
    /// The method's name on the wire.
    const NAME: &'static str;
}

/// An object with no fields.
#[derive(Default, Serialize)]
pub struct Empty {}

/// The name and the version of a program.
#[derive(Serialize)]
pub struct Implementation {
    name: &'static str,
    version: &'static str,
}

impl Implementation {
    /// This program.
    pub const OURS: Self = Self { name: "doorkeep", version: env!("CARGO_PKG_VERSION") };
}

/// A piece of a prompt, or of a tool's result.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ContentBlock<'a> {
    Text { text: &'a str },
}

/// The first request, which agrees on the protocol's version.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialize {
    pub protocol_version: u32,
    pub client_capabilities: Empty,
    pub client_info: Implementation,
}

impl Method for Initialize {
    const NAME: &'static str = "initialize";
}

/// The request that begins a session.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NewSession<'a> {
    pub cwd: &'a Path,
    pub mcp_servers: Vec<StdioServer>,
}

impl Method for NewSession<'_> {
    const NAME: &'static str = "session/new";
}

/// An MCP server that the agent is to start.
#[derive(Serialize)]
pub struct StdioServer {
    pub name: &'static str,
    pub command: PathBuf,
    pub args: Vec<PathBuf>,
    /// Required, though we set no variable.
    pub env: [Empty; 0],
}

/// The request that begins a turn.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PromptSession<'a> {
    pub session_id: &'a Value,
    pub prompt: [ContentBlock<'a>; 1],
}

impl Method for PromptSession<'_> {
    const NAME: &'static str = "session/prompt";
}

/// The notification that stops a turn.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CancelTurn {
    pub session_id: Value,
}

impl Method for CancelTurn {
    const NAME: &'static str = "session/cancel";
}

/// The result of `session/request_permission`.
#[derive(Serialize)]
pub struct PermissionResult<'a> {
    pub outcome: PermissionOutcome<'a>,
}

/// The option that was picked, if any.
#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum PermissionOutcome<'a> {
    Selected { option_id: &'a Value },
    Cancelled,
}
