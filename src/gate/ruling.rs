//! What the rules say of a call, and where the gate asks for more than they do.

use std::collections::BTreeMap;

use super::standing::voices_now;
use super::{Arguments, Refusal};
use crate::chat::{Address, Right, SenderKind};
use crate::config::Config;
use crate::domain::{Call, Caution, Origin};
use crate::policy::{
    ADMIN, Action, Approvers, Decision, Denial, Member, Need, Roles, Ruling, Voice,
};
use crate::store::{Db, Result};

/// What the policy says of `call` now.
pub(super) fn rule(config: &Config, call: &Call) -> Ruling {
    let overseers =
        call.job(config).map_or_else(|| vec![ADMIN.to_owned()], |job| job.approvers.clone());
    if call.origin == Origin::Draft {
        let decision = Decision::Ask(vec![Need::one_of(Approvers::Roles(overseers))]);
        return Ruling { decision, rules: Vec::new() };
    }
    let voices = voices_now(config, call.address(), call.steering_voices());
    let mut ruling =
        config.at(call.address()).rules.decide(&call.requester.roles, &voices, call.judged());
    if ruling.decision == Decision::Allow
        && call.right.is_some()
        && !voices_in_the_way(config, call).is_empty()
    {
        ruling.decision = Decision::Ask(vec![Need::one_of(Approvers::Requester)]);
    }
    let is_person = call.requester.sender.kind == SenderKind::Person;
    tighten(ruling, call.caution, (!is_person).then_some(overseers))
}

/// Why the rules put a call on a card.
pub(super) enum Asked<'a> {
    ByRule,
    /// These could not make it unasked, although its requester could.
    ForVoices(Vec<&'a Voice>),
    ForDraft,
    ForUnreadableLine,
}

/// Why `call` is on a card, if no caution is the reason.
pub(super) fn why_asked<'a>(config: &Config, call: &'a Call) -> Asked<'a> {
    let rules = config.at(call.address()).rules;
    let roles = &call.requester.roles;
    if call.origin == Origin::Draft {
        Asked::ForDraft
    } else if rules.deciding(roles, call.judged()).iter().all(|rule| rule.action != Action::Allow) {
        Asked::ByRule
    } else if rules.decide(roles, &[], call.judged()).decision == Decision::Allow {
        Asked::ForVoices(voices_in_the_way(config, call))
    } else {
        Asked::ForUnreadableLine
    }
}

/// The voices behind `call` that could not make it unasked.
pub(super) fn voices_in_the_way<'a>(config: &Config, call: &'a Call) -> Vec<&'a Voice> {
    let rules = config.at(call.address()).rules;
    // Thousands of voices hold only a few sets of roles between them.
    let mut allowed = BTreeMap::new();
    let mut is_in_the_way = |voice: &Voice| {
        voices_now(config, call.address(), std::slice::from_ref(voice)).into_iter().any(
            |standing| {
                let decide = |roles: &Roles| {
                    rules.decide(roles, &[], call.judged()).decision == Decision::Allow
                };
                // Only the requester's rights on the platform are looked up, so nobody else counts as holding any.
                let would_borrow = call.right.is_some_and(Right::is_privileged)
                    && standing.id() != Some(call.requester.id())
                    && !rules.lends(&standing.roles, call.judged());
                would_borrow || !*allowed.entry(standing.roles).or_insert_with_key(decide)
            },
        )
    };
    call.steering_voices().iter().filter(|voice| is_in_the_way(voice)).collect()
}

/// Where the gate asks for more than the rules do. `stand_ins` confirm for a requester that cannot press.
pub(super) fn tighten(
    mut ruling: Ruling,
    caution: Option<Caution>,
    stand_ins: Option<Vec<String>>,
) -> Ruling {
    if caution.is_some() && ruling.decision == Decision::Allow {
        ruling.decision = Decision::Ask(vec![Need::one_of(Approvers::Requester)]);
    }
    // The requester's own press is not enough for some cautions.
    let others =
        caution.filter(|it| it.is_for_admins()).map(|_| vec![ADMIN.to_owned()]).or(stand_ins);
    if let (Decision::Ask(needs), Some(roles)) = (&mut ruling.decision, others) {
        for need in needs.iter_mut().filter(|need| need.approvers == Approvers::Requester) {
            need.approvers = Approvers::Roles(roles.clone());
        }
    }
    ruling
}

/// What stops `call` whatever the rules say and whoever approves.
pub(super) fn bar_call(db: &Db<'_>, config: &Config, call: &Call) -> Result<Option<Refusal>> {
    let is_served = match call.capacity.job() {
        Some(_) => !config.at(call.address()).is_off(),
        None => config.serves(&call.place),
    };
    let barred = bar(db, config, call.address(), &call.requester.roles, &call.arguments)?;
    Ok(barred.or((!is_served).then_some(Refusal::ChatOff)))
}

/// The part of `bar_call` that needs no stored call.
pub(super) fn bar(
    db: &Db<'_>,
    config: &Config,
    at: Address,
    requester: &Roles,
    arguments: &Arguments,
) -> Result<Option<Refusal>> {
    Ok(if db.meta().is_paused(config.at(at).community())? {
        Some(Refusal::Paused)
    } else if requester.has_any(&config.at(at).access.blocked) {
        Some(Refusal::Policy(Denial::Rule))
    } else if config.masker.finds_in(&arguments.clone().into()) {
        Some(Refusal::HoldsSecret)
    } else {
        None
    })
}

/// Whether an approval by `person` would meet all of `needs` by itself.
pub(super) fn settles_alone(config: &Config, person: &Member, call: &Call, needs: &[Need]) -> bool {
    !config.at(call.address()).blocks(person)
        && needs.iter().all(|need| need.is_met(std::slice::from_ref(person), call.requester.id()))
}
