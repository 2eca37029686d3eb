//! `/stop`.

use super::Invocation;
use crate::chat::Answer;
use crate::domain::Fate;
use crate::i18n::Phrase;
use crate::store::Result;

/// Stops the caller's own work. Only if there is none does it reach for other people's.
pub(super) fn stop(invocation: &Invocation<'_>) -> Result<Answer> {
    let dropped = drop_put_off_turns(invocation)?;
    let activities = invocation.commands.activities.in_session(invocation.session()).into_iter();
    let (own, others): (Vec<_>, Vec<_>) =
        activities.partition(|it| it.requester == invocation.caller.id());
    let chosen = match (own.is_empty() && dropped == 0, others.is_empty()) {
        (true, true) => return Ok(Answer::Private(invocation.text(Phrase::NothingToStop))),
        (true, false) if !invocation.holds_role() => return Ok(invocation.needs_role()),
        (true, false) => others,
        (false, _) => own,
    };
    chosen.iter().for_each(|activity| activity.stop.cancel());
    Ok(Answer::Public(invocation.text(Phrase::Stopped)))
}

/// Ends the caller's turns here that wait for a model which is down, and counts them.
fn drop_put_off_turns(invocation: &Invocation<'_>) -> Result<usize> {
    let mut turns = invocation.commands.store.read(|db| db.turns().of(invocation.caller.id()))?;
    turns.retain(|it| {
        it.address() == invocation.session() && it.request.failures > 0 && !it.started
    });
    if !turns.is_empty() {
        invocation
            .write(|db| turns.iter().try_for_each(|turn| db.turns().end_as(turn, Fate::Stopped)))?;
    }
    Ok(turns.len())
}
