//! A transcript as a conversation to read, whether it is current, closed or a side one.

use std::collections::BTreeMap;

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use serde::Deserialize;

use super::parts::{kind, title};
use crate::chat::{Address, clock};
use crate::console::layout::{Page, Problem};
use crate::console::pages::why;
use crate::console::paging::Pages;
use crate::console::{Shared, names};
use crate::context::{Entry, EntryId};
use crate::domain::{Fate, TranscriptId};
use crate::store::{Dated, Db, FateFilter, Result};

const SHOWN: u32 = 100;
/// How many entries are shown before the one that a search has found.
const LEAD: u32 = 10;

/// The page's query string. Without one, the page shows the end of the transcript.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    /// The entry that the page begins with.
    from: String,
    /// An entry that a search has found.
    at: String,
}

/// The page of the transcript `id`.
pub async fn transcript(
    State(console): Shared,
    Path(id): Path<String>,
    Query(asked): Query<Asked>,
) -> Page {
    let missing = || Problem::not_found("transcript");
    let id = TranscriptId(id.parse().map_err(|_| missing())?);
    let content = console.core.store.read_apart(move |db| read(db, id, &asked)).await?;
    Ok(console.page("Sessions", &content.ok_or_else(missing)?))
}

fn read(db: &Db<'_>, id: TranscriptId, asked: &Asked) -> Result<Option<Markup>> {
    let catalogue = db.catalogue();
    let Some(listed) = catalogue.transcript(id)? else { return Ok(None) };
    let found = asked.at.parse().ok().map(EntryId);
    let first = match (asked.from.parse(), found) {
        (Ok(from), _) => Some(EntryId(from)),
        (_, Some(found)) => catalogue.step_back(id, found, LEAD)?,
        _ => catalogue.step_back(id, EntryId(i64::MAX), SHOWN)?,
    };
    let first = first.unwrap_or_default();
    let mut entries = catalogue.entries(id, first, SHOWN + 1)?;
    let newer = entries.get(SHOWN as usize).map(|it| ("from", it.id.0));
    let older = catalogue.step_back(id, first, SHOWN)?.map(|it| ("from", it.0));
    entries.truncate(SHOWN as usize);
    let links = Pages::new(&format!("/transcripts/{}", id.0), []).links(newer, older);
    let unseen = unseen_replies(db, listed.session, &entries)?;
    Ok(Some(html! {
        h1 {
            a href={ "/sessions/" (listed.session) } { bdi { (title(db, listed.session)?) } }
            " " small.quiet { (kind(listed.standing)) }
        }
        (links)
        @if entries.is_empty() { p.quiet { "It has no entries here. They may have expired, or been erased." } }
        @for entry in &entries { (shown(entry, found, unseen.get(&entry.id).copied())) }
        (links)
    }))
}

/// The replies among `entries` that people have not seen, each with the reason.
fn unseen_replies(
    db: &Db<'_>,
    session: Address,
    entries: &[Dated],
) -> Result<BTreeMap<EntryId, Fate>> {
    let mut fates = BTreeMap::new();
    for fate in [Fate::Sending, Fate::ReplyRefused] {
        let filter = FateFilter { chat: Some(session), fate: Some(fate), ..FateFilter::default() };
        fates.extend(db.fates().newest(&filter, u32::MAX)?.iter().map(|it| (it.message, fate)));
    }
    let mut unseen = BTreeMap::new();
    let mut of_this_turn = None;
    for Dated { id, entry, .. } in entries {
        match entry {
            Entry::Said(said) => {
                of_this_turn = said.stamp.as_ref().and_then(|it| fates.get(&it.message?))
            }
            Entry::Reply { calls, .. } if calls.is_empty() => {
                unseen.extend(of_this_turn.map(|&fate| (*id, fate)))
            }
            _ => {}
        }
    }
    Ok(unseen)
}

fn shown(Dated { id, at, entry }: &Dated, found: Option<EntryId>, unseen: Option<Fate>) -> Markup {
    let speaker = match entry {
        Entry::Said(said) => names::person(said.author.id, Some(&said.author.name)),
        Entry::Reply { .. } => html! { "The agent" },
        Entry::Result { failed: false, .. } => html! { "A tool's result" },
        Entry::Result { failed: true, .. } => html! { "A tool's failure" },
        Entry::Note { .. } => html! { "The gateway" },
    };
    html! {
        section id={ "entry-" (id.0) } {
            div {
                strong { (speaker) } " " small.quiet { (clock(*at)) }
                @if let Some(fate) = unseen { " " (why::badge(fate)) }
                @if found == Some(*id) { " " mark { "Found" } }
            }
            pre dir="auto" { (entry.verbatim()) }
        }
    }
}
