//! What the rules say: of every tool for every role, and of one call that the operator describes.

mod explain;
mod matrix;
mod question;

use std::sync::Arc;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use futures_util::FutureExt;
use maud::{Markup, html};

use self::question::Question;
use crate::console::Shared;
use crate::console::layout::{Page, Problem};
use crate::console::names::known_chat;
use crate::services::Services;
use crate::store::{Db, Result};
use crate::tools::Tool;

/// The page of the policy.
pub async fn show(State(console): Shared, Query(question): Query<Question>) -> Page {
    let store = &console.core.store;
    let services = console.core.services.get();
    let config = &services.config;
    // A mistake in the chat is shown beside the form, which keeps what was typed.
    let chat = question.chat().ok().flatten();
    let community = match chat {
        Some(chat) => config.at(chat).community(),
        None => question.community(),
    };
    // The list waits for servers that are starting, and a page must not.
    let tools = services.tools.all().now_or_never();
    let form = explain::form(&question, community, tools.as_deref().unwrap_or_default());
    let answer = match tools {
        Some(_) => explain::answer(&services, store, &question).await,
        None => html! {},
    };
    let pause = store.read(|db| pause(db, community))?;
    let chat_name = chat.map(|chat| store.read(|db| known_chat(db, chat))).transpose()?;
    let servers = servers(&services, tools.as_deref());
    let tables = {
        let config = Arc::clone(config);
        let community = community.map(str::to_owned);
        // With hundreds of tools and roles it is work enough to hold up a chat.
        let draw = move || {
            let policy = config.policy_of(community.as_deref())?;
            Some(matrix::tables(&policy, &config.masker, tools.as_deref(), chat))
        };
        let drawn = tokio::task::spawn_blocking(draw).await;
        drawn.map_err(|error| Problem(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
    };
    let tables = tables.ok_or_else(|| Problem::not_found("community"))?;
    let content = html! {
        h1 {
            "Policy"
            @if let Some(name) = community { " of " (name) }
            @if let Some(name) = chat_name { " in " (name) }
        }
        (pause) (servers)
        @if chat.is_some_and(|chat| config.is_unplaced(chat)) {
            p.banner { "The server of that channel is not known yet, so the top level's rules are shown. Its community may have more." }
        }
        @if config.community_names().next().is_some() {
            form action="/policy" {
                label { "Community" select name="community" {
                    option value="" { "None: DMs and all other chats" }
                    @for name in config.community_names() { option value=(name) selected[Some(name) == community] { (name) } }
                } }
                button { "Show" }
            }
        }
        h2 { "Explain a call " span.quiet { "nothing is run" } }
        (form) (answer) (tables)
    };
    Ok(console.page("Policy", &content))
}

fn pause(db: &Db<'_>, community: Option<&str>) -> Result<Markup> {
    let everywhere = db.meta().is_paused(None)?;
    Ok(html! {
        @if db.meta().is_paused(community)? {
            p.banner.deny {
                "All tools are paused"
                @if let Some(name) = community.filter(|_| !everywhere) { " in " (name) }
                ": whatever the rules say, no call runs until an admin sends /resume."
            }
        }
    })
}

/// What the state of the MCP servers means for the page. `tools` is `None` while one is starting.
fn servers(services: &Services, tools: Option<&[Arc<dyn Tool>]>) -> Markup {
    let silent =
        services.tools.servers().iter().filter(|it| it.fault().is_none() && it.tools().is_empty());
    html! {
        @for fault in services.tools.faults() {
            p.banner.deny {
                "An MCP server is down, so its tools cannot run, and may be missing below: "
                (services.config.masker.mask(&fault))
            }
        }
        @for server in silent { p.banner { "The MCP server " (server.name()) " has listed no tools yet." } }
        @if tools.is_none() {
            p.banner { "Tools are shown and calls explained once the MCP servers have started. Load this page again in a few seconds." }
        }
    }
}
