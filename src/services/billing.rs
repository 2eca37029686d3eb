//! Counts what a model is used for against whoever asked.

use super::{Budget, Topic};
use crate::backend::{Completion, Model, ModelError, Usage};
use crate::chat::{Address, UserId};
use crate::config::Config;
use crate::context::{Prompt, estimate_tokens, without_reasoning};
use crate::domain::Request;
use crate::i18n::Phrase;
use crate::store::{Db, Expense, Result, Store, StoreError, Tally};

/// Why a question to a model got no answer.
#[derive(Debug, thiserror::Error)]
pub enum AskError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// What one answer used. It is estimated if the server did not say.
pub fn tally_of(prompt: &Prompt, completion: &Completion) -> Tally {
    let tokens =
        |Usage { input, cached, output }| Tally { input, cached, output, ..Tally::default() };
    let estimate = || Usage {
        input: prompt.tokens() as u64,
        cached: 0,
        output: estimate_tokens(&completion.text) as u64,
    };
    let mut tally = Tally { answers: 1, ..tokens(completion.usage.unwrap_or_else(estimate)) };
    tally.add(&tokens(completion.discarded.unwrap_or_default()));
    tally
}

/// Asks `model` one question in a context of its own, at the cost of `request`. `None` if it gave no
/// answer, of which the log has the cause.
pub async fn consult(
    store: &Store,
    config: &Config,
    model: &Model,
    request: &Request,
    prompt: &Prompt,
) -> Result<Option<String>> {
    let completion = match model.complete(prompt, &mut |_| ()).await {
        Ok(completion) => completion,
        Err(error) => {
            tracing::error!(model = model.name(), %error, "the model gave no answer");
            return Ok(None);
        }
    };
    let (payer, tally) = (request.requester.id(), tally_of(prompt, &completion));
    store.write(|db| {
        db.usage().charge(payer, &completion.model, &tally)?;
        charge(db, config, (payer, request.place.address), &completion.model, &tally)
    })?;
    Ok(Some(without_reasoning(&completion.text).trim().to_owned()))
}

/// Counts what `tally` has cost against the budgets of the place where `person` asked for it.
pub fn charge(
    db: &Db<'_>,
    config: &Config,
    (person, at): (UserId, Address),
    model: &str,
    tally: &Tally,
) -> Result<()> {
    let tokens = tally.input.saturating_add(tally.output);
    if tokens == 0 {
        return Ok(());
    }
    let settings = config.at(at);
    let cost =
        settings.price_of(model).map(|price| price.of(tally.input, tally.cached, tally.output));
    db.costs().add(&Expense {
        community: settings.community(),
        at,
        person,
        model,
        tokens,
        cost,
    })?;
    cost.map_or(Ok(()), |cost| {
        Budget::all_at(config, at).try_for_each(|budget| budget.report(db, cost))
    })
}

/// Whether the requester has used up `tokens_per_day`, or their chat its `cost_per_day`.
pub fn is_out_of_tokens(db: &Db<'_>, config: &Config, request: &Request) -> Result<bool> {
    let limit = config.at(request.place.address).limits.tokens_per_day;
    let is_over = limit.get().is_some()
        && limit.is_reached_by(db.usage().spent_today(request.requester.id())?);
    Ok(is_over || is_budget_spent(db, config, request.place.address)?)
}

/// What a requester who is out of tokens is told, and the topic under which that is said only once.
pub fn why_out_of_tokens(
    db: &Db<'_>,
    config: &Config,
    request: &Request,
) -> Result<(Topic, Phrase<'static>)> {
    Ok(match is_budget_spent(db, config, request.place.address)? {
        true => (Topic::OutOfBudget(request.place.address), Phrase::OutOfBudget),
        false => (Topic::OutOfTokens(request.requester.id()), Phrase::OutOfTokens),
    })
}

fn is_budget_spent(db: &Db<'_>, config: &Config, at: Address) -> Result<bool> {
    Budget::all_at(config, at)
        .try_fold(false, |is_spent, budget| Ok(is_spent || budget.is_spent(db)?))
}
