//! Takes the calls of one round to the gate, and stores what became of each.

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use super::live_post::LivePost;
use super::scope::Scope;
use crate::calls::{Outcome, Permission, Submission, WAITING};
use crate::chat::{Body, Untrusted};
use crate::context::{Entry, ToolCall};
use crate::domain::Origin;
use crate::gate::{Arguments, Proposal, Refusal, Verdict};
use crate::json::{MOST_DEPTH, is_too_deep};
use crate::services::Slot;
use crate::store::{Db, Result, Speakers};
use crate::tools::{Subtasks, is_permission};

const CALLS_PER_ROUND: usize = 16;
const ATTEMPTS: usize = 2;
/// How often a model may ignore "try another way" before its turn ends.
const WARNINGS: usize = 3;

/// The calls that have failed in this turn, once for each time.
#[derive(Default)]
struct Failures(Vec<Proposal>);

impl Failures {
    fn count(&self, call: &Proposal) -> usize {
        self.0.iter().filter(|failed| *failed == call).count()
    }

    fn are_too_many(&self, call: &Proposal) -> bool {
        self.count(call) >= ATTEMPTS
    }

    fn is_stuck(&self) -> bool {
        self.0.last().is_some_and(|call| self.count(call) >= ATTEMPTS + WARNINGS)
    }

    fn add(&mut self, call: &Proposal, times: usize) {
        self.0.extend(std::iter::repeat_n(call, times).cloned());
    }
}

/// What became of one call.
enum Fate {
    Ran(Box<Outcome>),
    Waits,
    /// On a card, while the agent that asked stood still.
    Decided(Permission),
    Refused(Refusal),
}

impl Fate {
    /// A call that may have taken effect gets no second attempt.
    fn failures(&self) -> usize {
        match self {
            Self::Ran(outcome) if outcome.is_unknown() => ATTEMPTS,
            Self::Ran(outcome) => outcome.failed().into(),
            Self::Waits | Self::Decided(Permission::Given) => 0,
            Self::Refused(_) | Self::Decided(Permission::Withheld) => 1,
        }
    }
}

/// Whether the model can be asked again at once.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RoundEnd {
    AllSettled,
    WaitsOnCard,
}

/// The rounds of calls in one turn.
pub(super) struct Rounds<'a> {
    scope: &'a Scope<'a>,
    live: Option<&'a LivePost<'a>>,
    subtasks: &'a dyn Subtasks,
    failures: Failures,
}

impl<'a> Rounds<'a> {
    /// Before the first round.
    pub fn new(
        scope: &'a Scope<'a>,
        live: Option<&'a LivePost<'a>>,
        subtasks: &'a dyn Subtasks,
    ) -> Self {
        Self { scope, live, subtasks, failures: Failures::default() }
    }

    /// Whether the model keeps making a call that it was told to give up.
    pub fn is_stuck(&self) -> bool {
        self.failures.is_stuck()
    }

    /// Submits and runs `calls`. `agent` is set if an outside agent made them and waits.
    pub async fn play(
        &mut self,
        calls: &[ToolCall],
        agent: Option<&CancellationToken>,
        slot: Option<&Slot<'_>>,
    ) -> Result<RoundEnd> {
        let tools = self.scope.services.tools.all().await;
        let delegates = |call: &ToolCall| {
            tools.iter().any(|tool| tool.spec().name == call.name && tool.effects().only_delegate())
        };
        let mut end = RoundEnd::AllSettled;
        let mut index = 0;
        // Delegates run side by side. Any other call may depend on the one before it.
        for group in calls.chunk_by(|a, b| delegates(a) && delegates(b)) {
            let fates = join_all(
                (index..).zip(group).map(|(index, call)| self.attempt(call, index, agent)),
            );
            let fates = self.with_status(group, fates);
            // A delegate uses the model, so it keeps the slot.
            let fates = match slot.filter(|_| !group.iter().any(delegates)) {
                Some(slot) => slot.lend_if_slow(fates).await,
                None => fates.await,
            };
            for (call, fate) in group.iter().zip(fates) {
                let (attempt, fate) = fate?;
                if matches!(fate, Fate::Waits) {
                    end = RoundEnd::WaitsOnCard;
                }
                // The same call is right once the skill is loaded.
                if !matches!(fate, Fate::Refused(Refusal::SkillUnread(_))) {
                    self.failures.add(&attempt, fate.failures());
                }
                self.scope.agent.store.write_retrying(|db| self.record(db, call, &fate)).await?;
            }
            index += group.len();
        }
        Ok(end)
    }

