//! A call as rules see it: one part, or for `shell` one for each command in the line.

use std::borrow::Cow;

use serde_json::Value;

use super::shell_line::{Clarity, ShellLine};
use super::{Action, Arguments, Rule, SHELL_ARGUMENT, SHELL_TOOL};
use crate::chat::Address;

/// A call whose arguments fit the tool's schema and are in normal form.
#[derive(Clone, Copy)]
pub struct JudgedCall<'a> {
    pub chat: Address,
    pub tool: &'a str,
    pub arguments: &'a Arguments,
}

/// The pieces of a call that rules are matched against, such as each command of a shell line.
#[derive(Default)]
pub(super) struct Parts<'a> {
    /// Each needs a rule that permits it.
    parts: Vec<Part<'a>>,
    /// These can make the ruling stricter, but stand in for no part.
    other_readings: Vec<Arguments>,
    pub unparsable: bool,
    pub catastrophic: bool,
}

struct Part<'a> {
    written: Cow<'a, Arguments>,
    /// Only `ask` and `deny` see this form.
    unquoted: Option<Arguments>,
}

impl Part<'_> {
    fn fits(&self, rule: &Rule) -> bool {
        rule.fits(&self.written) || self.unquoted.iter().any(|form| restricts(rule, form))
    }
}

fn restricts(rule: &Rule, arguments: &Arguments) -> bool {
    rule.action != Action::Allow && rule.fits(arguments)
}

impl<'a> Parts<'a> {
    /// Takes `call` apart.
    pub fn of(call: JudgedCall<'a>) -> Self {
        if call.tool != SHELL_TOOL {
            let whole = Part { written: Cow::Borrowed(call.arguments), unquoted: None };
            return Self { parts: vec![whole], ..Self::default() };
        }
        let text = call.arguments.get(SHELL_ARGUMENT).and_then(Value::as_str);
        let line = ShellLine::parse(text.unwrap_or_default());
        let form = |text: String| Arguments::from_iter([(SHELL_ARGUMENT.to_owned(), text.into())]);
        let commands = line.commands.into_iter().map(|command| Part {
            written: Cow::Owned(form(command.written)),
            unquoted: Some(form(command.unquoted)),
        });
        // What may be hidden is a missing argument, which counts against the call.
        let hidden = (line.clarity != Clarity::Clear)
            .then(|| Part { written: Cow::Owned(Arguments::new()), unquoted: None });
        Self {
            parts: commands.chain(hidden).collect(),
            other_readings: line.other_readings.into_iter().map(form).collect(),
            unparsable: line.clarity == Clarity::Unparsable,
            catastrophic: line.catastrophic,
        }
    }

    /// Whether `rule` matches at least one part.
    pub fn any_fits(&self, rule: &Rule) -> bool {
        self.parts.iter().any(|part| part.fits(rule))
            || self.other_readings.iter().any(|form| restricts(rule, form))
    }

    /// Whether each part is matched by one of `rules`, and not merely because it cannot be read.
    pub fn each_plainly_fits_one_of(&self, rules: &[&Rule]) -> bool {
        let fits = |part: &Part<'_>| rules.iter().any(|rule| rule.plainly_fits(&part.written));
        !self.unparsable && self.parts.iter().all(fits)
    }

    /// Whether no part is left that none of `rules` matches.
    pub fn each_fits_one_of<'r>(&self, rules: impl Iterator<Item = &'r Rule> + Clone) -> bool {
        self.parts.iter().all(|part| rules.clone().any(|rule| part.fits(rule)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::{Approvers, Decision, Policy, Roles, Voice};
    use super::*;

    /// Each rule is an action and a pattern, which is left out if empty.
    fn outcome(rules: &[(&str, &str)], voices: &[Voice], line: &str) -> String {
        let rules = rules.iter().map(|&(action, pattern)| {
            let args = if pattern.is_empty() { json!({}) } else { json!({"command": pattern}) };
            let except = if pattern.starts_with("cat") { json!(["outside"]) } else { json!([]) };
            json!({"tools": ["shell"], "action": action, "args": args, "except": except})
        });
        let policy: Policy = serde_json::from_value(rules.collect()).unwrap();
        let arguments = Arguments::from_iter([("command".to_owned(), line.into())]);
        let call =
            JudgedCall { chat: "local:-1".parse().unwrap(), tool: "shell", arguments: &arguments };
        match policy.decide(&Roles::of([]), voices, call).decision {
            Decision::Allow => "allow".into(),
            Decision::Ask(needs) if needs[0].approvers == Approvers::Requester => "confirm".into(),
            Decision::Ask(needs) => format!("ask {}", needs.len()),
            Decision::Deny(denial) => format!("{denial:?}"),
        }
    }

    #[test]
    fn the_strictest_command_stands() {
        let rules = [("allow", "ls.*"), ("allow", "cat .*"), ("ask", "git .*"), ("ask", "make")];
        for (line, expected) in [
            ("ls | cat a", "allow"),
            ("ls; id", "NoRule"),
            ("ls $(id)", "NoRule"),
            ("'ls'", "NoRule"),
            ("X=1 ls", "NoRule"),
            ("git a; id", "NoRule"),
            ("sh -c 'git a'", "NoRule"),
            ("ls; 'git' a; git b", "ask 1"),
            ("git a && make", "ask 2"),
        ] {
            assert_eq!(outcome(&rules, &[], line), expected, "{line}");
        }
        assert_eq!(outcome(&rules, &[Voice::outside()], "ls"), "allow");
        assert_eq!(outcome(&rules, &[Voice::outside()], "ls; cat a"), "confirm");
    }

    #[test]
    fn deny_sees_the_whole_line_and_through_disguises() {
        let rules = [("allow", ""), ("deny", r"rm .*|.*\| *sh")];
        for line in ["ls; \\rm  a", "env /bin/rm a", "sh -c 'rm a'", "ls | sh", "x=rm; $x a"] {
            assert_eq!(outcome(&rules, &[], line), "Rule", "{line}");
        }
        assert_eq!(outcome(&rules, &[], "echo rm a"), "allow");
    }

    #[test]
    fn doubt_counts_against_the_line() {
        assert_eq!(outcome(&[("allow", "")], &[], "ls $((x))"), "allow");
        assert_eq!(outcome(&[("allow", "ls.*")], &[], "ls $((x))"), "NoRule");
        assert_eq!(outcome(&[("allow", "")], &[], "ls 'a"), "confirm");
        assert_eq!(outcome(&[("allow", "ls.*")], &[], "ls 'a"), "NoRule");
        assert_eq!(outcome(&[("ask", "")], &[], "sudo reboot"), "Catastrophic");
    }
}
