//! `/status`.

use super::Invocation;
use crate::chat::{Answer, Body, Phrase};
use crate::gate::clock;
use crate::store::Result;

pub(super) fn describe(invocation: &Invocation<'_>) -> Result<Answer> {
    let (gateway, language) = (invocation.gateway, invocation.config.language);
    let (overview, spent) =
        gateway.store.read(|db| Ok((db.overview()?, db.spent_today(invocation.caller.id())?)))?;
    let allowance =
        invocation.config.limits.tokens_per_day.get().map_or("∞".into(), |it| it.to_string());
    let values = [
        invocation.setup.model_for(invocation.session()).name(),
        &clock(gateway.started),
        &overview.turns.to_string(),
        &overview.cards.to_string(),
        &format!("{spent} / {allowance}"),
    ];
    let paused = overview.paused.then(|| format!("\n{}", language.say(Phrase::Paused)));
    Ok(Answer::Private(Body::text(
        language.fill(Phrase::Status, &values) + &paused.unwrap_or_default(),
    )))
}
