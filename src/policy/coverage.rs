//! Every tool against every role, and the parts of a policy that can have no effect.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::{Action, EVERYONE, OUTSIDE, Policy, Roles, Roster, Rule};
use crate::chat::Address;

/// What coverage is worked out from.
pub struct Survey<'a> {
    pub policy: &'a Policy,
    pub roster: &'a Roster,
    pub blocked: &'a [String],
    /// The name and the schema of each tool that is loaded.
    pub tools: Vec<(&'a str, &'a Value)>,
    /// `None` for all chats at once.
    pub chat: Option<Address>,
}

/// What the rules say of each tool for each role.
#[derive(Debug, Serialize)]
pub struct Coverage {
    pub roles: Vec<String>,
    pub tools: Vec<ToolCoverage>,
    pub flags: Vec<Flag>,
}

/// The row of one tool.
#[derive(Debug, Serialize)]
pub struct ToolCoverage {
    pub tool: String,
    /// For someone who holds that role and no other but `everyone`.
    pub roles: BTreeMap<String, Cell>,
}

/// What the rules say of one tool for one role.
#[derive(Debug, Serialize)]
pub struct Cell {
    /// Several where it may depend on the arguments or the chat.
    pub results: BTreeSet<Action>,
    /// The rules that can bear on it.
    pub rules: Vec<usize>,
    /// The rules that set the result if the arguments or the chat fit them, strictest first.
    #[serde(skip)]
    pub conditional: Vec<(Action, usize)>,
    /// The result when none of those fits.
    #[serde(skip)]
    pub otherwise: Fallback,
}

/// What becomes of a call that fits no rule with a condition.
#[derive(Debug, PartialEq)]
pub enum Fallback {
    /// These rules always match, and say this.
    Ruled(Action, Vec<usize>),
    /// It is denied, since no rule matches.
    NoRule,
    /// It is denied, since the role is in `access.blocked`.
    Blocked,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Something in the rules that the operator should look at.
#[derive(Debug, Serialize)]
pub struct Flag {
    pub rule: usize,
    pub problem: String,
}

impl Survey<'_> {
    /// Works out the table that `doorkeep policy coverage` prints.
    pub fn coverage(&self) -> Coverage {
        let roles = [EVERYONE].into_iter().chain(self.roster.names()).chain([OUTSIDE]);
        let roles: Vec<_> = roles.map(str::to_owned).collect();
        let row = |&(tool, _): &(&str, _)| ToolCoverage {
            tool: tool.to_owned(),
            roles: roles.iter().map(|role| (role.clone(), self.cell(tool, role))).collect(),
        };
        let flags = (1..).zip(self.policy.rules()).flat_map(|(number, rule)| {
            let problems = [self.tool_problems(rule), self.role_problems(rule)].concat();
            problems.into_iter().map(move |problem| Flag { rule: number, problem })
        });
        Coverage { tools: self.tools.iter().map(row).collect(), flags: flags.collect(), roles }
    }

    fn cell(&self, tool: &str, role: &str) -> Cell {
        let roles = Roles::of([role]);
        if roles.has_any(self.blocked) {
            return Cell {
                results: [Action::Deny].into(),
                rules: Vec::new(),
                conditional: Vec::new(),
                otherwise: Fallback::Blocked,
            };
        }
        let bears = |rule: &Rule| {
            rule.applies_to(&roles)
                && self.chat.map_or_else(|| rule.names_tool(tool), |chat| rule.covers(chat, tool))
        };
        let (numbers, rules): (Vec<usize>, Vec<_>) =
            (1..).zip(self.policy.rules()).filter(|(_, rule)| bears(rule)).unzip();
        let certain =
            |rule: &Rule| rule.args.is_empty() && (rule.chats.is_none() || self.chat.is_some());
        // Other rules can only make the result stricter than those that always match.
        let floor = rules.iter().filter(|rule| certain(rule)).map(|rule| rule.action).max();
        let numbered = || numbers.iter().copied().zip(&rules);
        let stricter = numbered().filter(|(_, rule)| Some(rule.action) > floor);
        let mut conditional: Vec<_> =
            stricter.map(|(number, rule)| (rule.action, number)).collect();
        conditional.sort_by_key(|&(action, _)| Reverse(action));
        let otherwise = floor.map_or(Fallback::NoRule, |action| {
            let setting = numbered().filter(|(_, rule)| certain(rule) && rule.action == action);
            Fallback::Ruled(action, setting.map(|(number, _)| number).collect())
        });
        let possible = conditional.iter().map(|&(action, _)| action);
        let results = possible.chain([floor.unwrap_or(Action::Deny)]).collect();
        Cell { results, rules: numbers, conditional, otherwise }
    }

    fn tool_problems(&self, rule: &Rule) -> Vec<String> {
        let unmatched =
            rule.tools.iter().filter(|glob| !self.tools.iter().any(|(tool, _)| glob.matches(tool)));
        let mut problems: Vec<_> =
            unmatched.map(|glob| format!("`{glob}` matches no tool that is loaded")).collect();
        let named: Vec<_> = self.tools.iter().filter(|(tool, _)| rule.names_tool(tool)).collect();
        let effect = if rule.action == Action::Allow { "no call" } else { "every call" };
        for key in rule.args.keys() {
            let lacks = |schema: &Value| schema["properties"].get(key).is_none();
            if !named.is_empty() && named.iter().all(|(_, schema)| lacks(schema)) {
                problems.push(format!(
                    "none of its tools has the argument `{key}`, so that pattern matches {effect}"
                ));
            }
        }
        let is_known =
            |key: &&String| named.iter().any(|(_, schema)| schema["properties"].get(key).is_some());
        let unknown = rule.free_args.iter().filter(|key| !named.is_empty() && !is_known(key));
        problems.extend(unknown.map(|key| {
            format!("none of its tools has the argument `{key}` that `free_args` names")
        }));
        problems
    }

    fn role_problems(&self, rule: &Rule) -> Vec<String> {
        let held = |role: &str| role == EVERYONE || !self.roster.holders(role).is_empty();
        let reaches =
            |role: &str| (held(role) || role == OUTSIDE) && rule.applies_to(&Roles::of([role]));
        let mut problems = Vec::new();
        if !rule.roles.iter().any(|role| reaches(role)) {
            problems.push("it applies to nobody: its roles are empty or excepted".to_owned());
        }
        if rule.approvers.as_ref().is_some_and(|roles| !roles.iter().any(|role| held(role))) {
            problems.push("nobody holds a role that may approve".to_owned());
        }
        problems
    }
}
