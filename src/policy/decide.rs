//! The pure function behind the gate.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::parts::{JudgedCall, Parts};
use super::rule::{Arguments, GrantScope};
use super::{Action, Approvers, Need, Roles, Rule, Voice};
use crate::chat::Address;

/// The config's rules, in their order.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Policy(Vec<Rule>);

/// A decision, with the rules behind it.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub decision: Decision,
    /// The rules that set it, counted from 1 in the order of the config.
    pub rules: Vec<usize>,
}

/// What is to become of a call.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Allow,
    /// Each must be met.
    Ask(Vec<Need>),
    Deny(Denial),
}

/// Why the rules deny a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Denial {
    NoRule,
    Rule,
    Unverified,
    /// A shell command on the fixed list.
    Catastrophic,
}

impl Policy {
    /// All of them, in the order of the config.
    pub fn rules(&self) -> &[Rule] {
        &self.0
    }

    /// These rules, and `more` after them. The strictest that matches decides, so `more` loosens none.
    pub fn with(&self, more: &Self) -> Self {
        Self([&self.0[..], &more.0].concat())
    }

    /// Rules on a call. It is allowed only if every one of `voices` could make it unasked.
    pub fn decide(&self, requester: &Roles, voices: &[Voice], call: JudgedCall<'_>) -> Ruling {
        let parts = Parts::of(call);
        let mut ruling = self.judge(requester, call, &parts);
        let could_run_it = |roles| self.judge(roles, call, &parts).decision == Decision::Allow;
        let voices: BTreeSet<_> = voices.iter().map(|voice| &voice.roles).collect();
        if ruling.decision == Decision::Allow
            && (parts.unparsable || !voices.into_iter().all(could_run_it))
        {
            ruling.decision = Decision::Ask(vec![Need::one_of(Approvers::Requester)]);
        }
        ruling
    }

    /// Whether anyone at all could be permitted `tool` in `chat`.
    pub fn could_permit(&self, chat: Address, tool: &str) -> bool {
        let rules = || self.0.iter().filter(|rule| rule.covers(chat, tool));
        rules().any(|rule| rule.action != Action::Deny)
            && !rules().any(|rule| rule.action == Action::Deny && rule.is_unconditional())
    }

    /// Whether someone who holds `roles` could be permitted `tool` in `chat`, with some arguments.
    pub fn could_permit_to(&self, roles: &Roles, chat: Address, tool: &str) -> bool {
        let rules =
            || self.0.iter().filter(|rule| rule.covers(chat, tool) && rule.applies_to(roles));
        rules().any(|rule| rule.action != Action::Deny)
            && !rules().any(|rule| rule.action == Action::Deny && rule.args.is_empty())
    }

    /// The rules that decide `call` for someone who holds `roles`.
    pub fn deciding(&self, roles: &Roles, call: JudgedCall<'_>) -> Vec<&Rule> {
        let numbers = self.judge(roles, call, &Parts::of(call)).rules;
        numbers.iter().filter_map(|number| self.0.get(number - 1)).collect()
    }

    /// The arguments that a replay of `call` need not match: those that every deciding rule frees.
    pub fn free_arguments(&self, roles: &Roles, call: JudgedCall<'_>) -> Vec<&str> {
        let rules = self.deciding(roles, call);
        let named = rules.first().into_iter().flat_map(|rule| &rule.free_args);
        named
            .filter(|name| rules.iter().all(|rule| rule.free_args.contains(name)))
            .map(String::as_str)
            .collect()
    }

    /// Whether the bot lends its own rights for `call` to someone who holds `roles`. One rule that
    /// allows is enough for a call, while each rule that asks must be met.
    pub fn lends(&self, roles: &Roles, call: JudgedCall<'_>) -> bool {
        let rules = self.deciding(roles, call);
        rules.iter().any(|rule| rule.lend)
            && rules.iter().all(|rule| rule.lend || rule.action == Action::Allow)
    }

    /// What a grant of `call` would cover. It is the whole tool only if every deciding rule says so.
    pub fn grant_scope(&self, roles: &Roles, call: JudgedCall<'_>) -> GrantScope {
        let rules = self.deciding(roles, call);
        let is_wide = !rules.is_empty() && rules.iter().all(|rule| rule.grant == GrantScope::Tool);
        if is_wide { GrantScope::Tool } else { GrantScope::Call }
    }

    /// Whether a grant for the whole tool, given on a call with the arguments `granted`, covers `call`.
    pub fn grant_covers(&self, roles: &Roles, granted: &Arguments, call: JudgedCall<'_>) -> bool {
        let first = self.deciding(roles, JudgedCall { arguments: granted, ..call });
        let decided_first = |rule: &Rule| first.iter().any(|it| std::ptr::eq(*it, rule));
        let matching: Vec<_> = self.matching(roles, call).map(|(_, rule)| rule).collect();
        self.grant_scope(roles, call) == GrantScope::Tool
            && self.deciding(roles, call).into_iter().all(decided_first)
            && Parts::of(call).each_plainly_fits_one_of(&matching)
    }

