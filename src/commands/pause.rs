//! `/pause` and `/resume`.

use super::Invocation;
use crate::chat::Answer;
use crate::gate::Gate;
use crate::i18n::Phrase;
use crate::store::Result;

/// Pauses or resumes every tool.
pub(super) fn set(invocation: &Invocation<'_>, paused: bool) -> Result<Answer> {
    invocation.write(|db| {
        Gate::set_paused(db, invocation.config, paused, &invocation.caller, invocation.session())
    })?;
    Ok(Answer::Public(invocation.text(if paused { Phrase::Paused } else { Phrase::Resumed })))
}
