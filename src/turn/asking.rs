//! Gets one checked answer from the model, asking again if it overflows or misnames itself.

use super::checks::{Checked, cleaned};
use super::draft::Draft;
use super::prompt::scene;
use super::refusals::Search;
use super::{Gateway, Setup};
use crate::backend::{Completion, Model, ModelError, Room, Usage};
use crate::chat::{Address, Body, MessageId, Phrase, UserId};
use crate::context::compaction::Window;
use crate::context::{Entry, Prompt, estimate_tokens};
use crate::identity::{Persona, Scene};
use crate::store::{Capacity, Db, NewPost, Request, Result, Tally, TranscriptId, Work};

const REGENERATIONS: usize = 2;
/// How often the cause of a refusal is looked for before one answer is given up.
const SEARCHES: usize = 3;
/// Slips are recurring once there are this many, in at least one answer of `ONE_IN`.
const RECURRING: u64 = 5;
const ONE_IN: u64 = 50;

pub(super) struct Asking<'a> {
    pub gateway: &'a Gateway,
    pub setup: &'a Setup,
    pub model: &'a Model,
    pub transcript: TranscriptId,
    /// The message that is being answered, if a person wrote one.
    pub message: Option<MessageId>,
    pub scene: Scene,
    pub chat: Address,
    pub requester: UserId,
    capacity: Capacity,
    /// False once a summary has failed, which is not waited for twice in one turn.
    may_compact: bool,
    /// What is not yet in the store.
    tally: Tally,
    /// The tokens of a prompt that the model is working on.
    at_stake: u64,
    /// The model that gave the last answer, which may be a fallback.
    answered_by: String,
}

pub(super) struct Answer {
    pub reply: Checked,
    /// The one that `reply` was made from. Its text is unchecked.
    pub completion: Completion,
    /// The drafts that were turned down, in order.
    pub rejected: Vec<String>,
    /// No draft passed, so `reply` is the last one with the introduction put in.
    pub repaired: bool,
}

impl<'a> Asking<'a> {
    pub fn new(
        gateway: &'a Gateway,
        setup: &'a Setup,
        transcript: TranscriptId,
        request: &Request,
    ) -> Result<Self> {
        let (sender, chat) = (&request.requester.sender, request.place.address);
        let words = request.words();
        let scene = gateway.store.read(|db| scene(db, transcript, &sender.name, words))?;
        Ok(Self {
            gateway,
            setup,
            model: setup.model_for(chat),
            transcript,
            message: request
                .message
                .filter(|_| matches!(request.work, Work::Answer(Entry::Said(_)))),
            chat,
            requester: sender.id,
            scene,
            capacity: request.capacity.clone(),
            may_compact: true,
            tally: Tally::default(),
            at_stake: 0,
            answered_by: setup.model_for(chat).name().to_owned(),
        })
    }

    /// Its sentences are shown in `draft` as they come.
    pub async fn answer(
        &mut self,
        draft: Option<&Draft<'_>>,
    ) -> Result<Result<Answer, ModelError>> {
        let mut room = self.room();
        let mut prompt = self.prompt(room).await?;
        let mut has_shrunk = false;
        let mut searches = 0;
        loop {
            let error = match self.complete(&prompt, draft).await {
                Ok(completion) => return Ok(Ok(self.guard(prompt, completion, draft).await)),
                Err(error) => error,
            };
            match error {
                // The estimate or the configured window was wrong, so take the window to be a smaller one.
                ModelError::Overflow(_) if !has_shrunk => {
                    has_shrunk = true;
                    let smaller = (prompt.tokens() / 4 * 3).min(self.room().prompt);
                    room = Room { window: smaller, prompt: smaller };
                    let shorter = self.prompt(room).await?;
                    // A lone message that nothing could be taken from would only overflow again.
                    if shorter.tokens() >= prompt.tokens() && prompt.messages.len() <= 1 {
                        return Ok(Err(error));
                    }
                    prompt = shorter;
                }
                ModelError::Refused(_) | ModelError::Rejected(_) if searches < SEARCHES => {
                    searches += 1;
                    // Boxed, since few turns need it and every turn would carry its size.
                    match Box::pin(self.set_aside_refused(&prompt, error)).await? {
                        Search::SetAside => prompt = self.prompt(room).await?,
                        Search::TooManyPictures => prompt.leave_out_oldest_images(),
                        Search::Ended(error) => return Ok(Err(error)),
                    }
                }
                error => return Ok(Err(error)),
            }
        }
    }

    fn room(&self) -> Room {
        self.model.room(self.transcript.into())
    }

    /// Neither a slip nor the correction is stored: one slip in a transcript breeds more.
    async fn guard(
        &mut self,
        mut prompt: Prompt,
        mut completion: Completion,
        draft: Option<&Draft<'_>>,
    ) -> Answer {
        let (config, mut rejected) = (&self.setup.config, Vec::new());
        loop {
            let slip = match Checked::new(config, &self.scene, &completion.text) {
                Ok(reply) => return Answer { reply, completion, rejected, repaired: false },
                Err(slip) => slip,
            };
            tracing::info!(model = completion.model, session = %self.chat, "the model misnamed itself");
            self.tally.slips += 1;
            rejected.push(slip.text().to_owned());
            if rejected.len() == 1 {
                prompt.push(Entry::note(config.persona.correction()).render(false));
            }
            if let Some(another) = self.redraft(&prompt, draft, &mut rejected).await {
                completion = another;
                continue;
            }
            let reply = slip.repair(config, &self.scene);
            return Answer { reply, completion, rejected, repaired: true };
        }
    }

