//! `/stop`.

use super::Invocation;
use crate::chat::Answer;
use crate::i18n::Phrase;

/// Stops the caller's own work. Only if there is none does it reach for other people's.
pub(super) fn stop(invocation: &Invocation<'_>) -> Answer {
    let activities = invocation.commands.activities.in_session(invocation.session()).into_iter();
    let (own, others): (Vec<_>, Vec<_>) =
        activities.partition(|it| it.requester == invocation.caller.id());
    let chosen = match (own.is_empty(), others.is_empty()) {
        (true, true) => return Answer::Private(invocation.text(Phrase::NothingToStop)),
        (true, false) if !invocation.holds_role() => return invocation.needs_role(),
        (true, false) => others,
        (false, _) => own,
    };
    chosen.iter().for_each(|activity| activity.stop.cancel());
    Answer::Public(invocation.text(Phrase::Stopped))
}
