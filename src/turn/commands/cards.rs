//! `/approve`, `/deny` and `/pending`.

use super::Invocation;
use crate::chat::{Answer, Body, Phrase, Span};
use crate::gate::{Choice, clock};
use crate::store::{CallState, Result};

pub(super) async fn decide(invocation: &Invocation<'_>, choice: Choice) -> Result<Answer> {
    // A phone capitalises the id, and copying it may bring its backticks along.
    let id = invocation.argument().trim_matches('`').to_lowercase();
    let (gate, place) = (&invocation.gateway.gate, &invocation.command.place);
    let result = gate.press(invocation.config, &id, choice, &invocation.caller, place).await?;
    Ok(Answer::Private(invocation.text(result.phrase())))
}

pub(super) fn list(invocation: &Invocation<'_>) -> Result<Answer> {
    let mut body = Body::default();
    for call in invocation.gateway.store.read(|db| db.calls(CallState::Pending))? {
        let here = |at| invocation.session().same_place(at);
        let Some(card) = call.card.filter(|card| here(card.at) || here(call.place.address)) else {
            continue;
        };
        // Its id would let someone approve a call that they have not seen.
        if !invocation.gateway.store.read(|db| db.post_is_shown(card.post))? {
            continue;
        }
        let values = [&call.tool, &call.requester.sender.caption(), &clock(card.expires_at)];
        let line =
            invocation.config.language.fill(Phrase::PendingLine, &values.map(String::as_str));
        body = body.and(Span::Code(call.id)).and(Span::Text(line + "\n"));
    }
    Ok(Answer::Private(if body.spans.is_empty() {
        invocation.text(Phrase::NothingPending)
    } else {
        body
    }))
}
