//! The reports that wait for the staff, and the platform actions that were taken.

use std::collections::{BTreeSet, HashMap};

use axum::extract::{Query, State};
use jiff::Timestamp;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::Value;

use crate::chat::{MessageId, Name, UserId};
use crate::console::Shared;
use crate::console::layout::Page;
use crate::console::names::{known_chat, known_person, person};
use crate::console::widgets::{call_link, moment, table};
use crate::domain::Report;
use crate::policy::Masker;
use crate::store::{Db, Result, TakenAction};

const ACTIONS: usize = 50;
const REPORTS: usize = 100;

/// Where a page of actions begins.
#[derive(Deserialize)]
pub struct Paging {
    before: Option<i64>,
}

/// The page of moderation.
pub async fn show(State(console): Shared, Query(Paging { before }): Query<Paging>) -> Page {
    let config = console.core.services.get().config.clone();
    let content = console.core.store.read_apart(move |db| {
        let reports = db.reports().all()?;
        let reported = reports.iter().rev().filter_map(|(_, it)| it.author.clone()).collect();
        let view = View { db, masker: &config.masker, reported };
        Ok(html! {
            h1 { "Moderation" }
            @if before.is_none() { (view.open_reports(&reports)?) }
            (view.actions(before)?)
        })
    });
    Ok(console.page("Moderation", &content.await?))
}

struct View<'a> {
    db: &'a Db<'a>,
    masker: &'a Masker,
    /// The names of those who were reported, who may never have spoken to the bot.
    reported: HashMap<UserId, Name>,
}

impl View<'_> {
    fn open_reports(&self, reports: &[(Timestamp, Report)]) -> Result<Markup> {
        let open: Vec<_> = reports.iter().filter(|(_, it)| !it.is_closed).collect();
        let mut rows = Vec::new();
        for (at, report) in open.iter().take(REPORTS) {
            rows.push([
                moment(*at),
                html! {
                    p { (self.masker.mask(report.text.raw())) }
                    @if let Some(link) = &report.link { small { a href=(link) { "Go to the message" } } }
                },
                report.author.as_ref().map_or(html! { "the bot" }, |(id, name)| person(*id, Some(name))),
                known_chat(self.db, report.place.address)?,
                html! {
                    @for reporter in &report.reporters {
                        @let reason = self.masker.mask(reporter.reason.raw());
                        p { (person(reporter.id, Some(&reporter.name))) @if !reason.is_empty() { ": " (reason) } }
                    }
                },
            ]);
        }
        Ok(html! {
            h2 { "Open reports " span.quiet { "decide them in the staff's chat" } }
            (table(&["When", "Message", "Author", "Chat", "Reported by"], rows))
            @if open.len() > REPORTS { p.quiet { "These are the latest of " (open.len()) "." } }
        })
    }

    fn actions(&self, before: Option<i64>) -> Result<Markup> {
        let mut actions =
            self.db.action_history().page(before.unwrap_or(i64::MAX), ACTIONS as u32 + 1)?;
        let has_older = actions.len() > ACTIONS;
        actions.truncate(ACTIONS);
        let rows: Vec<_> = actions.iter().map(|it| self.row(it)).collect::<Result<_>>()?;
        Ok(html! {
            h2 { "Actions " span.quiet { "of the last 30 days" } }
            (table(&["When", "Action", "On", "By", "Why", "Chat", "Undone"], rows))
            nav.paging {
                @if before.is_some() { a href="/moderation" { "Newest" } }
                @if let Some(last) = actions.last().filter(|_| has_older) {
                    a href={ "/moderation?before=" (last.position) } { "Older" }
                }
            }
        })
    }

    fn row(&self, action: &TakenAction) -> Result<[Markup; 7]> {
        let call = action.call.as_ref();
        let reason = call.and_then(|it| it.arguments.get("reason")?.as_str());
        Ok([
            moment(action.at),
            html! {
                (action.summary) " " small { (call_link(&action.id)) }
                @if action.is_in_doubt { p.ask { "It is not known to have taken effect." } }
            },
            html! { @for id in self.targets(action)? { div { (self.named(id)?) } } },
            html! {
                @match call {
                    Some(call) => {
                        (person(action.requester, Some(&call.requester.sender.name)))
                        @for it in &call.approvers { div { "approved by " (person(it.id(), Some(&it.sender.name))) } }
                    }
                    None => { (known_person(self.db, action.requester)?) }
                }
            },
            html! { @if let Some(reason) = reason { p { (self.masker.mask(reason)) } } },
            known_chat(self.db, action.place.address)?,
            html! {
                @match (&action.undone_by, &action.undo) {
                    (Some(id), _) => { span.allow { "Yes" } ", by " (call_link(id)) }
                    (None, Some(_)) => { p { "No. " code { "/undo " (action.id) } } }
                    (None, None) => { span.quiet { "It cannot be" } }
                }
            },
        ])
    }

    /// The member that `action` names, or the authors of its messages as far as they are on record.
    fn targets(&self, action: &TakenAction) -> Result<BTreeSet<UserId>> {
        let at = action.place.address;
        // The summary outlasts the call, which goes when its requester is forgotten.
        let named = action
            .summary
            .split_once("user ")
            .and_then(|(_, rest)| rest.split([' ', ',', ';', '.']).next());
        if let Some(id) = named.and_then(|it| it.parse().ok()) {
            return Ok([UserId { network: at.chat.network, id }].into());
        }
        let mut authors = BTreeSet::new();
        let Some(call) = &action.call else { return Ok(authors) };
        let several =
            call.arguments.get("messages").and_then(Value::as_array).into_iter().flatten();
        let ids =
            several.chain(call.arguments.get("message")).filter_map(|it| it.as_str()?.parse().ok());
        for id in ids.map(MessageId) {
            authors.extend(match self.db.reports().about(at, id)? {
                Some(report) => report.author.map(|(id, _)| id),
                None => self.db.sightings().get(at, id)?.and_then(|it| it.author),
            });
        }
        Ok(authors)
    }

    fn named(&self, id: UserId) -> Result<Markup> {
        match self.reported.get(&id) {
            Some(name) => Ok(person(id, Some(name))),
            None => known_person(self.db, id),
        }
    }
}
