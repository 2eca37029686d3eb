//! `/approve`, `/deny` and `/pending`.

use super::invocation::{Invocation, typed_id};
use crate::chat::text::shorten;
use crate::chat::{Answer, Body, Sealed, Untrusted};
use crate::domain::CallState;
use crate::gate::{Choice, Vote};
use crate::i18n::Phrase;
use crate::store::Result;

const REASON_CHARS: usize = 300;
/// Each is a message of its own.
const MOST_COPIES: usize = 20;

/// Approves or denies the card whose id is the argument's first word. The rest is the reason for a denial.
pub(super) async fn decide(invocation: &Invocation<'_>, choice: Choice) -> Result<Answer> {
    let mut words = invocation.argument().split_whitespace();
    let id = typed_id(words.next().unwrap_or_default());
    let reason = words.collect::<Vec<_>>().join(" ");
    let vote = Vote {
        id: &id,
        choice,
        reason: (!reason.is_empty()).then(|| {
            Untrusted::new(shorten(&invocation.config.masker.mask(&reason), REASON_CHARS))
        }),
        presser: &invocation.caller,
        place: &invocation.command.place,
    };
    let result = invocation.commands.gate.press(invocation.config, vote).await?;
    Ok(Answer::Private(invocation.text(result.phrase())))
}

/// Lists the cards that wait here, or in the staff's chat shows every card that the caller may decide.
pub(super) async fn list(invocation: &Invocation<'_>) -> Result<Answer> {
    let at = invocation.session();
    if !invocation.config.is_any_staff_chat(at) {
        return list_those_here(invocation);
    }
    let config = invocation.config;
    let mut cards = invocation
        .commands
        .gate
        .cards_for(config, &invocation.caller, &invocation.command.place)
        .await?;
    if cards.is_empty() {
        return list_those_here(invocation);
    }
    let count = &cards.len().saturating_sub(MOST_COPIES).to_string();
    let more = (cards.len() > MOST_COPIES).then(|| invocation.text(Phrase::PendingMore { count }));
    cards.truncate(MOST_COPIES);
    if invocation.command.message.is_none() {
        let texts = cards.iter().filter_map(|card| card.text(config, at));
        return Ok(Answer::Cards(texts.chain(more.map(Sealed::new)).collect()));
    }
    invocation.write(|db| cards.iter().try_for_each(|card| card.post_copy(db, config, at)))?;
    Ok(more.map_or(Answer::Accepted, Answer::Private))
}

fn list_those_here(invocation: &Invocation<'_>) -> Result<Answer> {
    let store = &invocation.commands.store;
    let is_here = |at| invocation.session().same_place(at);
    let mut body = Body::default();
    for call in store.read(|db| db.calls().in_state(CallState::Pending))? {
        let Some(card) = call.card.filter(|card| is_here(card.at) || is_here(call.place.address))
        else {
            continue;
        };
        // Its id would let someone approve a call that they have not seen.
        if store.read(|db| db.outbox().is_shown(card.post))? {
            let line =
                Phrase::PendingLine { tool: &call.tool, who: &call.requester.sender.caption() };
            body.spans.extend(invocation.line_until(call.id, line, card.expires_at));
        }
    }
    Ok(Answer::Private(if body.spans.is_empty() {
        invocation.text(Phrase::NothingPending)
    } else {
        body
    }))
}
