//! A call with everything that the log says of it, and a single row in full.

use axum::extract::{Path, State};
use maud::{Markup, html};
use serde_json::Value;

use super::parts::{damaged, deciders, meaning, moment, outcome, parties, party};
use crate::chat::text::spell_out;
use crate::console::layout::{Page, Problem};
use crate::console::widgets::{facts, table};
use crate::console::{Shared, names};
use crate::gate::{Event, Filter, Logged, Party, Record};
use crate::store::{Db, Order, Result};

/// Anyone can add a step by pressing, so a call's page shows only its first and its last so many.
const STEPS: usize = 100;
/// How many of a requester's earlier grants are looked at to find the one that a call ran under.
const GRANTS: usize = 20;

/// The page of the call `id`.
pub async fn call(State(console): Shared, Path(id): Path<String>) -> Page {
    let story = console.core.store.read_apart(move |db| story(db, &id.trim().to_lowercase()));
    let content = story.await?.ok_or_else(|| Problem::not_found("call in the audit log"))?;
    Ok(console.page("Audit", &content))
}

/// The page of the row with that `number`.
pub async fn row(State(console): Shared, Path(number): Path<String>) -> Page {
    let missing = || Problem::not_found("row in the audit log");
    let number = number.parse().map_err(|_| missing())?;
    let read =
        move |db: &Db<'_>| db.audit().get(number)?.map(|it| whole(db, &it.into())).transpose();
    let content = console.core.store.read_apart(read).await?.ok_or_else(missing)?;
    Ok(console.page("Audit", &content))
}

fn story(db: &Db<'_>, id: &str) -> Result<Option<Markup>> {
    let filter = Filter { call: Some(id.to_owned()), ..Filter::default() };
    let mut steps = filter.find(db, i64::MIN..=i64::MAX, Order::OldestFirst, STEPS)?;
    let Some(reached) = steps.last().map(|it| it.row.id) else { return Ok(None) };
    let rest = reached.saturating_add(1)..=i64::MAX;
    let latest = filter.find(db, rest, Order::NewestFirst, STEPS + 1)?;
    let has_gap = latest.len() > STEPS;
    steps.extend(latest.into_iter().take(STEPS).rev());

    let records = || steps.iter().filter_map(|it| it.record.as_ref());
    let is_aside = |it: &Record| {
        matches!(it.outcome, Event::PressRefused | Event::Joined | Event::Granted | Event::Revoked)
    };
    let first = records().next();
    let last = records().rfind(|it| !is_aside(it)).or(first);
    let mut content = html! { h1 { "Call " (id) } };
    if let Some((first, last)) = first.zip(last) {
        let refused = records().filter(|it| it.outcome == Event::PressRefused);
        let mut pressers: Vec<_> = refused.filter_map(|it| it.actor.as_ref()).collect();
        pressers.sort_by_key(|it| it.id);
        pressers.dedup_by_key(|it| it.id);
        // One approval of several has decided nothing yet.
        let decided = if last.outcome == Event::Endorsed { &[] } else { deciders(last) };
        let endorsers = last.approvers.iter().filter(|it| decided.iter().all(|by| by.id != it.id));
        let summary = facts([
            ("Tool", tool(first)),
            ("Outcome", verdict(last)),
            ("Requester", with_roles(&first.requester)),
            ("Chat", names::known_chat(db, first.session)?),
            ("Decided by", with_roles(decided)),
            ("Endorsed by", with_roles(endorsers)),
            ("Refused presses", with_roles(pressers)),
            ("Let through", passage(db, &steps)?),
            ("Grant", grant(db, id, &steps)?),
            ("Rules", rules(last)),
            ("Began", html! { (moment(first.at)) }),
            ("Last step", html! { (moment(last.at)) }),
        ]);
        content = html! {
            (content) (summary) (arguments("Arguments", &last.arguments))
            @if first.arguments != last.arguments { (arguments("Arguments as first asked for", &first.arguments)) }
        };
    }
    Ok(Some(html! {
        (content)
        h2 { "What happened" }
        @if has_gap {
            p.quiet { "These are its first and its last " (STEPS) " steps. " a href={ "/audit?call=" (id) } { "See all of them." } }
        }
        (table(&["Time", "Step", "By", "Row"], steps.iter().map(step)))
        @if let Some(first) = first { (voices(first)) }
    }))
}

fn step(Logged { row, record }: &Logged) -> [Markup; 4] {
    let link = html! { a href={ "/audit/row/" (row.id) } { (row.id) } };
    match record {
        Some(it) => [html! { (moment(it.at)) }, verdict(it), parties(&it.actor), link],
        None => [html! {}, damaged(row.id), html! {}, link],
    }
}

