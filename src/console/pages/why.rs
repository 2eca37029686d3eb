//! What became of each recent message.

use std::str::FromStr;

use axum::extract::{Query, State};
use axum::http::StatusCode;
use clap::ValueEnum;
use maud::{Markup, html};
use serde::Deserialize;

use crate::chat::MessageId;
use crate::console::layout::{Page, Problem};
use crate::console::lookup::typed;
use crate::console::names::{known_chat, known_person};
use crate::console::paging::Pages;
use crate::console::state::Shared;
use crate::console::widgets::{moment, table};
use crate::domain::Fate;
use crate::i18n::Language;
use crate::store::{Db, FateFilter, FateRecord, Result};

const SHOWN: u32 = 100;

/// The filters in the page's query string.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    chat: String,
    person: String,
    message: String,
    fate: String,
    before: Option<i64>,
}

impl Asked {
    fn filter(&self) -> Result<FateFilter, Problem> {
        let link =
            |it: &str| MessageId::in_link(it).ok_or("Give a message's id, or the link to it.");
        Ok(FateFilter {
            chat: read(&self.chat, FromStr::from_str)?,
            person: read(&self.person, FromStr::from_str)?,
            message: read(&self.message, link)?,
            fate: read(&self.fate, |it| Fate::from_str(it, true))?,
            before: self.before,
        })
    }
}

fn read<T, E: ToString>(
    text: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>, Problem> {
    let parsed = typed(text).map(parse).transpose();
    parsed.map_err(|mistake| Problem(StatusCode::BAD_REQUEST, mistake.to_string()))
}

/// The page of recent messages.
pub async fn show(State(console): Shared, Query(asked): Query<Asked>) -> Page {
    let filter = asked.filter()?;
    let store = &console.core.store;
    store.write_fates();
    let (rows, older) = store
        .read_apart(move |db| {
            let mut records = db.fates().newest(&filter, SHOWN + 1)?;
            let has_more = !records.split_off(records.len().min(SHOWN as usize)).is_empty();
            let rows = records.iter().map(|it| cells(db, it)).collect::<Result<Vec<_>>>()?;
            Ok((rows, records.last().filter(|_| has_more).map(|it| it.id)))
        })
        .await?;
    let fields = [
        ("chat", "Chat", &asked.chat, "telegram:-100123"),
        ("person", "Person", &asked.person, "telegram:1001"),
        ("message", "Message", &asked.message, "an id or a link"),
    ];
    let filters = fields.iter().map(|&(name, _, value, _)| (name, value.as_str()));
    let pages = Pages::new("/why", filters.chain([("fate", asked.fate.as_str())]));
    let content = html! {
        h1 { "Why did it not answer?" }
        p.quiet {
            "What became of each message of the last three days. No text is kept for this. A message that is "
            "missing never reached the bot, and " code { "doorkeep doctor" } " may say why."
        }
        form {
            @for (name, label, value, example) in fields {
                label { (label) input name=(name) value=(value) placeholder=(example); }
            }
            label { "Fate" select name="fate" {
                option value="" { "any" }
                @for &fate in Fate::value_variants() {
                    option value=(fate.name()) selected[filter.fate == Some(fate)] { (label(fate)) }
                }
            } }
            button { "Filter" }
        }
        (table(&["Time", "Chat", "Sender", "Fate", "Why"], rows))
        (pages.links(None, older.map(|id| ("before", id))))
    };
    Ok(console.page("Why", &content))
}

/// A fate in a few words, coloured by whether the operator should look into it.
pub(super) fn badge(fate: Fate) -> Markup {
    let class = match fate {
        Fate::Answered => "allow",
        Fate::ModelDown | Fate::ModelFailed | Fate::OwnFault | Fate::ReplyRefused => "deny",
        Fate::NotAddressed | Fate::FromBot | Fate::Merged | Fate::Silent | Fate::Stopped => "quiet",
        _ => "ask",
    };
    html! { span class=(class) { (label(fate)) } }
}

fn label(fate: Fate) -> String {
    fate.name().replace('_', " ")
}

fn cells(db: &Db<'_>, record: &FateRecord) -> Result<[Markup; 5]> {
    let why = html! {
        (Language::English.say(record.fate.into()))
        @if let Some(detail) = &record.detail { div { code { (detail) } } }
        @if let Some(remedy) = record.fate.remedy().filter(|_| record.fate != Fate::NotAddressed) {
            div.quiet { (remedy) }
        }
    };
    Ok([
        html! { (moment(record.at)) div { small.quiet { "message " (record.message.0) } } },
        known_chat(db, record.session)?,
        known_person(db, record.sender)?,
        badge(record.fate),
        why,
    ])
}
