//! A press on a card. `/approve` and `/deny` come here too.

use std::collections::HashMap;

use jiff::Timestamp;

use super::audit::Event;
use super::buttons::Choice;
use super::posting::{show_closed, show_open};
use super::refusal::Refusal;
use super::rights::Clearance;
use super::ruling::{rule, settles_alone};
use super::withdraw::{Withdrawal, withdraw};
use super::{Gate, audit, card, grants};
use crate::chat::{Place, Untrusted};
use crate::config::Config;
use crate::domain::{Call, CallState, Card};
use crate::i18n::Phrase;
use crate::policy::{Decision, Denial, GrantScope, Member, Shortfall};
use crate::store::{Db, Result};

/// What came of a press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PressResult {
    Approved,
    Counted,
    Denied,
    NotYours,
    NotGrantable,
    Unverified,
    /// No approver may do on the platform what the call would.
    LacksRight,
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
            Self::LacksRight => Phrase::PressLacksRight,
            Self::Stale => Phrase::PressStale,
        }
    }
}

/// What someone has decided of a card.
pub struct Vote<'a> {
    /// Of any call on the card.
    pub id: &'a str,
    pub choice: Choice,
    /// Why they deny it, if they say.
    pub reason: Option<Untrusted>,
    /// With the roles that they hold in `place` at this moment.
    pub presser: &'a Member,
    pub place: &'a Place,
}

/// One press on the pending calls of one card.
struct Ballot<'a> {
    config: &'a Config,
    vote: Vote<'a>,
    calls: Vec<Call>,
    /// The first of `calls`, which has the requester and the approvers of all.
    first: Call,
    card: Card,
    /// For each platform action among `calls`, by its id.
    clearances: &'a HashMap<String, Clearance>,
}

impl Gate {
    /// Counts `vote`, and settles the card if that is enough.
    pub async fn press(&self, config: &Config, vote: Vote<'_>) -> Result<PressResult> {
        let Vote { id, place, .. } = vote;
        let Some(before) = self.store.read(|db| decidable_in(db, config, id, place))? else {
            return Ok(PressResult::Stale);
        };
        if config.at(place.address).is_off() || config.at(before.address()).is_off() {
            return Ok(PressResult::Stale);
        }
        // Everyone that the decision rests on is looked up again, not only the presser.
        let presser =
            &self.with_roles_at_source(config, &before, place, vote.presser.clone()).await;
        let requester = self.requester_now(config, &before).await;
        let mut earlier = Vec::new();
        for approver in &before.approvers {
            earlier.push(self.approver_now(config, &before, place, approver).await);
        }
        let unsure =
            [presser, &requester].into_iter().chain(&earlier).any(|it| it.roles.is_unverified());
        if unsure && vote.choice != Choice::Deny {
            return Ok(PressResult::Unverified);
        }
        let mut clearances = HashMap::new();
        if vote.choice != Choice::Deny {
            let actors: Vec<_> = earlier.iter().chain([presser]).map(Member::id).collect();
            for call in self.store.read(|db| db.calls().on_card_of(&before, CallState::Pending))? {
                clearances.insert(call.id.clone(), self.clearance(&call, &actors).await);
            }
        }
        self.store.write(|db| {
            let mut calls = db.calls().on_card_of(&before, CallState::Pending)?;
            for call in calls.iter_mut().filter(|_| !unsure) {
                call.requester = requester.clone();
                for approver in &mut call.approvers {
                    if let Some(now) = earlier.iter().find(|it| it.id() == approver.id()) {
                        approver.clone_from(now);
                    }
                }
            }
            let Some(first) = calls.first().cloned() else { return Ok(PressResult::Stale) };
            let Some(card) = first.card.clone() else { return Ok(PressResult::Stale) };
            if card.expires_at <= Timestamp::now() {
                return withdraw(db, config, &first, &Withdrawal::Expired)
                    .map(|()| PressResult::Stale);
            }
            Ballot {
                config,
                vote: Vote { presser, ..vote },
                calls,
                first,
                card,
                clearances: &clearances,
            }
            .cast(db)
        })
    }
}

/// The pending call `id`, if its card is in `place` or that is the staff's chat.
fn decidable_in(db: &Db<'_>, config: &Config, id: &str, place: &Place) -> Result<Option<Call>> {
    let is_here = |call: &Call| {
        let written = call.card.as_ref().filter(|card| card.round.is_none());
        written.is_some_and(|card| {
            card.at.same_place(place.address)
                || config.at(call.address()).is_staff_chat(place.address)
        })
    };
    Ok(db.calls().get(id, CallState::Pending)?.filter(is_here))
}

