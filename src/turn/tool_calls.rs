//! Takes the calls of one round to the gate, and stores what became of each.

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use super::conversation::Conversation;
use super::delegate;
use super::outcome::{Outcome, WAITING};
use crate::chat::{Body, Untrusted};
use crate::context::{Entry, ToolCall};
use crate::gate::{Arguments, Proposal, Refusal, Verdict};
use crate::json::{MOST_DEPTH, is_too_deep};
use crate::store::{Db, Origin, Result};
use crate::tools::is_permission;

const CALLS_PER_ROUND: usize = 16;
const ATTEMPTS: usize = 2;
/// How often a model may ignore "try another way" before its turn ends.
const WARNINGS: usize = 3;

/// The calls that have failed in this turn, once for each time.
#[derive(Default)]
pub(super) struct Failures(Vec<Proposal>);

impl Failures {
    fn count(&self, call: &Proposal) -> usize {
        self.0.iter().filter(|failed| *failed == call).count()
    }

    fn are_too_many(&self, call: &Proposal) -> bool {
        self.count(call) >= ATTEMPTS
    }

    pub fn is_stuck(&self) -> bool {
        self.0.last().is_some_and(|call| self.count(call) >= ATTEMPTS + WARNINGS)
    }

    fn add(&mut self, call: &Proposal, times: usize) {
        self.0.extend(std::iter::repeat_n(call, times).cloned());
    }
}

enum Fate {
    Ran(Box<Outcome>),
    Waits,
    /// On a card, while the agent that asked stood still.
    Decided {
        approved: bool,
    },
    Refused(Refusal),
}

impl Fate {
    /// A call that may have taken effect gets no second attempt.
    fn failures(&self) -> usize {
        match self {
            Self::Ran(outcome) if outcome.is_unknown() => ATTEMPTS,
            Self::Ran(outcome) => outcome.failed().into(),
            Self::Waits | Self::Decided { approved: true } => 0,
            Self::Refused(_) | Self::Decided { approved: false } => 1,
        }
    }
}

impl Conversation<'_> {
    /// Returns whether any call now waits on a card.
    pub(super) async fn call_tools(
        &mut self,
        calls: &[ToolCall],
        agent: Option<&CancellationToken>,
    ) -> Result<bool> {
        let (mut waits, mut index) = (false, 0);
        // Delegates run side by side. Any other call may depend on the one before it.
        for group in calls.chunk_by(|a, b| a.name == delegate::NAME && b.name == delegate::NAME) {
            let fates = join_all(
                (index..).zip(group).map(|(index, call)| self.attempt(call, index, agent)),
            );
            let fates = self.with_status(group, fates).await;
            for (call, fate) in group.iter().zip(fates) {
                let (attempt, fate) = fate?;
                waits |= matches!(fate, Fate::Waits);
                // The same call is right once the skill is loaded.
                if !matches!(fate, Fate::Refused(Refusal::SkillUnread(_))) {
                    self.failures.add(&attempt, fate.failures());
                }
                self.gateway.store.keep(|db| self.record(db, call, &fate)).await;
            }
            index += group.len();
        }
        Ok(waits)
    }

    async fn with_status<T>(&self, group: &[ToolCall], work: impl Future<Output = T>) -> T {
        let Some((draft, call)) =
            self.draft.as_ref().zip(group.first().filter(|it| !is_permission(&it.name)))
        else {
            return work.await;
        };
        tokio::select! {
            biased;
            done = work => done,
            never = draft.status(&call.name) => match never {},
        }
    }

    async fn attempt(
        &self,
        call: &ToolCall,
        index: usize,
        agent: Option<&CancellationToken>,
    ) -> Result<(Proposal, Fate)> {
        let held_for = agent.filter(|_| is_permission(&call.name));
        let origin = held_for.map_or(Origin::Model, |_| Origin::Agent);
        let (attempt, verdict) = self.submit(call, index, origin).await?;
        let fate = match verdict {
            Verdict::Run(permit) => Fate::Ran(Box::new(Outcome::of(self.setup, *permit).await)),
            Verdict::Wait => match held_for {
                Some(given_up) => Fate::Decided { approved: self.hold(&attempt, given_up).await? },
                None => Fate::Waits,
            },
            Verdict::Refuse(refusal) => Fate::Refused(refusal),
        };
        Ok((attempt, fate))
    }

    async fn submit(
        &self,
        call: &ToolCall,
        index: usize,
        origin: Origin,
    ) -> Result<(Proposal, Verdict)> {
        let arguments = parse(&call.arguments);
        let written = Proposal::attempt(&call.name, arguments.clone().unwrap_or_default());
        let proposed = match arguments {
            _ if index >= CALLS_PER_ROUND => {
                Err(Refusal::Invalid(format!("make at most {CALLS_PER_ROUND} calls at once.")))
            }
            Some(arguments) => self.setup.tools.propose(&call.name, arguments).await,
            None => Err(Refusal::Invalid(format!(
                "the arguments are not a JSON object of at most {MOST_DEPTH} levels."
            ))),
        };
        let attempt = proposed.clone().unwrap_or(written);
        let refusal = if self.failures.are_too_many(&attempt) {
            Some(Refusal::KeepsFailing)
        } else {
            proposed.err()
        };
        let verdict = self
            .gateway
            .put_to_gate(self.setup, self.turn, origin, attempt.clone(), refusal)
            .await?;
        Ok((attempt, verdict))
    }

    fn record(&self, db: &Db<'_>, call: &ToolCall, fate: &Fate) -> Result<()> {
        let config = &self.setup.config;
        let (text, voices) = match fate {
            Fate::Ran(outcome) => {
                outcome.record(db, config)?;
                outcome.note_skill(db, config, self.turn.transcript)?;
                (outcome.text.clone(), outcome.voices.as_slice())
            }
            Fate::Waits => (Untrusted::new(WAITING), &[][..]),
            Fate::Decided { approved } => {
                (Untrusted::new(if *approved { "Approved." } else { "Not approved." }), &[][..])
            }
            Fate::Refused(refusal) => {
                let text = format!("[BLOCKED] The call did not run: {}", refusal.reason());
                (Untrusted::new(config.masker.mask(&text)), &[][..])
            }
        };
        self.draft.as_ref().map_or(Ok(()), |_| db.finish_draft(self.turn, &Body::default()))?;
        let entry = Entry::Result { call_id: call.id.clone(), text, failed: fate.failures() > 0 };
        let id = db.append(self.turn.page(), None, &entry, voices)?;
        let Fate::Ran(outcome) = fate else { return Ok(()) };
        outcome.images.iter().try_for_each(|image| db.add_image(self.turn.transcript, id, image))
    }
}

/// Models write "no arguments" in several ways.
fn parse(arguments: &str) -> Option<Arguments> {
    match arguments.trim() {
        "" | "null" => Some(Arguments::new()),
        json => {
            serde_json::from_str(json).ok().filter(|it: &Arguments| !it.values().any(is_too_deep))
        }
    }
}
