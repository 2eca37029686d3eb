//! The rows of the audit log that pass a filter, a page at a time.

use axum::extract::{Query, State};
use jiff::Timestamp;
use maud::{Markup, html};
use serde::Deserialize;

use super::parts::{STAGES, damaged, deciders, moment, outcome, parties};
use crate::chat::text::{shorten, spell_out};
use crate::console::layout::Page;
use crate::console::lookup::{self, BadFilter, MOST_MATCHES, or_complaint, typed};
use crate::console::paging::Pages;
use crate::console::widgets::table;
use crate::console::{Shared, names};
use crate::gate::{Event, Filter, Logged, parse_time};
use crate::policy::Glob;
use crate::store::{Db, Order, Result};

const SHOWN: usize = 50;
const ARGUMENT_CHARS: usize = 120;
const HEADINGS: [&str; 6] = ["Time", "Outcome", "Call", "Requester", "Decided by", "Chat"];

/// The page's query string.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    person: String,
    tool: String,
    outcome: String,
    session: String,
    call: String,
    since: String,
    until: String,
    /// The page ends just before the row with this number, or else begins just `after` one.
    before: String,
    after: String,
}

/// The page of the audit log.
pub async fn list(State(console): Shared, Query(asked): Query<Asked>) -> Page {
    let form = asked.form();
    let found = console.core.store.read_apart(move |db| or_complaint(asked.page(db))).await?;
    Ok(console.page("Audit", &html! { h1 { "Audit log" } (form) (found) }))
}

impl Asked {
    /// Each text field's name, label, value and example.
    fn fields(&self) -> [(&'static str, &'static str, &str, &'static str); 6] {
        [
            ("person", "Person", &self.person, "Name or id"),
            ("session", "Chat", &self.session, "Title or id"),
            ("tool", "Tool", &self.tool, "file_*"),
            ("call", "Call id", &self.call, "As on its card"),
            ("since", "Since (UTC)", &self.since, "2026-03-01 or 7d"),
            ("until", "Before (UTC)", &self.until, "2026-03-02 14:30"),
        ]
    }

    fn chosen_outcome(&self) -> Option<Event> {
        serde_json::from_value(self.outcome.trim().to_lowercase().into()).ok()
    }

    fn form(&self) -> Markup {
        let chosen = self.chosen_outcome();
        html! {
            form action="/audit" {
                @for (name, label, value, example) in self.fields() {
                    label { (label) input name=(name) value=(value) placeholder=(example); }
                }
                label { "Outcome" select name="outcome" {
                    option value="" { "Any" }
                    @for (stage, events) in STAGES {
                        optgroup label=(stage) {
                            @for &event in events {
                                option value=(event.name()) selected[chosen == Some(event)] { (event.name()) }
                            }
                        }
                    }
                } }
                button { "Filter" }
            }
        }
    }

    fn filter(&self, db: &Db<'_>) -> Result<Filter, BadFilter> {
        let since = time(&self.since)?;
        let until = time(&self.until)?;
        if since.zip(until).is_some_and(|(since, until)| since >= until) {
            return Err(BadFilter::EmptyPeriod(self.since.clone(), self.until.clone()));
        }
        let outcome = typed(&self.outcome)
            .map(|text| self.chosen_outcome().ok_or_else(|| BadFilter::Outcome(text.to_owned())));
        let tool = typed(&self.tool).map(|text| Glob::try_from(text.to_owned())).transpose();
        let known = || Ok([db.audit_index().people()?, db.catalogue().people()?].concat());
        let people = typed(&self.person).map(|text| lookup::people(text, known)).transpose()?;
        let chats = typed(&self.session).map(|text| lookup::chats(db, text)).transpose()?;
        if chats.as_ref().is_some_and(|it| it.len() > MOST_MATCHES) {
            return Err(BadFilter::Vague(self.session.clone()));
        }
        Ok(Filter {
            people: people.unwrap_or_default(),
            tool: tool.map_err(|mistake| BadFilter::Tool(mistake.to_string()))?,
            outcomes: Vec::from_iter(outcome.transpose()?),
            sessions: chats.into_iter().flatten().collect(),
            call: typed(&self.call).map(|id| id.trim_matches('`').to_lowercase()),
            since,
            until,
        })
    }

    fn page(&self, db: &Db<'_>) -> Result<Markup, BadFilter> {
        let before = row_number(&self.before)?;
        let after = row_number(&self.after)?.filter(|_| before.is_none());
        let first = after.map_or(i64::MIN, |it| it.saturating_add(1));
        let last = before.map_or(i64::MAX, |it| it.saturating_sub(1));
        let order = if after.is_some() { Order::OldestFirst } else { Order::NewestFirst };
        let mut rows = self.filter(db)?.find(db, first..=last, order, SHOWN + 1)?;
        let goes_on = rows.len() > SHOWN;
        rows.truncate(SHOWN);
        rows.sort_by_key(|it| std::cmp::Reverse(it.row.id));

        let has_newer = if after.is_some() { goes_on } else { before.is_some() };
        let has_older = after.is_some() || goes_on;
        let newer = has_newer.then(|| ("after", rows.first().map_or(last, |it| it.row.id)));
        let older = has_older.then(|| ("before", rows.last().map_or(first, |it| it.row.id)));
        let filters = self.fields().map(|(name, _, value, _)| (name, value));
        let pages = Pages::new("/audit", filters.into_iter().chain([("outcome", &*self.outcome)]));
        let rows = rows.iter().map(|it| cells(db, it)).collect::<Result<Vec<_>>>()?;
        Ok(html! { (table(&HEADINGS, rows)) (pages.links(newer, older)) })
    }
}

fn time(field: &str) -> Result<Option<Timestamp>, BadFilter> {
    let read = |text: &str| parse_time(text).map_err(|why| BadFilter::Time(text.to_owned(), why));
    typed(field).map(read).transpose()
}

fn row_number(field: &str) -> Result<Option<i64>, BadFilter> {
    typed(field).map(|text| text.parse().map_err(|_| BadFilter::Row(text.to_owned()))).transpose()
}

fn cells(db: &Db<'_>, Logged { row, record }: &Logged) -> Result<[Markup; HEADINGS.len()]> {
    let Some(record) = record else {
        let mut cells = HEADINGS.map(|_| html! {});
        cells[2] = damaged(row.id);
        return Ok(cells);
    };
    let link = match &record.call {
        Some(call) => format!("/audit/{call}"),
        None => format!("/audit/row/{}", row.id),
    };
    let arguments = Some(&record.arguments).filter(|it| !it.is_null()).map(ToString::to_string);
    Ok([
        html! { (moment(record.at)) },
        html! {
            (outcome(record.outcome))
            @if record.outcome == Event::PressRefused { div.quiet { "pressed by" } (parties(&record.actor)) }
            @if !record.reason.is_empty() { div.quiet { (shorten(&record.reason, ARGUMENT_CHARS)) } }
        },
        html! {
            a href=(link) {
                @match &record.tool {
                    Some(tool) => (spell_out(&shorten(tool, ARGUMENT_CHARS))),
                    None => { "Row " (row.id) }
                }
            }
            @if let Some(call) = &record.call { " " small.quiet { (call) } }
            @if let Some(text) = arguments { div { code { (spell_out(&shorten(&text, ARGUMENT_CHARS))) } } }
        },
        parties(&record.requester),
        parties(deciders(record)),
        names::known_chat(db, record.session)?,
    ])
}
