//! Warns the operator when an MCP server describes a tool differently from before.

use std::sync::Arc;

use super::Gateway;
use crate::chat::{Body, Phrase};
use crate::store::{NewPost, Result};
use crate::token::digest;
use crate::tools::{McpServer, Tool};

impl Gateway {
    /// Ends when the server is dropped.
    pub(super) fn watch_tools(self: &Arc<Self>, server: &McpServer) {
        let (gateway, name, mut listings) =
            (self.clone(), server.name().to_owned(), server.listings());
        self.spawn(async move {
            while let Some(tools) = listings.next().await {
                if let Err(error) = gateway.review_tools(&name, &tools) {
                    tracing::error!(%error, server = name, "cannot record a server's tools");
                }
            }
        });
    }

    fn review_tools(&self, server: &str, tools: &[Arc<dyn Tool>]) -> Result<()> {
        let config = &self.setup().config;
        self.store.write(|db| {
            db.note_tools(server, tools.iter().map(|tool| tool.spec().as_ref()))?;
            let mut changed = db.pins()?;
            changed.retain(|pin| {
                !pin.is_accepted() && tools.iter().any(|it| it.spec().name == pin.tool)
            });
            if changed.is_empty() {
                return Ok(());
            }
            let names = changed.iter().map(|pin| pin.tool.as_str()).collect::<Vec<_>>().join(", ");
            let warning = config.language.fill(Phrase::ToolsChanged, &[&names, server]);
            tracing::warn!("{warning}");
            let key =
                format!("tools changed: {}", digest(&[&serde_json::json!(changed).to_string()]));
            match config.approvals.chat {
                Some(chat) if db.is_first_time(&key)? => {
                    db.post(NewPost::notice(chat, None), &Body::text(warning))
                }
                _ => Ok(()),
            }
        })
    }
}
