//! The cards that wait, and the grants that stand.

use axum::extract::State;
use maud::{Markup, html};

use crate::chat::Sender;
use crate::console::Shared;
use crate::console::layout::Page;
use crate::console::names::{known_chat, person};
use crate::console::widgets::{call_link, moment, table};
use crate::domain::CallState;
use crate::gate::literal;
use crate::policy::{Approvers, GrantScope, Need};
use crate::store::{Db, Result};

/// The page of approvals.
pub async fn show(State(console): Shared) -> Page {
    let content = console.core.store.read_apart(|db| {
        Ok(html! {
            h1 { "Waiting " span.quiet { "decide them in their chat" } }
            (cards(db)?)
            h2 { "Allowed for an hour" }
            (grants(db)?)
        })
    });
    Ok(console.page("Approvals", &content.await?))
}

fn cards(db: &Db<'_>) -> Result<Markup> {
    let mut rows = Vec::new();
    for call in db.calls().in_state(CallState::Pending)? {
        let Some(card) = &call.card else { continue };
        rows.push([
            html! { (call.tool) " " small { (call_link(&call.id)) } pre { (literal(&call.arguments)) } },
            named(&call.requester.sender),
            html! {
                (known_chat(db, call.address())?)
                @if !card.at.same_place(call.address()) { p { "The card is in " (known_chat(db, card.at)?) } }
            },
            html! {
                @for need in &card.needs { p { (needed(need)) } }
                @for approver in &call.approvers { p { span.allow { "Approved by " } (named(&approver.sender)) } }
            },
            moment(card.expires_at),
        ]);
    }
    Ok(table(&["Call", "Requester", "Chat", "Needs", "Expires"], rows))
}

fn grants(db: &Db<'_>) -> Result<Markup> {
    let mut rows = Vec::new();
    for grant in db.grants().current()? {
        rows.push([
            html! {
                (grant.tool) " " small { (call_link(&grant.id)) }
                @match grant.scope {
                    GrantScope::Call => { pre { (literal(&grant.arguments)) } }
                    GrantScope::Tool => { p.quiet { "with any arguments that its rule matches" } }
                }
            },
            named(&grant.requester),
            known_chat(db, grant.session)?,
            named(&grant.grantor.sender),
            moment(grant.expires_at),
        ]);
    }
    Ok(table(&["Call", "Requester", "Chat", "Granted by", "Expires"], rows))
}

fn named(sender: &Sender) -> Markup {
    person(sender.id, Some(&sender.name))
}

fn needed(need: &Need) -> String {
    match &need.approvers {
        Approvers::Requester => "the requester".to_owned(),
        Approvers::Roles(roles) => {
            format!("{} of {}", need.quorum, crate::i18n::join_distinct(roles, " or "))
        }
    }
}
