//! Tool calls on their way from a model, and back to one.

use serde_json::{Map, Value};

use crate::context::ToolCall;

/// A tool call with an id of our own. A server's own ids may be missing, repeated, or refused by
/// the next server to see them.
pub fn mint_call(name: String, arguments: String) -> ToolCall {
    // A tool without parameters is often called with no arguments at all.
    let arguments = if arguments.trim().is_empty() { "{}".into() } else { arguments };
    ToolCall { id: crate::token::random(9), name, arguments }
}

/// Servers check the history too, so one garbled call would fail every later request.
pub fn valid_name(ToolCall { name, .. }: &ToolCall) -> &str {
    let is_name = (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_name { name } else { "invalid_name" }
}

/// The arguments of `call`, if they are a JSON object.
pub fn valid_arguments(call: &ToolCall) -> Option<Map<String, Value>> {
    serde_json::from_str(&call.arguments).ok()
}
