//! `/status`.

use super::Invocation;
use crate::chat::{Answer, Body, clock};
use crate::domain::{CallState, Lane};
use crate::i18n::Phrase;
use crate::store::Result;

/// Says how the gateway is doing.
pub(super) fn describe(invocation: &Invocation<'_>) -> Result<Answer> {
    let commands = invocation.commands;
    let language = invocation.settings.language;
    let here = invocation.settings.community();
    let (overview, paused, spent) = commands.store.read(|db| {
        let mut overview = db.upkeep().overview()?;
        // A community learns nothing of the others.
        if here.is_some() {
            let pending = db.calls().in_state(CallState::Pending)?;
            overview.cards = pending
                .iter()
                .filter(|it| invocation.config.at(it.address()).community() == here)
                .count() as i64;
            overview.turns = db.turns().waiting(&Lane::of_session(invocation.session()))? as _;
        }
        Ok((
            overview,
            super::pause::state(db, here)?,
            db.usage().spent_today(invocation.caller.id())?,
        ))
    })?;
    let allowance =
        invocation.settings.limits.tokens_per_day.get().map_or("∞".into(), |it| it.to_string());
    let status = language.say(Phrase::Status {
        model: invocation.services.model_for(invocation.session()).name(),
        started: &clock(commands.started),
        turns: &overview.turns.to_string(),
        cards: &overview.cards.to_string(),
        tokens: &format!("{spent} / {allowance}"),
    });
    let paused = paused.map(|phrase| format!("\n{}", language.say(phrase)));
    Ok(Answer::Private(Body::text(status + &paused.unwrap_or_default())))
}