    /// The rules that match the call or a part of it, each with its number.
    pub fn matching<'a>(
        &'a self,
        roles: &'a Roles,
        call: JudgedCall<'a>,
    ) -> impl Iterator<Item = (usize, &'a Rule)> {
        let parts = Parts::of(call);
        self.in_force(roles, call).filter(move |(_, rule)| parts.any_fits(rule))
    }

    /// The rules that match for anyone behind the call. Each one's validators, review and skill
    /// apply, whichever rule decided it.
    pub fn matching_anyone<'a>(
        &'a self,
        requester: &'a Roles,
        voices: &'a [Voice],
        call: JudgedCall<'a>,
    ) -> impl Iterator<Item = &'a Rule> {
        let roles: BTreeSet<_> = voices.iter().map(|it| &it.roles).chain([requester]).collect();
        roles.into_iter().flat_map(move |roles| self.matching(roles, call)).map(|(_, rule)| rule)
    }

    fn in_force<'a>(
        &'a self,
        roles: &'a Roles,
        call: JudgedCall<'a>,
    ) -> impl Iterator<Item = (usize, &'a Rule)> {
        (1..)
            .zip(&self.0)
            .filter(move |(_, rule)| rule.covers(call.chat, call.tool) && rule.applies_to(roles))
    }

    fn judge(&self, roles: &Roles, call: JudgedCall<'_>, parts: &Parts<'_>) -> Ruling {
        let denied = |denial| Ruling { decision: Decision::Deny(denial), rules: Vec::new() };
        if parts.catastrophic {
            return denied(Denial::Catastrophic);
        }
        if roles.is_unverified() {
            return denied(Denial::Unverified);
        }
        let mut matched: Vec<_> =
            self.in_force(roles, call).filter(|(_, rule)| parts.any_fits(rule)).collect();
        let covered = parts.each_fits_one_of(matched.iter().map(|(_, rule)| *rule));
        let strictest = matched.iter().map(|(_, rule)| rule.action).max();
        matched.retain(|(_, rule)| Some(rule.action) == strictest);
        let decision = match strictest {
            Some(Action::Deny) => Decision::Deny(Denial::Rule),
            Some(Action::Ask) if covered => {
                Decision::Ask(matched.iter().map(|(_, it)| it.need()).collect())
            }
            Some(Action::Allow) if covered => Decision::Allow,
            _ => return denied(Denial::NoRule),
        };
        Ruling { decision, rules: matched.iter().map(|(number, _)| *number).collect() }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::policy::Arguments;

    #[track_caller]
    fn check(rules: Value, voices: &[Voice], door: Value, expected: &str) {
        let policy: Policy = serde_json::from_value(rules).unwrap();
        let arguments = Arguments::from_iter([("door".to_owned(), door)]);
        let call = JudgedCall {
            chat: "local:-1/5".parse().unwrap(),
            tool: "unlock",
            arguments: &arguments,
        };
        let found = match policy.decide(&Roles::of(["admin"]), voices, call).decision {
            Decision::Allow => "allow".to_owned(),
            Decision::Ask(needs) if needs[0].approvers == Approvers::Requester => "confirm".into(),
            Decision::Ask(needs) => format!("ask {}", needs.len()),
            Decision::Deny(_) => "deny".into(),
        };
        assert_eq!(found, expected);
    }

    fn rule(action: &str, mut more: Value) -> Value {
        more["tools"] = json!(["un*"]);
        more["action"] = json!(action);
        more
    }

    #[test]
    fn the_strictest_match_stands_and_none_denies() {
        let [allow, ask, deny] = ["allow", "ask", "deny"].map(|it| rule(it, json!({})));
        check(json!([]), &[], json!("a"), "deny");
        check(json!([ask, allow, ask]), &[], json!("a"), "ask 2");
        check(json!([allow, deny, ask]), &[], json!("a"), "deny");
    }

    #[test]
    fn a_pattern_takes_the_whole_value_and_doubt_counts_against_the_call() {
        let allow = json!([rule("allow", json!({"args": {"door": "a|b"}}))]);
        check(allow.clone(), &[], json!("b"), "allow");
        for door in [json!("ab"), json!("a\n"), json!(["a"]), json!(null)] {
            check(allow.clone(), &[], door, "deny");
        }
        let deny =
            json!([rule("allow", json!({})), rule("deny", json!({"args": {"door": "7|x.*"}}))]);
        check(deny.clone(), &[], json!(70), "allow");
        for door in [json!(7), json!(7.0), json!("x\ny"), json!({})] {
            check(deny.clone(), &[], door, "deny");
        }
    }

    #[test]
    fn a_pattern_cannot_break_out_of_its_anchors() {
        let rules = json!([rule("allow", json!({"args": {"door": "a)|(b"}}))]);
        assert!(serde_json::from_value::<Policy>(rules).is_err());
    }

    #[test]
    fn allow_stands_only_if_it_does_for_every_voice() {
        let public = json!([rule("allow", json!({"except": ["outside"]}))]);
        let guest = Voice { speaker: None, roles: Roles::of([]) };
        check(public.clone(), std::slice::from_ref(&guest), json!("a"), "allow");
        check(public, &[guest, Voice::outside()], json!("a"), "confirm");
    }

    #[test]
    fn a_topic_inherits_its_chats_rules() {
        for (chat, expected) in [("local:-1", "allow"), ("local:-1/6", "deny")] {
            check(json!([rule("allow", json!({"chats": [chat]}))]), &[], json!("a"), expected);
        }
    }
}
