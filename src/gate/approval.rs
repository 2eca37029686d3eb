//! A press on a card, and the permit that may follow it. `/approve` and `/deny` come here too.

use std::time::Duration;

use jiff::Timestamp;

use super::ruling::{bar_call, rule, settles_alone};
use super::{
    Choice, CurrentConfig, Event, Gate, Permit, Proposal, Refusal, Withdrawal, audit, card,
    validator, withdraw,
};
use crate::chat::Place;
use crate::config::Config;
use crate::domain::{Call, CallState, Card, Grant};
use crate::i18n::Phrase;
use crate::policy::{Decision, Denial, Member, Need};
use crate::store::{Db, Result};

const GRANT: Duration = Duration::from_secs(3600);

/// What came of a press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PressResult {
    Approved,
    Counted,
    Denied,
    NotYours,
    NotGrantable,
    Unverified,
    Stale,
}

impl PressResult {
    /// What the presser is told.
    pub fn phrase(self) -> Phrase<'static> {
        match self {
            Self::Approved => Phrase::PressApproved,
            Self::Counted => Phrase::PressCounted,
            Self::Denied => Phrase::PressDenied,
            Self::NotYours => Phrase::PressNotYours,
            Self::NotGrantable => Phrase::PressNoGrant,
            Self::Unverified => Phrase::PressUnverified,
            Self::Stale => Phrase::PressStale,
        }
    }
}

/// One press on one pending call.
struct Ballot<'a> {
    config: &'a Config,
    presser: &'a Member,
    place: &'a Place,
    call: Call,
    card: Card,
}

impl Gate {
    /// `presser` has the roles that they hold in `place` at this moment.
    pub async fn press(
        &self,
        config: &Config,
        id: &str,
        choice: Choice,
        presser: &Member,
        place: &Place,
    ) -> Result<PressResult> {
        let Some(before) = self.store.read(|db| pending_in(db, id, place))? else {
            return Ok(PressResult::Stale);
        };
        if config.at(place.address).is_off() || config.at(before.address()).is_off() {
            return Ok(PressResult::Stale);
        }
        // Everyone that the decision rests on is looked up again, not only the presser.
        let requester = self.requester_now(config, &before).await;
        let mut earlier = Vec::new();
        for approver in &before.approvers {
            earlier.push(self.directory.refresh(config, place, approver).await);
        }
        let unsure =
            [presser, &requester].into_iter().chain(&earlier).any(|it| it.roles.is_unverified());
        if unsure && choice != Choice::Deny {
            return Ok(PressResult::Unverified);
        }
        self.store.write(|db| {
            let Some(mut call) = pending_in(db, id, place)? else { return Ok(PressResult::Stale) };
            let Some(card) = call.card.clone() else { return Ok(PressResult::Stale) };
            if card.expires_at <= Timestamp::now() {
                return withdraw(db, config, &call, &Withdrawal::Expired)
                    .map(|()| PressResult::Stale);
            }
            if !unsure {
                call.requester = requester;
                for approver in &mut call.approvers {
                    if let Some(now) = earlier.iter().find(|it| it.id() == approver.id()) {
                        approver.clone_from(now);
                    }
                }
            }
            Ballot { config, presser, place, call, card }.cast(db, choice)
        })
    }

    /// Judges an approved call once more, and claims it. `proposal` is what its tool makes of the
    /// stored arguments today. There is no permit if the call was claimed before, or may no longer run.
    pub async fn redeem(
        &self,
        current: &dyn CurrentConfig,
        mut call: Call,
        proposal: Option<&Proposal>,
    ) -> Result<Option<Permit>> {
        let blocked = validator::check_call(&current.config(), &call).await;
        let config = &self.look_up_people(current, &mut call).await;
        let is_unchanged = proposal.is_some_and(|it| {
            (&it.tool, &it.arguments, &it.tool_digest())
                == (&call.tool, &call.arguments, &call.tool_digest)
        });
        let claimed = self.store.write_synced(|db| {
            let refusal = match rule(config, &call).decision {
                Decision::Deny(denial) => Some(Refusal::Policy(denial)),
                _ if !is_unchanged => Some(Refusal::ToolChanged),
                Decision::Allow => bar_call(db, config, &call)?.or(blocked),
                Decision::Ask(needs) => {
                    bar_call(db, config, &call)?.or(blocked).or(lapse(config, &call, &needs))
                }
            };
            match refusal {
                Some(refusal) => {
                    withdraw(db, config, &call, &Withdrawal::Refused(refusal)).map(|()| false)
                }
                None => db.calls().advance(&call, CallState::Approved, CallState::Running),
            }
        })?;
        Ok(claimed.then(|| Permit::new(call)))
    }
}