impl Ballot<'_> {
    fn cast(mut self, db: &Db<'_>) -> Result<PressResult> {
        let denial = self.rule_again();
        let Vote { presser, choice, .. } = self.vote;
        let requester = self.first.requester.id();
        let needs = || self.card.needs.iter();
        let entitled = match choice {
            _ if self.config.at(self.first.address()).blocks(presser) => false,
            Choice::Deny => {
                presser.id() == requester || needs().any(|it| it.names(presser, requester))
            }
            Choice::Approve | Choice::Grant => needs().any(|it| it.counts(presser, requester)),
        };
        if !entitled {
            audit::call(db, &self.first, Event::PressRefused, Some(presser), "")?;
            return Ok(PressResult::NotYours);
        }
        let withdrawal = match (choice, denial) {
            (Choice::Deny, _) => Withdrawal::Denied { by: presser, reason: self.vote.reason },
            (_, Some(denial)) => Withdrawal::Refused(Refusal::Policy(denial)),
            (_, None) => return self.approve(db),
        };
        withdraw(db, self.config, &self.first, &withdrawal).map(|()| PressResult::Denied)
    }

    /// Gives the card the needs that its calls have now, and returns the denial of any of them. Where
    /// the rules have stopped asking, it keeps those that it had.
    fn rule_again(&mut self) -> Option<Denial> {
        let mut needs = Vec::new();
        let mut denial = None;
        for call in &mut self.calls {
            let ruling = rule(self.config, call);
            let own = match ruling.decision {
                Decision::Ask(own) => {
                    call.rules = ruling.rules;
                    own
                }
                Decision::Deny(why) => {
                    denial = Some(why);
                    self.card.needs.clone()
                }
                Decision::Allow => self.card.needs.clone(),
            };
            for need in own {
                if !needs.contains(&need) {
                    needs.push(need);
                }
            }
        }
        self.card.needs = needs;
        denial
    }

    fn approve(self, db: &Db<'_>) -> Result<PressResult> {
        let Self {
            config,
            vote: Vote { presser, place, choice, .. },
            mut calls,
            first,
            card,
            clearances,
        } = self;
        let grants = choice == Choice::Grant;
        if grants && !(card.grantable && settles_alone(config, presser, &first, &card.needs)) {
            return Ok(PressResult::NotGrantable);
        }
        let settings = config.at(first.address());
        let requester = first.requester.id();
        let mut approvers = first.approvers;
        approvers.retain(|it| {
            let still_counts = card.needs.iter().any(|need| need.counts(it, requester));
            still_counts && it.id() != presser.id() && !settings.blocks(it)
        });
        approvers.push(presser.clone());
        let is_met = card.needs.iter().all(|need| need.is_met(&approvers, requester));
        let actors: Vec<_> = approvers.iter().map(Member::id).collect();
        for call in calls.iter().filter(|_| is_met) {
            match clearances.get(&call.id).map(|it| it.check_actors(config, call, &actors)) {
                Some(Err(Refusal::Policy(Denial::Unverified))) => {
                    return Ok(PressResult::Unverified);
                }
                // The card stays open for someone who may. What nobody may do is refused when it is to run.
                Some(Err(
                    why @ Refusal::Rights {
                        shortfall: Shortfall::LacksRight | Shortfall::IsOutranked,
                        ..
                    },
                )) => {
                    audit::call(db, call, Event::PressRefused, Some(presser), &why.reason())?;
                    return Ok(PressResult::LacksRight);
                }
                _ => {}
            }
        }
        let (state, event) = if is_met {
            (CallState::Approved, Event::Approved)
        } else {
            (CallState::Pending, Event::Endorsed)
        };
        for call in &mut calls {
            call.approvers.clone_from(&approvers);
            call.approved_in = Some(place.clone());
            call.card = Some(card.clone());
            db.calls().advance(call, CallState::Pending, state)?;
            audit::call(db, call, event, Some(presser), "")?;
            if grants {
                grants::give(db, call, card.grant_scope, presser, place)?;
            }
        }
        if !is_met {
            return show_open(db, config, &calls).map(|()| PressResult::Counted);
        }
        let who = &card::captions(&approvers);
        let ending = match card.grant_scope {
            _ if !grants => Phrase::CardApproved { who },
            GrantScope::Call => Phrase::CardGranted { who },
            GrantScope::Tool => Phrase::CardGrantedTool { who },
        };
        show_closed(db, config, &calls, &settings.language.say(ending))
            .map(|()| PressResult::Approved)
    }
}