    async fn with_status<T>(&self, group: &[ToolCall], work: impl Future<Output = T>) -> T {
        let Some((live, call)) = self.live.zip(group.first().filter(|it| !is_permission(&it.name)))
        else {
            return work.await;
        };
        tokio::select! {
            biased;
            done = work => done,
            never = live.status(&call.name) => match never {},
        }
    }

    async fn attempt(
        &self,
        call: &ToolCall,
        index: usize,
        agent: Option<&CancellationToken>,
    ) -> Result<(Proposal, Fate)> {
        let Scope { services, turn, .. } = self.scope;
        let runner = &self.scope.agent.runner;
        let waiting_agent = agent.filter(|_| is_permission(&call.name));
        let origin = waiting_agent.map_or(Origin::Model, |_| Origin::Agent);
        let submission = self.submission(call, index, origin).await;
        let attempt = submission.proposal.clone();
        let fate = match runner.submit(services, turn, submission).await? {
            Verdict::Run(permit) => {
                Fate::Ran(Box::new(runner.execute(services, *permit, self.subtasks).await))
            }
            Verdict::Wait => match waiting_agent {
                Some(given_up) => {
                    let cards = &self.scope.agent.cards;
                    Fate::Decided(
                        cards.permission(&services.config, turn.id, &attempt, given_up).await?,
                    )
                }
                None => Fate::Waits,
            },
            Verdict::Refuse(refusal) => Fate::Refused(refusal),
        };
        Ok((attempt, fate))
    }

    async fn submission(&self, call: &ToolCall, index: usize, origin: Origin) -> Submission {
        let arguments = parse(&call.arguments);
        let written = Proposal::attempt(&call.name, arguments.clone().unwrap_or_default());
        let proposed = match arguments {
            _ if index >= CALLS_PER_ROUND => {
                Err(Refusal::Invalid(format!("make at most {CALLS_PER_ROUND} calls at once.")))
            }
            Some(arguments) => self.scope.services.tools.propose(&call.name, arguments).await,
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
        Submission { origin, proposal: attempt, refusal }
    }

    fn record(&self, db: &Db<'_>, call: &ToolCall, fate: &Fate) -> Result<()> {
        let config = &self.scope.services.config;
        let (text, voices) = match fate {
            Fate::Ran(outcome) => {
                outcome.record(db, config)?;
                outcome.note_skill(db, config, self.scope.turn.transcript)?;
                (outcome.text.clone(), outcome.voices.as_slice())
            }
            Fate::Waits => (Untrusted::new(WAITING), &[][..]),
            Fate::Decided(Permission::Given) => (Untrusted::new("Approved."), &[][..]),
            Fate::Decided(Permission::Withheld) => (Untrusted::new("Not approved."), &[][..]),
            Fate::Refused(refusal) => {
                let text = format!("[BLOCKED] The call did not run: {}", refusal.reason());
                (Untrusted::new(config.masker.mask(&text)), &[][..])
            }
        };
        self.live
            .map_or(Ok(()), |_| db.turns().finish_live_post(self.scope.turn, &Body::default()))?;
        let entry = Entry::Result { call_id: call.id.clone(), text, failed: fate.failures() > 0 };
        let id =
            db.entries().append(self.scope.turn.page(), None, &entry, Speakers::Named(voices))?;
        let Fate::Ran(outcome) = fate else { return Ok(()) };
        outcome
            .images
            .iter()
            .try_for_each(|image| db.images().add(self.scope.turn.transcript, id, image))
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
