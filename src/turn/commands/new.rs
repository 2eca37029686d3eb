//! `/new`.

use super::Invocation;
use crate::chat::{Answer, Phrase};
use crate::gate::Gate;
use crate::store::Result;

pub(super) fn start_afresh(invocation: &Invocation<'_>) -> Result<Answer> {
    if !invocation.command.place.is_dm() && !invocation.holds_role() {
        return Ok(invocation.needs_role());
    }
    invocation.write(|db| {
        Gate::clear(db, invocation.config, Some(invocation.session()), &invocation.caller)?;
        db.close_transcript(invocation.session())
    })?;
    Ok(Answer::Public(invocation.text(Phrase::NewSession)))
}
