//! `/approve`, `/deny` and `/pending`.

use super::Invocation;
use crate::chat::{Answer, Body, Span};
use crate::domain::CallState;
use crate::gate::{Choice, clock};
use crate::i18n::Phrase;
use crate::store::Result;

/// Approves or denies the card whose id is the argument.
pub(super) async fn decide(invocation: &Invocation<'_>, choice: Choice) -> Result<Answer> {
    // A phone capitalises the id, and copying it may bring its backticks along.
    let id = invocation.argument().trim_matches('`').to_lowercase();
    let gate = &invocation.commands.gate;
    let place = &invocation.command.place;
    let result = gate.press(invocation.config, &id, choice, &invocation.caller, place).await?;
    Ok(Answer::Private(invocation.text(result.phrase())))
}

/// Lists the cards that wait here.
pub(super) fn list(invocation: &Invocation<'_>) -> Result<Answer> {
    let mut body = Body::default();
    for call in invocation.commands.store.read(|db| db.calls().in_state(CallState::Pending))? {
        let here = |at| invocation.session().same_place(at);
        let Some(card) = call.card.filter(|card| here(card.at) || here(call.place.address)) else {
            continue;
        };
        // Its id would let someone approve a call that they have not seen.
        if !invocation.commands.store.read(|db| db.outbox().is_shown(card.post))? {
            continue;
        }
        let line = invocation.settings.language.say(Phrase::PendingLine {
            tool: &call.tool,
            who: &call.requester.sender.caption(),
            time: &clock(card.expires_at),
        });
        body = body.and(Span::Code(call.id)).and(Span::Text(line + "\n"));
    }
    Ok(Answer::Private(if body.spans.is_empty() {
        invocation.text(Phrase::NothingPending)
    } else {
        body
    }))
}
