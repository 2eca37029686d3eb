//! Takes the calls of one round to the gate, and stores what became of each.

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use super::live_post::LivePost;
use super::proposals::{as_written, propose_all};
use super::replay::{Replays, Round};
use super::scope::Scope;
use crate::calls::{Outcome, Permission, WAITING};
use crate::chat::{Body, Untrusted};
use crate::context::{Entry, EntryId, ToolCall};
use crate::domain::Origin;
use crate::gate::{Proposal, Refusal, Submission, Verdict, write_cards};
use crate::services::Slot;
use crate::store::{Db, Result, Speakers};
use crate::tools::{Subtasks, is_permission};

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

/// One call on its way to the gate.
struct Attempt<'a> {
    call: &'a ToolCall,
    submission: Submission,
    /// Set if it is already known to be refused.
    refusal: Option<Refusal>,
    /// Set if an outside agent stands still until it is decided.
    waiting_agent: Option<&'a CancellationToken>,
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
    replays: Replays<'a>,
}

impl<'a> Rounds<'a> {
    /// Before the first round.
    pub fn new(
        scope: &'a Scope<'a>,
        live: Option<&'a LivePost<'a>>,
        subtasks: &'a dyn Subtasks,
    ) -> Self {
        Self { scope, live, subtasks, failures: Failures::default(), replays: Replays::new(scope) }
    }

    /// Whether the model keeps making a call that it was told to give up.
    pub fn is_stuck(&self) -> bool {
        self.failures.is_stuck()
    }

    /// Submits and runs `calls`, which the entry `entry` holds. `agent` is set if an outside agent
    /// made them and waits.
    pub async fn play(
        &mut self,
        (entry, calls): (EntryId, &[ToolCall]),
        agent: Option<&CancellationToken>,
        slot: Option<&Slot<'_>>,
    ) -> Result<RoundEnd> {
        let Scope { services, turn, .. } = self.scope;
        self.scope.agent.runner.gate.verify_voices(&services.config, turn).await?;
        let proposals = propose_all(services, calls).await;
        let round = Round { entry, calls, proposals: &proposals };
        let delegates = |index: &usize| matches!(proposals.get(*index), Some(Ok(it)) if it.effects.only_delegate());
        let mut end = RoundEnd::AllSettled;
        // Delegates run side by side. Any other call may depend on the one before it.
        for group in Vec::from_iter(0..calls.len()).chunk_by(|a, b| delegates(a) && delegates(b)) {
            let mut attempts = Vec::new();
            for &index in group {
                attempts.extend(self.attempt(&round, index, agent).await?);
            }
            let is_slow = group.iter().any(delegates);
            if is_slow && end == RoundEnd::WaitsOnCard {
                self.write_cards(entry).await?;
            }
            let written: Vec<_> =
                attempts.iter().map(|it| (it.call, it.submission.proposal.clone())).collect();
            let fates = join_all(attempts.into_iter().map(|it| self.submit(it)));
            let fates = self.with_status(written.first().map(|(call, _)| *call), fates);
            // A delegate uses the model, so it keeps the slot.
            let fates = match slot.filter(|_| !is_slow) {
                Some(slot) => slot.lend_if_slow(fates).await,
                None => fates.await,
            };
            for ((call, proposal), fate) in written.iter().zip(fates) {
                let fate = fate?;
                if matches!(fate, Fate::Waits) {
                    end = RoundEnd::WaitsOnCard;
                }
                // The same call is right once the skill is loaded.
                if !matches!(fate, Fate::Refused(Refusal::SkillUnread(_))) {
                    self.failures.add(proposal, fate.failures());
                }
                self.scope.agent.store.write_retrying(|db| self.record(db, call, &fate)).await?;
            }
        }
        if end == RoundEnd::WaitsOnCard {
            self.write_cards(entry).await?;
        }
        Ok(end)
    }

    /// Writes the cards that the calls of the round in `entry` have gathered on.
    async fn write_cards(&self, entry: EntryId) -> Result<()> {
        let Scope { agent, services, turn, .. } = self.scope;
        let round = entry.to_string();
        agent
            .store
            .write_retrying(|db| write_cards(db, &services.config, turn.id, Some(&round)))
            .await
    }

    async fn with_status<T>(&self, call: Option<&ToolCall>, work: impl Future<Output = T>) -> T {
        let Some((live, call)) = self.live.zip(call.filter(|it| !is_permission(&it.name))) else {
            return work.await;
        };
        tokio::select! {
            biased;
            done = work => done,
            never = live.status(&call.name) => match never {},
        }
    }

    /// Gets the round's call `index` ready for the gate, with a replay if that could spare it a card.
    async fn attempt<'c>(
        &mut self,
        round: &Round<'c>,
        index: usize,
        agent: Option<&'c CancellationToken>,
    ) -> Result<Option<Attempt<'c>>> {
        let Some((call, proposed)) = round.calls.get(index).zip(round.proposals.get(index)) else {
            return Ok(None);
        };
        let waiting_agent = agent.filter(|_| is_permission(&call.name));
        let origin = waiting_agent.map_or(Origin::Model, |_| Origin::Agent);
        let mut submission =
            Submission::alone(origin, proposed.clone().unwrap_or_else(|_| as_written(call)));
        let refusal = match self.failures.are_too_many(&submission.proposal) {
            true => Some(Refusal::KeepsFailing),
            false => proposed.as_ref().err().cloned(),
        };
        // Boxed, since few turns need it and every turn would carry its size.
        if refusal.is_none()
            && let Some((proposal, voices)) = Box::pin(self.replays.vouch_for(round, index)).await?
        {
            submission.proposal = proposal;
            submission.replayed = Some(voices);
        }
        // After a replay that differs some call may be planted, and must not ride on an honest one's press.
        if waiting_agent.is_none() && !self.replays.has_failed {
            submission.round = Some(round.entry.to_string());
        }
        Ok(Some(Attempt { call, submission, refusal, waiting_agent }))
    }

    async fn submit(&self, attempt: Attempt<'_>) -> Result<Fate> {
        let Scope { agent, services, turn, .. } = self.scope;
        let proposal = attempt.submission.proposal.clone();
        let verdict =
            agent.runner.submit(services, turn, attempt.submission, attempt.refusal).await?;
        Ok(match (verdict, attempt.waiting_agent) {
            (Verdict::Run(permit), _) => {
                Fate::Ran(Box::new(agent.runner.execute(services, *permit, self.subtasks).await))
            }
            (Verdict::Wait, Some(given_up)) => Fate::Decided(
                agent.cards.permission(&services.config, turn.id, &proposal, given_up).await?,
            ),
            (Verdict::Wait, None) => Fate::Waits,
            (Verdict::Refuse(refusal), _) => Fate::Refused(refusal),
        })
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
