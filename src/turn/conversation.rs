//! The loop of one turn: ask the model, run what it calls, and ask again until it answers.

use std::time::Duration;

use super::asking::{Answer, Asking};
use super::checks::Checked;
use super::draft::Draft;
use super::session::is_out_of_tokens;
use super::tool_calls::Failures;
use super::{Gateway, Setup};
use crate::backend::{Completion, ModelError};
use crate::context::{
    Entry, Opaque, ToolCall, has_unparsed_call, is_bare_silence, without_reasoning,
};
use crate::store::{Db, Result, Turn};

pub(super) struct Conversation<'a> {
    pub gateway: &'a Gateway,
    pub setup: &'a Setup,
    pub turn: &'a Turn,
    /// `None` for a turn that does not speak to people.
    pub draft: Option<Draft<'a>>,
    pub failures: Failures,
    asking: Asking<'a>,
    /// What the server wants back with the final answer.
    opaque: Option<Opaque>,
}

/// What keeps an answer from being the whole of what the model meant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flaw {
    /// It ran into the output limit.
    CutShort,
    /// It holds a call that its server passed on as text, and that did not run.
    UnparsedCall,
}

pub(super) enum Ending {
    Answered {
        reply: Checked,
        flaw: Option<Flaw>,
    },
    /// A call is on a card.
    Waiting,
    OutOfRounds {
        reply: Checked,
        rounds: u32,
    },
    OutOfTokens,
    Failed(ModelError),
}

impl<'a> Conversation<'a> {
    pub fn new(gateway: &'a Gateway, setup: &'a Setup, turn: &'a Turn) -> Result<Self> {
        let asking = Asking::new(gateway, setup, turn.transcript, &turn.request)?;
        let at = turn.request.place.address;
        let edit_interval =
            gateway.directory.platform(at).map_or(Duration::MAX, |it| it.edit_interval(at));
        let draft = Draft { store: &gateway.store, config: &setup.config, turn, edit_interval };
        let draft = turn.request.capacity.speaks().then_some(draft);
        Ok(Self {
            gateway,
            setup,
            turn,
            draft,
            failures: Failures::default(),
            asking,
            opaque: None,
        })
    }

    /// `close` runs in the transaction that stores the last reply, so that a crash leaves the turn
    /// either answered or still to answer.
    pub async fn run(mut self, close: impl Fn(&Db<'_>, &Ending) -> Result<()>) -> Result<Ending> {
        let (ending, page) = (self.talk().await?, self.turn.page());
        let work = |db: &Db<'_>| {
            if let Ending::Answered { reply, .. } | Ending::OutOfRounds { reply, .. } = &ending
                && !reply.is_empty()
            {
                let text = reply.as_str().to_owned();
                db.append(
                    page,
                    None,
                    &Entry::Reply { text, calls: Vec::new(), opaque: self.opaque.clone() },
                    &[],
                )?;
            }
            close(db, &ending)
        };
        self.asking.settle(work).await;
        Ok(ending)
    }

    async fn talk(&mut self) -> Result<Ending> {
        let (config, request) = (&self.setup.config, &self.turn.request);
        let mut rounds = 0;
        loop {
            if self.gateway.store.read(|db| is_out_of_tokens(db, config, request))? {
                return Ok(Ending::OutOfTokens);
            }
            // An answer that may turn out to be silence is not shown as it grows.
            let draft = self.draft.as_ref().filter(|_| !request.is_optional());
            let Answer { reply, completion, .. } = match self.asking.answer(draft).await? {
                Ok(answer) => answer,
                Err(error) => {
                    tracing::error!(model = self.asking.model.name(), %error, "the model gave no answer");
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
            if config.limits.tool_rounds.is_reached_by(rounds) {
                return Ok(Ending::OutOfRounds { reply, rounds });
            }
            self.announce(&reply, &completion).await;
            // An agent is told even that its call waits, or it would never end its turn.
            let agent = completion.given_up.as_ref();
            if self.call_tools(&completion.calls, agent).await? && agent.is_none() {
                return Ok(Ending::Waiting);
            }
            rounds += 1;
            if self.failures.is_stuck() {
                return Ok(Ending::OutOfRounds { reply: Checked::default(), rounds });
            }
        }
    }

    /// Stores the calls before any of them runs, and shows the words that came with them.
    async fn announce(&mut self, reply: &Checked, completion: &Completion) {
        let masker = &self.setup.config.masker;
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
        let (turn, speaks) = (self.turn, self.draft.is_some());
        let work = |db: &Db<'_>| {
            db.append(turn.page(), None, &entry, &[])?;
            if speaks { db.finish_draft(turn, &reply.body()) } else { Ok(()) }
        };
        self.asking.settle(work).await;
    }
}

/// It also tells the operator, who alone can mend the cause.
fn flaw_in(completion: &Completion, reply: &Checked) -> Option<Flaw> {
    let model = &completion.model;
    if completion.cut_short {
        if reply.is_empty() {
            tracing::warn!(
                model,
                "the model used up its output limit before it had answered, probably by thinking; raise `max_tokens`, or lower `reasoning_effort`"
            );
        }
        return Some(Flaw::CutShort);
    }
    has_unparsed_call(&without_reasoning(&completion.text)).then(|| {
        tracing::warn!(model, "the model wrote a tool call that its server passed on as text, so nothing ran; check the server's chat template and tool-call parser");
        Flaw::UnparsedCall
    })
}