/// Why a call ran without a card, if a replay or a grant is why, with a link to that grant's call.
fn passage(db: &Db<'_>, steps: &[Logged]) -> Result<Markup> {
    let allowed = steps.iter().find_map(|it| {
        Some((it.row.id, it.record.as_ref().filter(|it| it.outcome == Event::Allowed)?))
    });
    let Some((row, call)) = allowed else { return Ok(html! {}) };
    let id_of = |it: &Option<Party>| it.as_ref().and_then(|it| it.id);
    let mut earlier = Vec::new();
    if !call.approvers.is_empty() {
        let filter = Filter {
            people: Vec::from_iter(id_of(&call.requester)),
            outcomes: vec![Event::Granted],
            sessions: vec![call.session],
            ..Filter::default()
        };
        earlier = filter.find(db, i64::MIN..=row, Order::NewestFirst, GRANTS)?;
    }
    // A grant's row gives a reason only if it covers other arguments than its own.
    let covers = |grant: &&Record| {
        (grant.session, &grant.tool) == (call.session, &call.tool)
            && id_of(&grant.requester) == id_of(&call.requester)
            && call.approvers.iter().any(|it| it.id == id_of(&grant.actor))
            && (grant.arguments == call.arguments || !grant.reason.is_empty())
    };
    let grant = earlier.iter().filter_map(|it| it.record.as_ref()).find(covers);
    Ok(html! {
        (call.reason)
        @if let Some(id) = grant.and_then(|it| it.call.as_ref()) {
            div { "The grant was given on the call " a href={ "/audit/" (id) } { (id) } "." }
        }
    })
}

/// What has become of the grant that was given on the call `id`, if one was.
fn grant(db: &Db<'_>, id: &str, steps: &[Logged]) -> Result<Markup> {
    let step =
        |event| steps.iter().filter_map(|it| it.record.as_ref()).find(|it| it.outcome == event);
    let Some(given) = step(Event::Granted) else { return Ok(html! {}) };
    let standing = db.grants().current()?.into_iter().find(|it| it.id == id);
    Ok(html! {
        "Given " @if given.reason.is_empty() { "for this very call" } @else { (given.reason) } ". "
        @if let Some(revoked) = step(Event::Revoked) { "Revoked at " (moment(revoked.at)) "." }
        @else if let Some(grant) = standing { "It stands until " (moment(grant.expires_at)) "." }
        @else { "It has ended." }
    })
}

fn whole(db: &Db<'_>, Logged { row, record }: &Logged) -> Result<Markup> {
    let content = match record {
        None => html! { p { (damaged(row.id)) } },
        Some(record) => html! {
            (facts([
                ("Time", html! { (moment(record.at)) }),
                ("Outcome", verdict(record)),
                ("Call", html! { @if let Some(id) = &record.call { a href={ "/audit/" (id) } { (id) } } }),
                ("Tool", tool(record)),
                ("Chat", names::known_chat(db, record.session)?),
                ("Requester", with_roles(&record.requester)),
                ("Pressed or given by", with_roles(&record.actor)),
                ("Approvers by then", with_roles(&record.approvers)),
                ("Rules", rules(record)),
            ]))
            (arguments("Arguments", &record.arguments))
            (voices(record))
        },
    };
    Ok(html! {
        h1 { "Row " (row.id) " of the audit log" }
        (content)
        details open[record.is_none()] {
            summary { "As it is stored" }
            pre { (spell_out(&row.record)) }
            p { "Hash: " code { (row.hash) } }
        }
    })
}

fn tool(record: &Record) -> Markup {
    html! { @if let Some(tool) = &record.tool { code { (spell_out(tool)) } } }
}

fn verdict(record: &Record) -> Markup {
    html! {
        (outcome(record.outcome)) " " (meaning(record.outcome))
        @if !record.reason.is_empty() { div.quiet { (record.reason) } }
    }
}

fn rules(record: &Record) -> Markup {
    let numbers: Vec<_> = record.rules.iter().map(usize::to_string).collect();
    html! { @if !numbers.is_empty() { (numbers.join(", ")) " " small.quiet { "as the config stood then" } } }
}

fn with_roles<'a>(people: impl IntoIterator<Item = &'a Party>) -> Markup {
    html! {
        @for person in people {
            div { (party(person)) @for role in person.roles.named() { " " small.quiet { "· " (role) } } }
        }
    }
}

/// Each argument whole. A text keeps its lines, and whatever would not show in it is spelled out.
fn arguments(heading: &str, arguments: &Value) -> Markup {
    let shown = |value: &Value| {
        let text = value.as_str().map_or_else(|| format!("{value:#}"), str::to_owned);
        html! { pre { (text.split('\n').map(spell_out).collect::<Vec<_>>().join("\n")) } }
    };
    html! {
        @if !arguments.is_null() {
            h2 { (heading) }
            @match arguments.as_object() {
                Some(all) if all.is_empty() => { p.quiet { "None." } }
                Some(all) => { @for (name, value) in all { div { code { (spell_out(name)) } } (shown(value)) } }
                None => (shown(arguments)),
            }
        }
    }
}

fn voices(record: &Record) -> Markup {
    let unnamed = record.voice_count.saturating_sub(record.voices.len());
    html! {
        @if !record.voices.is_empty() {
            h2 { "Voices in the prompt" }
            (with_roles(&record.voices))
            @if unnamed > 0 { p.quiet { "And " (unnamed) " more." } }
        }
    }
}
