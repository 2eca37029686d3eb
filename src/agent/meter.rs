//! Asks one model on one person's behalf, and counts what that costs.

use crate::backend::{Completion, Model, ModelError, Progress};
use crate::chat::{Body, UserId};
use crate::config::{Config, PlaceSettings};
use crate::context::Prompt;
use crate::domain::{NewPost, TranscriptId, Turn};
use crate::i18n::Phrase;
use crate::services::{Services, charge, tally_of};
use crate::store::{Db, Result, Store, Tally};

/// Slips are recurring once there are this many, in at least one answer of `ONE_IN`.
const RECURRING: u64 = 5;
const ONE_IN: u64 = 50;

/// A turn's way to its model. What it has counted is stored by `settle`, or else when it is dropped.
pub struct Meter<'a> {
    store: &'a Store,
    config: &'a Config,
    settings: PlaceSettings<'a>,
    pub model: &'a Model,
    transcript: TranscriptId,
    payer: UserId,
    /// What is not yet in the store.
    tally: Tally,
    /// What is not yet in the store either, and is not the payer's to pay.
    unbilled: Tally,
    /// Whether a failure is final, as in a turn that was put off before and must not hold up its chat.
    asks_once: bool,
    /// The tokens of a prompt that the model is working on.
    at_stake: u64,
    /// The model that gave the last answer, which may be a fallback.
    answered_by: String,
}

impl<'a> Meter<'a> {
    /// For the model and the requester of `turn`.
    pub fn new(store: &'a Store, services: &'a Services, turn: &Turn) -> Self {
        let model = services.model_for(turn.address());
        Self {
            store,
            config: &services.config,
            settings: services.config.at(turn.address()),
            model,
            transcript: turn.transcript,
            payer: turn.request.requester.id(),
            tally: Tally::default(),
            unbilled: Tally::default(),
            asks_once: turn.request.failures > 0,
            at_stake: 0,
            answered_by: model.name().to_owned(),
        }
    }

    /// The same meter for a question that nobody should wait out a model's failure for.
    #[must_use]
    pub fn without_retries(mut self) -> Self {
        self.asks_once = true;
        self
    }

    /// Gets one unchecked answer. `progress` is told its text as it grows.
    pub async fn complete(
        &mut self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError> {
        self.at_stake = prompt.tokens() as u64;
        let completion = match self.asks_once {
            true => self.model.complete_once(prompt, progress).await,
            false => self.model.complete(prompt, progress).await,
        };
        self.at_stake = 0;
        let completion = completion?;
        self.tally.add(&tally_of(prompt, &completion));
        self.answered_by.clone_from(&completion.model);
        Ok(completion)
    }

    /// As `complete`, for a summary of which `share_of_others` is other people's words. That share
    /// counts against nobody's day, or whoever asked next would pay for a whole channel's talk.
    pub async fn summarise(
        &mut self,
        prompt: &Prompt,
        share_of_others: f64,
    ) -> Result<Completion, ModelError> {
        let completion = self.complete(prompt, &mut |_| ()).await?;
        let cost = tally_of(prompt, &completion);
        let share = |tokens: u64| (tokens as f64 * share_of_others) as u64;
        let others =
            Tally { input: share(cost.input), output: share(cost.output), ..Tally::default() };
        self.tally.input = self.tally.input.saturating_sub(others.input);
        self.tally.output = self.tally.output.saturating_sub(others.output);
        self.unbilled.add(&others);
        Ok(completion)
    }

    /// Counts the tokens of a trial, which is paid for but is no answer.
    pub fn count_trial(&mut self, trial: &Prompt, completion: &Completion) {
        self.tally.add(&Tally { answers: 0, ..tally_of(trial, completion) });
    }

    /// Counts an answer in which the model misnamed itself.
    pub fn count_slip(&mut self) {
        self.tally.slips += 1;
    }

    /// Stores what came of the answers so far, in one transaction with their cost.
    pub async fn settle<T>(&mut self, work: impl Fn(&Db<'_>) -> Result<T>) -> Result<T> {
        let done = self.store.write_retrying(|db| self.charge(db).and_then(|()| work(db))).await?;
        self.tally = Tally::default();
        self.unbilled = Tally::default();
        Ok(done)
    }

    fn charge(&self, db: &Db<'_>) -> Result<()> {
        db.usage().charge(self.payer, &self.answered_by, &self.tally)?;
        let mut whole = self.tally;
        whole.add(&self.unbilled);
        charge(db, self.config, (self.payer, self.settings.address), &self.answered_by, &whole)?;
        if self.unbilled.input > 0 {
            db.usage().add(&self.answered_by, &self.unbilled)?;
        }
        if self.tally.slips > 0 { self.warn_if_recurring(db, &self.answered_by) } else { Ok(()) }
    }

    fn warn_if_recurring(&self, db: &Db<'_>, model: &str) -> Result<()> {
        let Tally { answers, slips, .. } = db.usage().recent(model)?;
        let recurring = slips >= RECURRING && slips.saturating_mul(ONE_IN) >= answers;
        if !recurring || !db.meta().is_first_time(&format!("slips recur: {model}"))? {
            return Ok(());
        }
        let warning = self.settings.language.say(Phrase::SlipsRecur {
            model,
            slips: &slips.to_string(),
            answers: &answers.to_string(),
        });
        tracing::warn!("{warning}");
        let told = self.settings.approvals.chat.map(|chat| NewPost::notice(chat, None));
        told.map_or(Ok(()), |head| db.outbox().post(head, &Body::text(warning)))
    }
}

impl Drop for Meter<'_> {
    /// A turn that is stopped is paid for too, or `/stop` would be a way round `tokens_per_day`.
    fn drop(&mut self) {
        self.model.end_turn(self.transcript.into());
        self.tally.input = self.tally.input.saturating_add(self.at_stake);
        if self.tally.input.max(self.unbilled.input) > 0
            && let Err(error) = self.store.write(|db| self.charge(db))
        {
            tracing::warn!(%error, "cannot count a turn's tokens");
        }
    }
}
