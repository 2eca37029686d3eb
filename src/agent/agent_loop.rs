//! The loop of one turn: ask the model, run what it calls, and ask again until it answers.

use super::answerer::{Answerer, CheckedAnswer};
use super::checks::Checked;
use super::ending::{Ending, flaw_in};
use super::live_post::LivePost;
use super::parts::Agent;
use super::rounds::{RoundEnd, Rounds};
use super::scope::Scope;
use crate::backend::Completion;
use crate::context::{Entry, EntryId, Opaque, ToolCall, is_bare_silence};
use crate::domain::Turn;
use crate::services::{AskError, Services, Slot, is_out_of_tokens};
use crate::store::{Db, Result, Speakers};

impl Agent {
    /// Has the model work on `turn` until it answers or must wait. `close` runs in the transaction
    /// that stores the last reply, so that a crash leaves the turn either answered or still to answer.
    pub async fn run_turn(
        &self,
        services: &Services,
        turn: &Turn,
        slot: Option<&Slot<'_>>,
        close: impl Fn(&Db<'_>, &Ending) -> Result<()>,
    ) -> Result<Ending> {
        let scope = Scope::new(self, services, turn)?;
        let live = LivePost::of(&scope);
        let mut agent_loop = AgentLoop {
            scope: &scope,
            live: live.as_ref(),
            answerer: Answerer::new(&scope),
            rounds: Rounds::new(&scope, live.as_ref(), self),
            opaque: None,
        };
        let ending = agent_loop.talk(slot).await?;
        let AgentLoop { mut answerer, opaque, .. } = agent_loop;
        let work = |db: &Db<'_>| {
            if let Ending::Answered { reply, .. } | Ending::OutOfRounds { reply, .. } = &ending
                && !reply.is_empty()
            {
                let text = reply.as_str().to_owned();
                let entry = Entry::Reply { text, calls: Vec::new(), opaque: opaque.clone() };
                db.entries().append(turn.page(), None, &entry, Speakers::Model)?;
            }
            close(db, &ending)
        };
        answerer.meter.settle(work).await?;
        Ok(ending)
    }
}

struct AgentLoop<'a> {
    scope: &'a Scope<'a>,
    live: Option<&'a LivePost<'a>>,
    answerer: Answerer<'a>,
    rounds: Rounds<'a>,
    /// What the server wants back with the final answer.
    opaque: Option<Opaque>,
}

impl AgentLoop<'_> {
    async fn talk(&mut self, slot: Option<&Slot<'_>>) -> Result<Ending> {
        let config = &self.scope.services.config;
        let request = &self.scope.turn.request;
        let mut rounds = 0;
        loop {
            if self.scope.agent.store.read(|db| is_out_of_tokens(db, config, request))? {
                return Ok(Ending::OutOfTokens);
            }
            // An answer that may turn out to be silence is not shown as it grows.
            let live = self.live.filter(|_| !request.is_optional());
            let CheckedAnswer { reply, completion, .. } = match self.answerer.answer(live).await {
                Ok(answer) => answer,
                Err(AskError::Store(error)) => return Err(error),
                Err(AskError::Model(error)) => {
                    let model = self.answerer.meter.model.name();
                    tracing::error!(model, %error, "the model gave no answer");
                    return Ok(Ending::Failed(error));
                }
            };
            if completion.calls.is_empty() {
                let stays_out = request.is_optional() && is_bare_silence(reply.as_str());
                let reply = if stays_out { Checked::default() } else { reply };
                let flaw = flaw_in(&completion, &reply);
                self.opaque = completion.opaque;
                return Ok(Ending::Answered { reply, flaw });
            }
            if config.at(request.place.address).limits.tool_rounds.is_reached_by(rounds) {
                return Ok(Ending::OutOfRounds { reply, rounds });
            }
            let entry = self.announce(&reply, &completion).await?;
            // An outside agent is told even that its call waits, or it would never end its turn.
            let outside_agent = completion.given_up.as_ref();
            let round = self.rounds.play((entry, &completion.calls), outside_agent, slot).await?;
            if round == RoundEnd::WaitsOnCard && outside_agent.is_none() {
                return Ok(Ending::Waiting);
            }
            rounds += 1;
            if self.rounds.is_stuck() {
                return Ok(Ending::OutOfRounds { reply: Checked::default(), rounds });
            }
            if let Some(slot) = slot {
                slot.regain().await;
            }
        }
    }

    /// Stores the calls before any of them runs, and shows the words that came with them.
    async fn announce(&mut self, reply: &Checked, completion: &Completion) -> Result<EntryId> {
        let masker = self.scope.checks.masker;
        let masked = |call: &ToolCall| ToolCall {
            id: call.id.clone(),
            name: masker.mask(&call.name).into_owned(),
            arguments: masker.mask(&call.arguments).into_owned(),
        };
        let entry = Entry::Reply {
            text: reply.as_str().to_owned(),
            calls: completion.calls.iter().map(masked).collect(),
            opaque: completion.opaque.clone(),
        };
        let turn = self.scope.turn;
        let speaks = self.live.is_some();
        let work = |db: &Db<'_>| {
            if speaks {
                db.turns().finish_live_post(turn, &reply.body())?;
            }
            db.entries().append(turn.page(), None, &entry, Speakers::Model)
        };
        self.answerer.meter.settle(work).await
    }
}
