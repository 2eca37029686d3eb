//! An outside agent's requests for permission, as tools that rules can name: `agent_execute` and so on.
//! The agent does the work itself, so running one only says yes.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::json;

use super::{Output, Tool, ToolContext, ToolError};
use crate::context::ToolSpec;
use crate::domain::{Effect, Effects};
use crate::gate::Permit;

/// The kinds of the Agent Client Protocol.
const KINDS: [&str; 10] = [
    "read",
    "edit",
    "delete",
    "move",
    "search",
    "execute",
    "think",
    "fetch",
    "switch_mode",
    "other",
];
const PREFIX: &str = "agent_";

/// The tool name under which an outside agent's request of this kind meets the gate.
pub fn permission_tool(kind: Option<&str>) -> String {
    format!("{PREFIX}{}", kind.filter(|kind| KINDS.contains(kind)).unwrap_or("other"))
}

/// Whether `tool` is such a name.
pub fn is_permission(tool: &str) -> bool {
    tool.strip_prefix(PREFIX).is_some_and(|kind| KINDS.contains(&kind))
}

/// One tool for each kind of request.
pub fn permission_tools() -> impl Iterator<Item = Arc<dyn Tool>> {
    KINDS.into_iter().map(|kind| -> Arc<dyn Tool> {
        let description = format!("Let the agent do one thing of the kind {kind} by itself.");
        let spec = ToolSpec {
            name: permission_tool(Some(kind)),
            description,
            schema: json!({"type": "object"}).into(),
        };
        Arc::new(Permission(Arc::new(spec)))
    })
}

struct Permission(Arc<ToolSpec>);

#[async_trait]
impl Tool for Permission {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.0
    }

    fn effects(&self) -> Effects {
        Effects::of(&[Effect::Writes])
    }

    async fn run(&self, _: Permit, _: &ToolContext<'_>) -> Result<Output, ToolError> {
        Ok(Output::own("Allowed, once."))
    }
}
