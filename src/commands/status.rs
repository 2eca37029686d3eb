//! `/status`.

use super::Invocation;
use crate::chat::{Answer, Body, clock};
use crate::i18n::Phrase;
use crate::store::Result;

/// Says how the gateway is doing.
pub(super) fn describe(invocation: &Invocation<'_>) -> Result<Answer> {
    let commands = invocation.commands;
    let language = invocation.settings.language;
    let (overview, spent) = commands.store.read(|db| {
        Ok((db.upkeep().overview()?, db.usage().spent_today(invocation.caller.id())?))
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
    let paused = overview.paused.then(|| format!("\n{}", language.say(Phrase::Paused)));
    Ok(Answer::Private(Body::text(status + &paused.unwrap_or_default())))
}
