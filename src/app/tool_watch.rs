//! Warns the operator when an MCP server describes a tool differently from before.

use std::sync::Arc;

use crate::chat::Body;
use crate::config::Config;
use crate::domain::NewPost;
use crate::i18n::Phrase;
use crate::services::CurrentServices;
use crate::store::{Db, Result, Store};
use crate::token::digest;
use crate::tools::{McpServer, Tool};

/// Records each list of tools that `server` gives. It ends when the server is dropped.
pub(super) fn watch_tools(
    store: Arc<Store>,
    services: Arc<CurrentServices>,
    server: &McpServer,
) -> impl Future<Output = ()> + use<> {
    let name = server.name().to_owned();
    let mut listings = server.listings();
    async move {
        while let Some(tools) = listings.next().await {
            if let Err(error) =
                store.write(|db| review_tools(db, &services.get().config, &name, &tools))
            {
                tracing::error!(%error, server = name, "cannot record a server's tools");
            }
        }
    }
}

fn review_tools(db: &Db<'_>, config: &Config, server: &str, tools: &[Arc<dyn Tool>]) -> Result<()> {
    db.pins().note(server, tools.iter().map(|tool| tool.spec().as_ref()))?;
    let mut changed = db.pins().all()?;
    changed.retain(|pin| !pin.is_accepted() && tools.iter().any(|it| it.spec().name == pin.tool));
    if changed.is_empty() {
        return Ok(());
    }
    let names = changed.iter().map(|pin| pin.tool.as_str()).collect::<Vec<_>>().join(", ");
    let warning = config.language.say(Phrase::ToolsChanged { tools: &names, server });
    tracing::warn!("{warning}");
    let key = format!("tools changed: {}", digest(&[&serde_json::json!(changed).to_string()]));
    match config.approvals.chat {
        Some(chat) if db.meta().is_first_time(&key)? => {
            db.outbox().post(NewPost::notice(chat, None), &Body::text(warning))
        }
        _ => Ok(()),
    }
}
