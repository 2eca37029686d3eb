//! Every tool against every role, with the rules behind each result.

use std::iter::once;
use std::sync::Arc;

use maud::{Markup, html};
use toml::{Table, Value};

use crate::chat::Address;
use crate::config::CommunityPolicy;
use crate::console::widgets::table;
use crate::policy::{Action, Cell, Coverage, Fallback, Masker, Survey};
use crate::tools::Tool;

/// The table of `tools`, if they are known, and the table of rules that it links to.
pub(super) fn tables(
    policy: &CommunityPolicy<'_>,
    masker: &Masker,
    tools: Option<&[Arc<dyn Tool>]>,
    chat: Option<Address>,
) -> Markup {
    let coverage = tools.map(|tools| {
        let tools = tools.iter().map(|it| (it.spec().name.as_str(), &*it.spec().schema)).collect();
        Survey { policy: policy.rules, roster: policy.roles, blocked: policy.blocked, tools, chat }
            .coverage()
    });
    let conditions: Vec<_> =
        policy.written.iter().map(|rule| masker.mask(&condition(rule)).into_owned()).collect();
    let flags = coverage.as_ref().map_or(&[][..], |it| &it.flags);
    let rules = (1..).zip(policy.rules.rules()).zip(&policy.written).map(|((number, rule), written)| {
        let keys = written.iter().filter(|(key, _)| *key != "action");
        let lines: Vec<_> = keys.map(|(key, value)| format!("{key} = {value}")).collect();
        [
            html! { span id={ "rule-" (number) } { (number) } },
            result(rule.action),
            html! {
                pre { (masker.mask(&lines.join("\n"))) }
                @for flag in flags.iter().filter(|it| it.rule == number) { p.ask { (flag.problem) } }
            },
        ]
    });
    html! {
        @if let Some(coverage) = &coverage {
            h2 { "Tools and roles " span.quiet { "the first line that fits a call decides it" } }
            @for flag in flags { p.ask { (links(&[flag.rule])) ": " (flag.problem) } }
            (by_role(coverage, &conditions))
        }
        h2 { "Rules " span.quiet { "the strictest that matches decides" } }
        (table(&["Rule", "Action", "Keys"], rules))
    }
}

/// Tools that no rule is about are only named, since each of their cells would say the same.
fn by_role(coverage: &Coverage, conditions: &[String]) -> Markup {
    let (off, ruled): (Vec<_>, Vec<_>) =
        coverage.tools.iter().partition(|row| row.roles.values().all(|cell| cell.rules.is_empty()));
    let headings: Vec<_> = once("Tool").chain(coverage.roles.iter().map(String::as_str)).collect();
    let rows = ruled.iter().map(|row| {
        let cells = coverage.roles.iter().filter_map(|role| row.roles.get(role));
        once(html! { strong { (row.tool) } }).chain(cells.map(|it| cell(it, conditions)))
    });
    let off: Vec<_> = off.iter().map(|row| row.tool.as_str()).collect();
    html! {
        (table(&headings, rows))
        @if !off.is_empty() { p.quiet { "Denied to everyone, since no rule applies: " (off.join(", ")) "." } }
    }
}

fn cell(cell: &Cell, conditions: &[String]) -> Markup {
    html! {
        @for &(action, number) in &cell.conditional {
            p { (result(action)) " " (conditions.get(number - 1).map_or("", String::as_str)) " " small { (links(&[number])) } }
        }
        p {
            @if !cell.conditional.is_empty() { "otherwise " }
            @match &cell.otherwise {
                Fallback::Ruled(action, rules) => { (result(*action)) " " small { (links(rules)) } }
                Fallback::NoRule => { (result(Action::Deny)) " " small.quiet { "no rule" } }
                Fallback::Blocked => { (result(Action::Deny)) " " small.quiet { "access.blocked" } }
            }
        }
    }
}

/// When `rule` matches, in words.
fn condition(rule: &Table) -> String {
    let patterns = rule.get("args").and_then(Value::as_table).into_iter().flatten();
    let arguments = patterns
        .map(|(key, pattern)| format!("{key} matches “{}”", pattern.as_str().unwrap_or_default()));
    let chats = rule.get("chats").and_then(Value::as_array).map(|chats| {
        let chats: Vec<_> = chats.iter().filter_map(Value::as_str).collect();
        format!("the chat is {}", chats.join(" or "))
    });
    format!("if {}", arguments.chain(chats).collect::<Vec<_>>().join(" and "))
}

fn result(action: Action) -> Markup {
    html! { span class=(action) { (action) } }
}

fn links(rules: &[usize]) -> Markup {
    html! {
        @for (index, number) in rules.iter().enumerate() {
            @if index > 0 { ", " }
            a href={ "#rule-" (number) } { "rule " (number) }
        }
    }
}
