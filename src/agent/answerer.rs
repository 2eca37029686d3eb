//! Gets one checked answer from the model, asking again if it overflows, is refused, misnames itself
//! or cites what no source has.

use parking_lot::Mutex;

use super::checks::{Checked, Slip, cleaned};
use super::compaction::{Compaction, compact};
use super::judge::Judge;
use super::live_post::LivePost;
use super::meter::Meter;
use super::refusals::{Remedy, set_aside_refused};
use super::scope::Scope;
use crate::backend::{Completion, ModelError, Room};
use crate::calls::{Citations, citations_for};
use crate::chat::Untrusted;
use crate::context::compaction::{Space, Window};
use crate::context::{Entry, Prompt};
use crate::identity::Persona;
use crate::services::{AskError, Topic};
use crate::store::Result;

const REGENERATIONS: usize = 2;
/// How often the cause of a refusal is looked for before one answer is given up.
const SEARCHES: usize = 3;
const CITE_AGAIN: &str = "that answer was not shown, since it cites what no source returned. Write it \
    again with only the links and the exact words that your tools gave you, or say that you found \
    none. Do not mention this note. What was wrong:";

/// Gets the answers of one turn.
pub(super) struct Answerer<'a> {
    scope: &'a Scope<'a>,
    pub meter: Meter<'a>,
    /// Set once compaction has failed, which is not waited for twice in one turn.
    compaction: Compaction,
    /// Set once an answer has been sent back for its citations, which is done once in a turn.
    has_sent_back: bool,
}

/// One answer that may be shown.
pub(super) struct CheckedAnswer {
    pub reply: Checked,
    /// The one that `reply` was made from. Its text is unchecked.
    pub completion: Completion,
    /// The attempts that were turned down, in order.
    pub rejected: Vec<String>,
    /// No attempt passed, so `reply` is the last one with the introduction put in.
    pub repaired: bool,
}

impl<'a> Answerer<'a> {
    /// With nothing counted yet.
    pub fn new(scope: &'a Scope<'a>) -> Self {
        let meter = Meter::new(&scope.agent.store, scope.services, scope.turn);
        Self { scope, meter, compaction: Compaction::MayRepeat, has_sent_back: false }
    }

