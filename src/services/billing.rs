//! Counts what a model is used for against whoever asked.

use crate::backend::{Completion, Model, ModelError, Usage};
use crate::chat::UserId;
use crate::config::Config;
use crate::context::{Prompt, estimate_tokens, without_reasoning};
use crate::domain::Request;
use crate::store::{Db, Result, Store, StoreError, Tally};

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

/// Asks `model` one question in a context of its own, at `payer`'s cost. `None` if it gave no
/// answer, of which the log has the cause.
pub async fn consult(
    store: &Store,
    model: &Model,
    payer: UserId,
    prompt: &Prompt,
) -> Result<Option<String>> {
    let completion = match model.complete(prompt, &mut |_| ()).await {
        Ok(completion) => completion,
        Err(error) => {
            tracing::error!(model = model.name(), %error, "the model gave no answer");
            return Ok(None);
        }
    };
    store
        .write(|db| db.usage().charge(payer, &completion.model, &tally_of(prompt, &completion)))?;
    Ok(Some(without_reasoning(&completion.text).trim().to_owned()))
}

/// Whether the requester has used up `tokens_per_day`.
pub fn is_out_of_tokens(db: &Db<'_>, config: &Config, request: &Request) -> Result<bool> {
    let limit = config.at(request.place.address).limits.tokens_per_day;
    Ok(limit.get().is_some()
        && limit.is_reached_by(db.usage().spent_today(request.requester.id())?))
}
