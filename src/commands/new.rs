//! `/new`.

use super::Invocation;
use crate::chat::Answer;
use crate::gate::Gate;
use crate::i18n::Phrase;
use crate::store::Result;

/// Closes the session's transcript, and cancels its cards and grants.
pub(super) fn start_afresh(invocation: &Invocation<'_>) -> Result<Answer> {
    if !invocation.command.place.is_dm() && !invocation.holds_role() {
        return Ok(invocation.needs_role());
    }
    invocation.write(|db| {
        Gate::clear(db, invocation.config, |at| at == invocation.session(), &invocation.caller)?;
        db.transcripts().close(invocation.session())
    })?;
    Ok(Answer::Public(invocation.text(Phrase::NewSession)))
}
