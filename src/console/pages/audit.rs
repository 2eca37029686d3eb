//! The newest rows of the audit log that pass a filter.

use axum::extract::{Query, State};
use maud::{Markup, html};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::chat::clock;
use crate::chat::text::{shorten, spell_out};
use crate::console::Shared;
use crate::console::layout::{Page, table};
use crate::gate::{Filter, Party, Record};
use crate::store::{Order, Result, Store};

const SHOWN: usize = 200;
/// The gateway shares this thread, so a search has an end. `doorkeep audit list` has none.
const SEARCHED: usize = 10_000;
const ARGUMENT_CHARS: usize = 300;

/// The filters in the page's query string.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    person: String,
    tool: String,
    outcome: String,
    session: String,
}

impl Asked {
    fn filter(&self) -> serde_json::Result<Filter> {
        fn read<T: DeserializeOwned>(text: &str) -> serde_json::Result<Option<T>> {
            Some(text.trim())
                .filter(|it| !it.is_empty())
                .map(|it| serde_json::from_value(it.into()))
                .transpose()
        }
        let person = read(&self.person)?;
        let tool = read(&self.tool)?;
        let session = read(&self.session)?;
        let outcomes = Vec::from_iter(read(&self.outcome.to_lowercase())?);
        Ok(Filter { person, tool, outcomes, session, call: None, since: None, until: None })
    }
}

/// The page of the audit log.
pub async fn show(State(console): Shared, Query(asked): Query<Asked>) -> Page {
    let found = match asked.filter() {
        Ok(filter) => table(
            ["Time", "Outcome", "Call", "Requester", "Decided by", "Chat"],
            rows(&console.core.store, &filter)?,
        ),
        Err(mistake) => html! { p.deny { (mistake) } },
    };
    let fields = [
        ("person", &asked.person, "telegram:1001"),
        ("tool", &asked.tool, "file_*"),
        ("outcome", &asked.outcome, "refused"),
        ("session", &asked.session, "telegram:-100123"),
    ];
    let content = html! {
        h1 { "Audit log " span.quiet { "up to " (SHOWN) " of the newest " (SEARCHED) " rows" } }
        form {
            @for (name, value, example) in fields { label { (name) input name=(name) value=(value) placeholder=(example); } }
            button { "Filter" }
        }
        (found)
    };
    Ok(console.page("Audit", &content))
}

fn rows(store: &Store, filter: &Filter) -> Result<Vec<Markup>> {
    let shown = store.audit_rows(Order::NewestFirst).take(SEARCHED).filter_map(|row| {
        let markup = row.map(|row| match serde_json::from_str::<Record>(&row.record) {
            Ok(record) => filter.admits(&record).then(|| cells(&record)),
            Err(_) => Some(html! { td.deny colspan="6" { "Row " (row.id) " cannot be read. Run doorkeep audit verify." } }),
        });
        markup.transpose()
    });
    shown.take(SHOWN).collect()
}

fn cells(record: &Record) -> Markup {
    let named = |party: &Option<Party>| {
        let (name, id) = party.as_ref().and_then(|it| it.name.as_ref().zip(it.id))?;
        Some(format!("{} ({id})", name.as_str()))
    };
    let arguments = Some(&record.arguments)
        .filter(|it| !it.is_null())
        .map(ToString::to_string)
        .unwrap_or_default();
    html! {
        td { (clock(record.at)) }
        td { (serde_json::json!(record.outcome).as_str().unwrap_or_default()) div.quiet { (record.reason) } }
        td { (record.tool.as_deref().unwrap_or_default()) code { (spell_out(&shorten(&arguments, ARGUMENT_CHARS))) } }
        td { (named(&record.requester).unwrap_or_default()) }
        td { (named(&record.actor).unwrap_or_default()) }
        td { (record.session) }
    }
}
