//! A call arrives at the gate, and leaves with a permit, a card or a refusal.

use serde_json::Value;

use super::proposal::stored;
use super::ruling::{bar, rule, settles_alone};
use super::{Arguments, Event, Gate, Permit, Proposal, Refusal, audit, skill, validator};
use crate::chat::text::{first_chars, shorten};
use crate::config::Config;
use crate::domain::{Call, CallState, Origin, Turn};
use crate::policy::{Decision, Member, Need};
use crate::store::Result;

/// How much of a refused call's arguments the audit log keeps.
const REFUSED_CHARS: usize = 16_000;

/// What the gate made of a call.
#[derive(Debug)]
pub enum Verdict {
    Run(Box<Permit>),
    /// It is on a card.
    Wait,
    Refuse(Refusal),
}

impl Gate {
    /// Decides a call, and logs the decision.
    pub async fn submit(
        &self,
        config: &Config,
        turn: &Turn,
        origin: Origin,
        proposal: Proposal,
    ) -> Result<Verdict> {
        let is_within_capacity = turn.request.capacity.allows(proposal.effects);
        let mut call = self.store.read(|db| stored(db, turn, origin, proposal))?;
        let ruling = rule(config, &call);
        call.rules = ruling.rules;
        if !is_within_capacity {
            return self.refuse(config, call, Refusal::NotInThisCapacity);
        }
        if let Some(refusal) = self
            .store
            .read(|db| bar(db, config, call.address(), &call.requester.roles, &call.arguments))?
        {
            return self.refuse(config, call, refusal);
        }
        if !matches!(ruling.decision, Decision::Deny(_)) {
            let unread =
                self.store.read(|db| skill::check_call(db, config, &call, turn.transcript))?;
            if let Some(refusal) = unread {
                return self.refuse(config, call, refusal);
            }
            if let Some(refusal) = validator::check_call(config, &call).await {
                return self.refuse(config, call, refusal);
            }
        }
        match ruling.decision {
            Decision::Deny(denial) => self.refuse(config, call, Refusal::Policy(denial)),
            Decision::Allow => self.allow(config, call, ""),
            Decision::Ask(needs) => match self.grantor(config, &call, &needs).await? {
                Some(grantor) => {
                    call.approvers.push(grantor);
                    self.allow(config, call, "under a grant")
                }
                None => self.ask(config, call, needs).await,
            },
        }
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

    fn allow(&self, config: &Config, call: Call, reason: &str) -> Result<Verdict> {
        // `/pause` may have come while roles were being looked up.
        let claimed = self.store.write_synced(|db| {
            if db.meta().is_paused()? {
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

    /// Whoever granted this very call, if they could still approve it alone.
    async fn grantor(
        &self,
        config: &Config,
        call: &Call,
        needs: &[Need],
    ) -> Result<Option<Member>> {
        for grant in self.store.read(|db| db.grants().current())? {
            let same = (grant.session, grant.requester.id, &grant.tool, &grant.arguments)
                == (call.place.address, call.requester.id(), &call.tool, &call.arguments);
            if same && call.caution.is_none() {
                let grantor =
                    self.directory.refresh(config, &grant.granted_in, &grant.grantor).await;
                let stands =
                    self.store.read(|db| db.grants().current())?.iter().any(|it| it.id == grant.id);
                if stands && settles_alone(config, &grantor, call, needs) {
                    return Ok(Some(grantor));
                }
            }
        }
        Ok(None)
    }
}