/// Why the approvals of `call` no longer meet `needs`, if they do not.
fn lapse(config: &Config, call: &Call, needs: &[Need]) -> Option<Refusal> {
    if call.approvers.iter().any(|it| it.roles.is_unverified()) {
        return Some(Refusal::Policy(Denial::Unverified));
    }
    let mut approvers = call.approvers.clone();
    approvers.retain(|it| !config.at(call.address()).blocks(it));
    let are_met = needs.iter().all(|need| need.is_met(&approvers, call.requester.id()));
    (!are_met).then_some(Refusal::ApprovalLapsed)
}

fn pending_in(db: &Db<'_>, id: &str, place: &Place) -> Result<Option<Call>> {
    let here = |call: &Call| call.card.as_ref().is_some_and(|it| it.at.same_place(place.address));
    Ok(db.calls().get(id, CallState::Pending)?.filter(here))
}

impl Ballot<'_> {
    fn cast(mut self, db: &Db<'_>, choice: Choice) -> Result<PressResult> {
        let ruling = rule(self.config, &self.call);
        if let Decision::Ask(needs) = &ruling.decision {
            self.card.needs.clone_from(needs);
            self.call.rules = ruling.rules;
        }
        let presser = self.presser;
        let requester = self.call.requester.id();
        let needs = || self.card.needs.iter();
        let entitled = match choice {
            Choice::Deny => {
                presser.id() == requester || needs().any(|it| it.names(presser, requester))
            }
            Choice::Approve | Choice::Grant => needs().any(|it| it.counts(presser, requester)),
        };
        if !entitled {
            audit::call(db, &self.call, Event::PressRefused, Some(presser), "")?;
            return Ok(PressResult::NotYours);
        }
        let withdrawal = match (choice, ruling.decision) {
            (Choice::Deny, _) => Withdrawal::Denied(presser),
            (_, Decision::Deny(denial)) => Withdrawal::Refused(Refusal::Policy(denial)),
            _ => return self.approve(db, choice == Choice::Grant),
        };
        withdraw(db, self.config, &self.call, &withdrawal).map(|()| PressResult::Denied)
    }

    fn approve(self, db: &Db<'_>, and_grant: bool) -> Result<PressResult> {
        let Self { config, presser, place, mut call, card } = self;
        if and_grant && !(card.grantable && settles_alone(config, presser, &call, &card.needs)) {
            return Ok(PressResult::NotGrantable);
        }
        let settings = config.at(call.address());
        let requester = call.requester.id();
        call.approvers.retain(|it| {
            let still_counts = card.needs.iter().any(|need| need.counts(it, requester));
            still_counts && it.id() != presser.id() && !settings.blocks(it)
        });
        call.approvers.push(presser.clone());
        call.approved_in = Some(place.clone());
        call.card = Some(card.clone());
        if !card.needs.iter().all(|need| need.is_met(&call.approvers, requester)) {
            db.calls().advance(&call, CallState::Pending, CallState::Pending)?;
            db.outbox().show_card(card.post, card::open(settings.language, &call, &card))?;
            return audit::call(db, &call, Event::Endorsed, Some(presser), "")
                .map(|()| PressResult::Counted);
        }
        db.calls().advance(&call, CallState::Pending, CallState::Approved)?;
        audit::call(db, &call, Event::Approved, Some(presser), "")?;
        if and_grant {
            db.grants().add(&Grant {
                id: call.id.clone(),
                session: call.place.address,
                requester: call.requester.sender.clone(),
                tool: call.tool.clone(),
                arguments: call.arguments.clone(),
                grantor: presser.clone(),
                granted_in: place.clone(),
                expires_at: Timestamp::now().saturating_add(GRANT).unwrap_or(Timestamp::MAX),
            })?;
            audit::call(db, &call, Event::Granted, Some(presser), "")?;
        }
        let who = &card::captions(&call.approvers);
        let phrase =
            if and_grant { Phrase::CardGranted { who } } else { Phrase::CardApproved { who } };
        let ending = settings.language.say(phrase);
        db.outbox().close_card(card.post, card::closed(settings.language, &call, &card, ending))?;
        Ok(PressResult::Approved)
    }
}
