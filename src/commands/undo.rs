//! `/undo`. It only looks up the call that reverses an action: that goes through the gate like any other.

use super::invocation::{Invocation, typed_id};
use super::side_turn::{enqueue, run_from_afar};
use crate::chat::{Answer, Body, Span, Untrusted};
use crate::config::PlaceSettings;
use crate::domain::Work;
use crate::i18n::Phrase;
use crate::policy::Member;
use crate::store::{Result, Reversible};
use crate::tools::REVERSING_TOOLS;

const LISTED: usize = 10;
/// So many of the whole gateway's newest actions are looked through for the list.
const SEARCHED: u32 = 1000;

/// Reverses the action that the argument names, or lists the newest that can be reversed.
pub(super) fn reverse_or_list(invocation: &Invocation<'_>) -> Result<Answer> {
    let id = typed_id(invocation.argument());
    if id.is_empty() {
        return list(invocation).map(Answer::Private);
    }
    let found = invocation.commands.store.read(|db| db.actions().reversible(&id))?;
    let Some(action) = found.filter(|it| is_in_reach(invocation, it)) else {
        return Ok(Answer::Private(invocation.text(Phrase::NothingToUndo)));
    };
    let here = invocation.session();
    if here.same_place(action.place.address) {
        return enqueue(invocation, Work::Run(Untrusted::new(action.undo)));
    }
    invocation.write(|db| {
        run_from_afar(db, invocation.config, &invocation.caller, &action.place, here, action.undo)
    })?;
    Ok(Answer::Accepted)
}

/// Whether a rule could let `person` reverse anything in a chat.
pub(super) fn may_moderate(settings: PlaceSettings<'_>, person: &Member) -> bool {
    REVERSING_TOOLS
        .iter()
        .any(|tool| settings.rules.could_permit_to(&person.roles, settings.address, tool))
}

/// Whether `action` was taken here, or this is its staff's chat.
fn is_in_reach(invocation: &Invocation<'_>, action: &Reversible) -> bool {
    let (here, there) = (invocation.session(), action.place.address);
    here.same_place(there)
        || (!action.place.is_dm() && invocation.config.at(there).is_staff_chat(here))
}

fn list(invocation: &Invocation<'_>) -> Result<Body> {
    let mut actions =
        invocation.commands.store.read(|db| db.actions().latest_reversible(SEARCHED))?;
    actions.retain(|it| {
        is_in_reach(invocation, it)
            && may_moderate(invocation.config.at(it.place.address), &invocation.caller)
    });
    if actions.is_empty() {
        return Ok(invocation.text(Phrase::NothingToUndo));
    }
    let lines = actions.into_iter().take(LISTED).flat_map(|it| {
        [
            Span::Code(format!("/undo {}", it.id)),
            Span::Text(format!(" {}, ", it.summary)),
            Span::Time(it.at),
            Span::Text("\n".into()),
        ]
    });
    Ok(Body { spans: lines.collect(), ..Body::default() })
}
