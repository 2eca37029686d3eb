//! `/pause` and `/resume`.

use super::Invocation;
use crate::chat::Answer;
use crate::gate::Gate;
use crate::i18n::Phrase;
use crate::policy::ADMIN;
use crate::store::{Db, Result};

/// Pauses or resumes the tools of the caller's community. The operator's admins reach every tool.
pub(super) async fn set(invocation: &Invocation<'_>, paused: bool) -> Result<Answer> {
    let Invocation { commands, config, settings, caller, command, .. } = invocation;
    let here = settings.community();
    let reaches_all = here.is_none()
        || commands.directory.top_level_roles(config, &command.place, caller).await.has(ADMIN);
    let phrase = invocation.write(|db| {
        if reaches_all {
            Gate::set_paused(db, config, (None, paused), caller, invocation.session())?;
        }
        if here.is_some() && !(reaches_all && paused) {
            Gate::set_paused(db, config, (here, paused), caller, invocation.session())?;
        }
        Ok(state(db, here)?.unwrap_or(Phrase::Resumed))
    })?;
    Ok(Answer::Public(invocation.text(phrase)))
}

/// What to say of the pause that holds in `community`, if one does.
pub(super) fn state(db: &Db<'_>, community: Option<&str>) -> Result<Option<Phrase<'static>>> {
    Ok(match (db.meta().is_paused(None)?, db.meta().is_paused(community)?) {
        (true, _) => Some(Phrase::Paused),
        (false, is_paused) => is_paused.then_some(Phrase::PausedHere),
    })
}
