//! A call arrives at the gate, and leaves with a permit, a card or a refusal.

use serde_json::Value;

use super::ask::Question;
use super::proposal::{Inspector, Submission, stored};
use super::rights::Clearance;
use super::ruling::{bar_call, rule};
use super::verdict::Verdict;
use super::{
    Arguments, CurrentConfig, Event, Gate, Permit, Proposal, Refusal, Target, audit, memory,
    reminder, skill, validator,
};
use crate::chat::text::{first_chars, shorten};
use crate::config::Config;
use crate::domain::{Call, CallState, Caution, Origin, Turn};
use crate::policy::{Approvers, Decision, Need};
use crate::store::Result;

/// How much of a refused call's arguments the audit log keeps.
const REFUSED_CHARS: usize = 16_000;

/// What the rules and the gate's own bars say of a call.
enum Judgement {
    Allow,
    Ask(Vec<Need>),
    Refuse(Refusal),
}

impl Judgement {
    /// Whether the platform's rights allow for it. Those of approvers are checked when they press.
    fn check_rights(
        &self,
        config: &Config,
        call: &Call,
        clearance: &Clearance,
    ) -> std::result::Result<(), Refusal> {
        match self {
            Self::Refuse(_) => Ok(()),
            Self::Ask(needs) if needs.iter().any(|it| it.approvers != Approvers::Requester) => {
                clearance.check_bot()
            }
            Self::Allow | Self::Ask(_) => {
                clearance.check_actors(config, call, &[call.requester.id()])
            }
        }
    }
}

impl Gate {
    /// Decides a call by the config and the roles of this moment, and logs the decision.
    pub async fn submit(
        &self,
        current: &dyn CurrentConfig,
        turn: &Turn,
        submission: Submission,
        inspector: &dyn Inspector,
    ) -> Result<Verdict> {
        let Submission { origin, proposal, replayed, round } = submission;
        let is_within_capacity = turn.request.capacity.allows(proposal.effects);
        let target = proposal.target;
        let mut call = self.store.read(|db| stored(db, turn, origin, proposal))?;
        call.replayed = replayed;
        let mut config = self.look_up_people(current, &mut call).await;
        let mut judgement = self.judge(&config, turn, &mut call, target)?;
        if !is_within_capacity {
            return self.refuse(&config, call, Refusal::NotInThisCapacity);
        }
        let mut clearance = Clearance::NotNeeded;
        let has_checks = call.right.is_some() || !validator::of_call(&config, &call).is_empty();
        if has_checks && !matches!(judgement, Judgement::Refuse(_)) {
            match self.run_checks(&config, &mut call, inspector).await {
                Ok(found) => clearance = found,
                Err(refusal) => return self.refuse(&config, call, refusal),
            }
            // The checks take time, in which roles may have changed.
            config = self.look_up_people(current, &mut call).await;
            judgement = self.judge(&config, turn, &mut call, target)?;
        }
        if let Err(refusal) = judgement.check_rights(&config, &call, &clearance) {
            judgement = Judgement::Refuse(refusal);
        }
        match judgement {
            Judgement::Refuse(refusal) => self.refuse(&config, call, refusal),
            Judgement::Allow => self.allow(&config, call),
            Judgement::Ask(needs) => match self.grantor(&config, &call, &needs).await? {
                Some(grantor) => {
                    call.approvers.push(grantor);
                    self.allow(&config, call)
                }
                None => {
                    let question = Question { call, needs, source: turn.transcript, round };
                    self.ask(&config, question, inspector).await
                }
            },
        }
    }

    /// Runs the validators of `call`. For a platform action it also looks up what that names, and
    /// how its requester stands there.
    async fn run_checks(
        &self,
        config: &Config,
        call: &mut Call,
        inspector: &dyn Inspector,
    ) -> std::result::Result<Clearance, Refusal> {
        if let Some(refusal) = validator::check_call(config, call).await {
            return Err(refusal);
        }
        if call.right.is_some() {
            call.details = inspector.inspect(call).await?;
        }
        Ok(self.clearance(call, &[call.requester.id()]).await)
    }

    /// Also records in `call` which rules decided it, and why it needs a card if a note is at stake.
    fn judge(
        &self,
        config: &Config,
        turn: &Turn,
        call: &mut Call,
        target: Option<Target>,
    ) -> Result<Judgement> {
        self.store.read(|db| {
            if let (None, Some(Target::Note(id))) = (call.caution, target) {
                let all_may = memory::voices_barred_from(db, config, call, id)?.is_empty();
                call.caution = (!all_may).then_some(Caution::ChangesMemory);
            }
            if let (None, Some(Target::Reminder(id))) = (call.caution, target) {
                let all_may = reminder::voices_barred_from(db, config, call, id)?.is_empty();
                call.caution = (!all_may).then_some(Caution::CancelsReminder);
            }
            let ruling = rule(config, call);
            call.rules = ruling.rules;
            let judgement = match (bar_call(db, config, call)?, ruling.decision) {
                (Some(refusal), _) => return Ok(Judgement::Refuse(refusal)),
                (_, Decision::Deny(denial)) => {
                    return Ok(Judgement::Refuse(Refusal::Policy(denial)));
                }
                (_, Decision::Allow) => Judgement::Allow,
                (_, Decision::Ask(needs)) => Judgement::Ask(needs),
            };
            let unread = skill::check_call(db, config, call, turn.transcript)?;
            Ok(unread.map_or(judgement, Judgement::Refuse))
        })
    }

    /// Logs a call that never became a `Proposal`.
    pub fn turn_away(
        &self,
        config: &Config,
        turn: &Turn,
        origin: Origin,
        mut attempt: Proposal,
        why: Refusal,
    ) -> Result<Verdict> {
        attempt.tool = first_chars(&config.masker.mask(&attempt.tool), 64).to_owned();
        let call = self.store.read(|db| stored(db, turn, origin, attempt))?;
        self.refuse(config, call, why)
    }

    /// Logs the refusal of a call, without any secret in its arguments.
    pub(super) fn refuse(
        &self,
        config: &Config,
        mut call: Call,
        refusal: Refusal,
    ) -> Result<Verdict> {
        let arguments = Value::from(call.arguments.clone());
        let text = arguments.to_string();
        if config.masker.finds_in(&arguments) || text.len() > REFUSED_CHARS {
            let kept = shorten(&config.masker.mask(&text), REFUSED_CHARS).into_owned();
            call.arguments = Arguments::from_iter([("(masked or cut)".to_owned(), kept.into())]);
        }
        let reason = refusal.reason();
        self.store.write(|db| {
            audit::call(db, &call, Event::Refused, None, &config.masker.mask(&reason))
        })?;
        Ok(Verdict::Refuse(refusal))
    }

    fn allow(&self, config: &Config, call: Call) -> Result<Verdict> {
        let reason = match (call.approvers.is_empty(), &call.replayed) {
            (true, None) => "",
            (true, Some(_)) => "a clean replay made the same call",
            (false, None) => "under a grant",
            (false, Some(_)) => "under a grant, and a clean replay made the same call",
        };
        // `/pause` may have come while roles were being looked up.
        let claimed = self.store.write_synced(|db| {
            if db.meta().is_paused(config.at(call.address()).community())? {
                return Ok(false);
            }
            db.calls().add(&call, CallState::Running)?;
            audit::call(db, &call, Event::Allowed, None, reason).map(|()| true)
        })?;
        if claimed {
            Ok(Verdict::Run(Permit::new(call).into()))
        } else {
            self.refuse(config, call, Refusal::Paused)
        }
    }
}
