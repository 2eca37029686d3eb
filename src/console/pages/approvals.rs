//! The cards that wait, and the grants that stand.

use axum::extract::State;
use maud::html;

use crate::chat::clock;
use crate::console::Shared;
use crate::console::layout::{Page, table};
use crate::domain::CallState;
use crate::gate::literal;

/// The page of approvals.
pub async fn show(State(console): Shared) -> Page {
    let (calls, grants) = console
        .core
        .store
        .read(|db| Ok((db.calls().in_state(CallState::Pending)?, db.grants().current()?)))?;
    let cards = calls.iter().filter_map(|call| Some((call, call.card.as_ref()?))).map(|(call, card)| {
        html! {
            td { (call.id) } td { (call.tool) pre { (literal(&call.arguments)) } }
            td { (call.requester.sender.caption()) } td { (card.at) } td { (clock(card.expires_at)) }
        }
    });
    let grants = grants.iter().map(|it| {
        html! {
            td { (it.id) } td { (it.tool) pre { (literal(&it.arguments)) } }
            td { (it.requester.caption()) } td { (it.session) } td { (clock(it.expires_at)) }
        }
    });
    let headings = ["Id", "Call", "Requester", "Chat", "Expires"];
    let content = html! {
        h1 { "Waiting " span.quiet { "decide them in their chat" } }
        (table(headings, cards))
        h2 { "Allowed for an hour" }
        (table(headings, grants))
    };
    Ok(console.page("Approvals", &content))
}