    /// Answers the transcript as it stands. Its sentences are shown in `live` as they come, unless
    /// the turn has used a source: a citation can be judged only when it is whole.
    pub async fn answer(&mut self, live: Option<&LivePost<'_>>) -> Result<CheckedAnswer, AskError> {
        let agent = self.scope.agent;
        let pictures = agent.store.read(|db| db.images().size(self.scope.turn.transcript))?;
        let _memory = agent.pictures.reserve(pictures).await;
        let mut room = self.room();
        let mut prompt = self.prompt(room).await?;
        let citations =
            agent.store.read(|db| citations_for(db, self.scope.turn, &prompt.system))?;
        let live = live.filter(|_| citations.is_none());
        let mut has_shrunk = false;
        let mut searches = 0;
        loop {
            let error = match self.complete(&prompt, live).await {
                Ok(completion) => {
                    let answer = self.guard(&mut prompt, completion, live).await;
                    let Some(citations) = &citations else { return Ok(answer) };
                    // Boxed, since few turns need it and every turn would carry its size.
                    return Ok(Box::pin(self.verify(prompt, answer, citations)).await);
                }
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
                        return Err(error.into());
                    }
                    prompt = shorter;
                }
                ModelError::Refused(_) | ModelError::Rejected(_) if searches < SEARCHES => {
                    searches += 1;
                    // Boxed, since few turns need it and every turn would carry its size.
                    match Box::pin(set_aside_refused(self.scope, &mut self.meter, &prompt, error))
                        .await?
                    {
                        Remedy::SetAside => prompt = self.prompt(room).await?,
                        Remedy::FewerPictures => prompt.leave_out_oldest_images(),
                    }
                }
                error => return Err(error.into()),
            }
        }
    }

    fn room(&self) -> Room {
        self.meter.model.room(self.scope.turn.transcript.into())
    }

    /// Neither a slip nor the correction is stored: one slip in a transcript breeds more.
    async fn guard(
        &mut self,
        prompt: &mut Prompt,
        mut completion: Completion,
        live: Option<&LivePost<'_>>,
    ) -> CheckedAnswer {
        let checks = &self.scope.checks;
        let mut rejected = Vec::new();
        loop {
            let slip = match judged(self.scope, checks.check(&completion.text)).await {
                Ok(reply) => return CheckedAnswer { reply, completion, rejected, repaired: false },
                Err(slip) => slip,
            };
            tracing::info!(model = completion.model, "the model misnamed itself");
            self.meter.count_slip();
            rejected.push(slip.text().to_owned());
            if rejected.len() == 1 {
                prompt.push(Entry::note(checks.persona.correction()).render(false));
            }
            if let Some(another) = self.regenerate(prompt, live, &mut rejected).await {
                completion = another;
                continue;
            }
            return CheckedAnswer {
                reply: checks.repair(slip),
                completion,
                rejected,
                repaired: true,
            };
        }
    }

    /// A small model may recite the correction instead of heeding it, which wastes the try.
    async fn regenerate(
        &mut self,
        prompt: &Prompt,
        live: Option<&LivePost<'_>>,
        rejected: &mut Vec<String>,
    ) -> Option<Completion> {
        while rejected.len() <= REGENERATIONS {
            let another = self.complete(prompt, live).await.ok()?;
            let spoken = cleaned(&another.text);
            if !Persona::recites_correction(&spoken) {
                return Some(another);
            }
            rejected.push(self.scope.checks.masker.mask(&spoken).into_owned());
        }
        None
    }

    /// Holds `answer` to its sources. Neither a faulty draft nor the correction is stored.
    async fn verify(
        &mut self,
        prompt: Prompt,
        mut answer: CheckedAnswer,
        citations: &Citations,
    ) -> CheckedAnswer {
        let findings = citations.findings(answer.reply.as_str());
        if findings.is_empty() {
            return answer;
        }
        tracing::info!(model = answer.completion.model, "the model cited what no source returned");
        // Words that come with calls are only mended, since asking again would lose the calls.
        if answer.completion.calls.is_empty()
            && !std::mem::replace(&mut self.has_sent_back, true)
            && let Some(another) = self.send_back(prompt, &answer.reply, &findings).await
        {
            answer = another;
        }
        let Scope { services, turn, checks, .. } = self.scope;
        let mended =
            citations.mended(answer.reply.as_str(), services.config.at(turn.address()).language);
        if mended != answer.reply.as_str() {
            answer.reply = checks.check(&mended).unwrap_or_else(|slip| checks.repair(slip));
        }
        // It may hold the words as they were written. Only a round of calls cannot do without it.
        answer.completion.opaque.take_if(|_| answer.completion.calls.is_empty());
        answer
    }

    /// Another answer in place of `draft`, unless the model gives none.
    async fn send_back(
        &mut self,
        mut prompt: Prompt,
        draft: &Checked,
        findings: &[String],
    ) -> Option<CheckedAnswer> {
        let draft =
            Entry::Reply { text: draft.as_str().to_owned(), calls: Vec::new(), opaque: None };
        let detail = Some(Untrusted::new(findings.join("\n")));
        prompt.push(draft.render(false));
        prompt.push(Entry::Note { text: CITE_AGAIN.into(), detail }.render(false));
        let completion = self.complete(&prompt, None).await.ok()?;
        let answer = self.guard(&mut prompt, completion, None).await;
        (!answer.reply.is_empty() || !answer.completion.calls.is_empty()).then_some(answer)
    }

    async fn prompt(&mut self, room: Room) -> Result<Prompt> {
        let mut layers = self.scope.layers().await?;
        let [tools, ..] = layers.sizes();
        let space = Space::new(Window(room.window), tools);
        if tools > room.prompt / 4 * 3 {
            self.warn_of_tools(tools, room);
        } else if layers.tokens() >= space.threshold().min(room.prompt)
            && self.compaction == Compaction::MayRepeat
        {
            // Boxed, since few turns need it and every turn would carry its size.
            self.compaction = Box::pin(compact(self.scope, &mut self.meter, space)).await?;
            layers = self.scope.layers().await?;
        }
        layers.fit(room.prompt);
        Ok(Prompt { conversation: Some(self.scope.turn.transcript.into()), ..layers.into_prompt() })
    }

    /// With so little room a summary would be due at every turn, so none is made.
    fn warn_of_tools(&self, tools: usize, room: Room) {
        if self.scope.agent.notices.is_news(Topic::TooManyTools(self.scope.turn.address().chat)) {
            tracing::warn!(
                "the tools take about {tools} of the {} tokens that a prompt may have, so little or none of \
                 the conversation fits; permit fewer tools in this chat, or raise `context_tokens`",
                room.prompt
            );
        }
    }

    async fn complete(
        &mut self,
        prompt: &Prompt,
        live: Option<&LivePost<'_>>,
    ) -> Result<Completion, ModelError> {
        let Some(live) = live.filter(|_| self.meter.model.may_stream()) else {
            return self.meter.complete(prompt, &mut |_| ()).await;
        };
        let growing = Mutex::new(String::new());
        let mut progress = |text: &str| text.clone_into(&mut growing.lock());
        tokio::select! {
            biased;
            completion = self.meter.complete(prompt, &mut progress) => completion,
            never = live.follow(&growing) => match never {},
        }
    }
}

/// The patterns' `verdict`, unless the judge turns down what they passed.
async fn judged(scope: &Scope<'_>, verdict: Result<Checked, Slip>) -> Result<Checked, Slip> {
    let reply = verdict?;
    let objects = match Judge::of(scope, &reply) {
        // Boxed, since few turns need it and every turn would carry its size.
        Some(judge) => Box::pin(judge.objects()).await,
        None => false,
    };
    if objects { Err(Slip::judged(reply)) } else { Ok(reply) }
}