    /// A small model may recite the correction instead of heeding it, which wastes the try.
    async fn redraft(
        &mut self,
        prompt: &Prompt,
        draft: Option<&Draft<'_>>,
        rejected: &mut Vec<String>,
    ) -> Option<Completion> {
        let config = &self.setup.config;
        while rejected.len() <= REGENERATIONS {
            let another = self.complete(prompt, draft).await.ok()?;
            let spoken = cleaned(&another.text);
            if !Persona::recites_correction(&spoken) {
                return Some(another);
            }
            rejected.push(config.masker.mask(&spoken).into_owned());
        }
        None
    }

    async fn prompt(&mut self, room: Room) -> Result<Prompt> {
        let window = Window(room.window);
        let budget = room.prompt;
        let (setup, store) = (self.setup, &self.gateway.store);
        let mut layers = setup.layers(store, self.transcript).await?;
        if self.may_compact && layers.tokens() >= window.threshold().min(budget) {
            // Boxed, since few turns need it and every turn would carry its size.
            self.may_compact = Box::pin(self.compact(window)).await?;
            layers = setup.layers(store, self.transcript).await?;
        }
        layers.tools.retain(|tool| !self.capacity.bars(&tool.name));
        layers.fit(budget);
        Ok(Prompt { conversation: Some(self.transcript.into()), ..layers.into_prompt() })
    }

    pub async fn complete(
        &mut self,
        prompt: &Prompt,
        draft: Option<&Draft<'_>>,
    ) -> Result<Completion, ModelError> {
        self.at_stake = prompt.tokens() as u64;
        let completion = match draft.filter(|_| self.model.may_stream()) {
            Some(draft) => draft.stream(self.model, prompt, &self.scene).await,
            None => self.model.complete(prompt, &mut |_| ()).await,
        };
        self.at_stake = 0;
        let completion = completion?;
        self.tally.add(&tally(prompt, &completion));
        self.answered_by.clone_from(&completion.model);
        Ok(completion)
    }

    /// Counts the tokens of a trial, which is paid for but is no answer.
    pub(super) fn count_trial(&mut self, trial: &Prompt, completion: &Completion) {
        self.tally.add(&Tally { answers: 0, ..tally(trial, completion) });
    }

    /// Stores what came of the answers so far, in one transaction with their cost.
    pub async fn settle(&mut self, work: impl Fn(&Db<'_>) -> Result<()>) {
        self.gateway.store.keep(|db| self.charge(db).and_then(|()| work(db))).await;
        self.tally = Tally::default();
    }

    fn charge(&self, db: &Db<'_>) -> Result<()> {
        db.charge(self.requester, &self.answered_by, &self.tally)?;
        if self.tally.slips > 0 { self.warn_if_recurring(db, &self.answered_by) } else { Ok(()) }
    }

    fn warn_if_recurring(&self, db: &Db<'_>, model: &str) -> Result<()> {
        let Tally { answers, slips, .. } = db.recent_usage(model)?;
        let recurring = slips >= RECURRING && slips.saturating_mul(ONE_IN) >= answers;
        if !recurring || !db.is_first_time(&format!("slips recur: {model}"))? {
            return Ok(());
        }
        let config = &self.setup.config;
        let values = [model, &slips.to_string(), &answers.to_string()];
        let warning = config.language.fill(Phrase::SlipsRecur, &values);
        tracing::warn!("{warning}");
        let told = config.approvals.chat.map(|chat| NewPost::notice(chat, None));
        told.map_or(Ok(()), |head| db.post(head, &Body::text(warning)))
    }
}

impl Drop for Asking<'_> {
    /// A turn that is stopped is paid for too, or `/stop` would be a way round `tokens_per_day`.
    fn drop(&mut self) {
        self.model.end_turn(self.transcript.into());
        self.tally.input = self.tally.input.saturating_add(self.at_stake);
        if self.tally.input > 0
            && let Err(error) = self.gateway.store.write(|db| self.charge(db))
        {
            tracing::warn!(%error, "cannot count a turn's tokens");
        }
    }
}

/// Estimated, if the server did not say.
pub(super) fn tally(prompt: &Prompt, completion: &Completion) -> Tally {
    let (input, cached, output) = match completion.usage {
        Some(usage) => (usage.input, usage.cached, usage.output),
        None => (prompt.tokens() as u64, 0, estimate_tokens(&completion.text) as u64),
    };
    let mut tally = Tally { answers: 1, input, cached, output, slips: 0 };
    if let Some(Usage { input, cached, output }) = completion.discarded {
        tally.add(&Tally { input, cached, output, ..Tally::default() });
    }
    tally
}
