//! What the gate would say of a call, worked out without making it.

use serde::Serialize;

use super::literal::fit_one_card;
use super::ruling::{bar, tighten};
use super::{Proposal, Refusal, card, validator};
use crate::chat::{Place, Right};
use crate::config::{Config, Expectation, Situation};
use crate::domain::Caution;
use crate::i18n::Language;
use crate::policy::{Action, Approvers, Arguments, Decision, JudgedCall, Need, Roles, Voice};
use crate::store::{Db, Result};

const UNLESS_REPLAYED: &str =
    "the requester must confirm it on a card, unless a clean replay makes the same call.";

/// What the gate would do with a call, worked out without making it.
#[derive(Debug, Serialize)]
pub struct Forecast {
    pub result: Expectation,
    pub reason: String,
    pub roles: Roles,
    /// In normal form, unless they are invalid.
    pub arguments: Arguments,
    pub rules: Vec<Match>,
    /// Those that could not run the call unasked, where the requester could.
    pub voices_against: Vec<String>,
    /// Those that the call must also pass. They have not been run.
    pub validators: Vec<String>,
}

/// A rule that matches the call.
#[derive(Debug, Serialize)]
pub struct Match {
    pub rule: usize,
    pub action: Action,
    /// Whether it set the result, or else a stricter one did.
    pub decides: bool,
}

impl Forecast {
    /// Works out what would become of `proposal` in the situation `at`.
    pub fn of(config: &Config, db: &Db<'_>, at: &Situation, proposal: Proposal) -> Result<Self> {
        let Situation { requester, voices, chat } = at;
        let call = JudgedCall { chat: *chat, tool: &proposal.tool, arguments: &proposal.arguments };
        let place = Place::untitled(*chat);
        let caution = proposal.caution(db, &place)?;
        let heard = voices.iter().map(|(_, roles)| Voice { speaker: None, roles: roles.clone() });
        let heard: Vec<_> = heard.collect();
        let rules = config.at(call.chat).rules;
        let would_borrow = |roles: &Roles| {
            proposal.effects.right.is_some_and(Right::is_privileged) && !rules.lends(roles, call)
        };
        let mut ruling = rules.decide(requester, &heard, call);
        if ruling.decision == Decision::Allow && heard.iter().any(|it| would_borrow(&it.roles)) {
            ruling.decision = Decision::Ask(vec![Need::one_of(Approvers::Requester)]);
        }
        let mut ruling = tighten(ruling, caution, None);
        let (result, reason) = match why_barred(config, db, requester, call, &ruling.decision)? {
            Some(why) => {
                ruling.rules.clear();
                (Expectation::Deny, why)
            }
            None => in_words(&ruling.decision, caution),
        };
        let may_replay = result == Expectation::Confirm
            && !voices.is_empty()
            && config.at(call.chat).approvals.replay;
        let mut reason = if may_replay { UNLESS_REPLAYED.to_owned() } else { reason };
        if result != Expectation::Deny
            && proposal.effects.right.is_some()
            && !rules.lends(requester, call)
        {
            reason.push_str(" Whoever's word it runs on must also hold the right on the platform.");
        }
        let against = voices.iter().filter(|(_, roles)| {
            result == Expectation::Confirm
                && (would_borrow(roles)
                    || rules.decide(roles, &[], call).decision != Decision::Allow)
        });
        Ok(Self {
            result,
            reason,
            roles: requester.clone(),
            rules: matches(config, requester, call, &ruling.rules),
            voices_against: against.map(|(written, _)| written.clone()).collect(),
            validators: validator::named_in(
                config.at(call.chat).rules.matching_anyone(requester, &heard, call),
            ),
            arguments: proposal.arguments,
        })
    }

    /// For a call that its tool turned away.
    pub fn invalid(situation: &Situation, arguments: Arguments, why: &Refusal) -> Self {
        Self {
            result: Expectation::Invalid,
            reason: why.reason(),
            roles: situation.requester.clone(),
            arguments,
            rules: Vec::new(),
            voices_against: Vec::new(),
            validators: Vec::new(),
        }
    }
}

fn matches(config: &Config, roles: &Roles, call: JudgedCall<'_>, deciding: &[usize]) -> Vec<Match> {
    let matching: Vec<_> =
        config.at(call.chat).rules.matching(roles, call).map(|(number, _)| number).collect();
    let all = (1..).zip(config.at(call.chat).rules.rules());
    all.map(|(rule, it)| Match { rule, action: it.action, decides: deciding.contains(&rule) })
        .filter(|it| it.decides || matching.contains(&it.rule))
        .collect()
}

fn why_barred(
    config: &Config,
    db: &Db<'_>,
    roles: &Roles,
    call: JudgedCall<'_>,
    ruled: &Decision,
) -> Result<Option<String>> {
    let too_long = matches!(ruled, Decision::Ask(_)) && !fit_one_card([call.arguments]);
    Ok(match bar(db, config, call.chat, roles, call.arguments)? {
        Some(Refusal::Policy(_)) => Some("the requester holds a role in `access.blocked`.".into()),
        barred => barred.or(too_long.then_some(Refusal::TooLongToShow)).map(|why| why.reason()),
    })
}

fn in_words(decision: &Decision, caution: Option<Caution>) -> (Expectation, String) {
    match decision {
        Decision::Allow => (Expectation::Allow, "it runs unasked.".into()),
        Decision::Deny(denial) => (Expectation::Deny, Refusal::Policy(*denial).reason()),
        Decision::Ask(needs) if needs.iter().all(|it| it.approvers == Approvers::Requester) => {
            (Expectation::Confirm, "the requester must confirm it on a card.".into())
        }
        Decision::Ask(needs) => {
            let why = match caution {
                Some(Caution::ToolChanged) => "the tool has changed, and ",
                Some(Caution::LeavesAudience) => "it writes to another audience, and ",
                Some(Caution::ChangesMemory) => "not every voice may change the note, and ",
                Some(Caution::CancelsReminder) => "not every voice may cancel the reminder, and ",
                Some(Caution::JobActs) => "a job would act on the platform, and ",
                None => "",
            };
            let approvers = card::approvers(Language::English, needs);
            (Expectation::Ask, format!("{why}it needs approval by {approvers}."))
        }
    }
}
