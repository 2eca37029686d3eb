//! `/approve`, `/deny` and `/pending`.

use super::Order;
use crate::chat::{Answer, Body, Phrase, Span};
use crate::gate::{Choice, clock};
use crate::store::{CallState, Result};

pub(super) async fn decide(order: &Order<'_>, choice: Choice) -> Result<Answer> {
    // A phone capitalises the id, and copying it may bring its backticks along.
    let id = order.argument().trim_matches('`').to_lowercase();
    let (gate, place) = (&order.gateway.gate, &order.command.place);
    let result = gate.press(order.config, &id, choice, &order.caller, place).await?;
    Ok(Answer::Private(order.text(result.phrase())))
}

pub(super) fn list(order: &Order<'_>) -> Result<Answer> {
    let mut body = Body::default();
    for call in order.gateway.store.read(|db| db.calls(CallState::Pending))? {
        let here = |at| order.session().same_place(at);
        let Some(card) = call.card.filter(|card| here(card.at) || here(call.place.address)) else {
            continue;
        };
        // Its id would let someone approve a call that they have not seen.
        if !order.gateway.store.read(|db| db.post_is_shown(card.post))? {
            continue;
        }
        let values = [&call.tool, &call.requester.sender.caption(), &clock(card.expires_at)];
        let line = order.config.language.fill(Phrase::PendingLine, &values.map(String::as_str));
        body = body.and(Span::Code(call.id)).and(Span::Text(line + "\n"));
    }
    Ok(Answer::Private(if body.spans.is_empty() {
        order.text(Phrase::NothingPending)
    } else {
        body
    }))
}
