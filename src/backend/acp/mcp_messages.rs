//! The MCP messages with which an agent lists and calls our tools.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::outgoing::{ContentBlock, Empty, Implementation};
use super::payload::string;

/// The parameters of `initialize`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClientHello {
    pub protocol_version: Value,
}

/// The result of `initialize`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServerHello {
    pub protocol_version: Value,
    pub capabilities: Capabilities,
    pub server_info: Implementation,
}

/// What our server offers, which is tools alone.
#[derive(Default, Serialize)]
pub struct Capabilities {
    tools: Empty,
}

/// The result of `tools/list`.
#[derive(Serialize)]
pub struct ToolList<'a> {
    pub tools: Vec<ListedTool<'a>>,
}

/// One tool in the list.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedTool<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub input_schema: &'a Value,
}

/// The parameters of `tools/call`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CallTool {
    #[serde(deserialize_with = "string")]
    pub name: Option<String>,
    pub arguments: Value,
}

/// The result of `tools/call`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolResult<'a> {
    pub content: [ContentBlock<'a>; 1],
    pub is_error: bool,
}
