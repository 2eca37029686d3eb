//! The sessions, searched by chat, person and text.

use std::collections::{HashMap, HashSet};

use axum::extract::{Query, State};
use maud::{Markup, html};
use serde::Deserialize;

use super::parts::{kind, speakers, title};
use crate::chat::text::{one_line, shorten};
use crate::chat::{Address, clock};
use crate::console::Shared;
use crate::console::layout::Page;
use crate::console::lookup::{self, BadFilter, or_complaint, plain, typed};
use crate::console::paging::Pages;
use crate::console::widgets::table;
use crate::context::EntryId;
use crate::store::{Db, Listed, Result, Standing, Wording};

const SHOWN: usize = 50;
const SPEAKERS: usize = 3;
/// A search stops after so many messages, so that a common word costs no more than a rare one.
const MOST_HITS: u32 = 10_000;
const EXCERPT_CHARS: usize = 160;
/// How many characters of an excerpt come before the word that was found.
const LEAD_CHARS: usize = 40;

/// The page's query string.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    chat: String,
    person: String,
    text: String,
    page: String,
}

/// A row of the list.
struct Found {
    transcript: Listed,
    /// Its newest entry that has the text.
    hit: Option<EntryId>,
}

/// The page of sessions.
pub async fn list(State(console): Shared, Query(asked): Query<Asked>) -> Page {
    let form = html! {
        form action="/sessions" {
            label { "Chat" input name="chat" value=(asked.chat) placeholder="Title, thread or id"; }
            label { "Person" input name="person" value=(asked.person) placeholder="Name or id"; }
            label { "Text" input name="text" value=(asked.text) placeholder="Words that were said"; }
            button { "Search" }
        }
    };
    let found = console.core.store.read_apart(move |db| or_complaint(asked.results(db))).await?;
    Ok(console.page("Sessions", &html! { h1 { "Sessions" } (form) (found) }))
}

impl Asked {
    fn results(&self, db: &Db<'_>) -> Result<Markup, BadFilter> {
        let wording = typed(&self.text)
            .map(|text| Wording::parse(text).ok_or_else(|| BadFilter::NoWords(text.to_owned())))
            .transpose()?;
        let mut transcripts = self.of_chat_and_person(db)?;
        // What someone said is in one transcript of a session, and the list must lead to that one.
        let is_by_transcript = wording.is_some() || typed(&self.person).is_some();
        if !is_by_transcript {
            transcripts = one_for_each_session(&transcripts);
        }
        let mut is_cut = false;
        let found: Vec<_> = match &wording {
            None => {
                transcripts.into_iter().map(|transcript| Found { transcript, hit: None }).collect()
            }
            Some(wording) => {
                let ids: Vec<_> = transcripts.iter().map(|it| it.id).collect();
                let hits = db.wide_search().find(wording, &ids, MOST_HITS)?;
                is_cut = hits.len() == MOST_HITS as usize;
                let mut left: HashMap<_, _> = ids.into_iter().zip(transcripts).collect();
                let first =
                    |(entry, id)| Some(Found { transcript: left.remove(&id)?, hit: Some(entry) });
                hits.into_iter().filter_map(first).collect()
            }
        };

        let filters = [("chat", &*self.chat), ("person", &self.person), ("text", &self.text)];
        let (shown, links) = Pages::new("/sessions", filters).numbered(&found, SHOWN, &self.page);
        let rows = shown.iter().map(|it| cells(db, it, wording.as_ref()));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        Ok(html! {
            @if !found.is_empty() {
                p.quiet {
                    (found.len()) @if is_by_transcript { " transcript" } @else { " session" }
                    @if found.len() > 1 { "s, the latest first" } "."
                    @if is_cut { " They hold the newest " (MOST_HITS) " matches. Add a word, a chat or a person to reach older ones." }
                }
            }
            (table(&["Chat", "Transcript", "Speakers", "Last active"], rows))
            (links)
        })
    }

    /// The transcripts that pass those two filters, the last active first.
    fn of_chat_and_person(&self, db: &Db<'_>) -> Result<Vec<Listed>, BadFilter> {
        let catalogue = db.catalogue();
        let mut transcripts = catalogue.transcripts()?;
        if let Some(text) = typed(&self.chat) {
            let chats: HashSet<_> =
                lookup::chats(db, text)?.into_iter().map(Address::shortest).collect();
            transcripts.retain(|Listed { session, .. }| {
                chats.contains(&session.shortest()) || chats.contains(&session.chat.into())
            });
        }
        if let Some(text) = typed(&self.person) {
            let people = lookup::people(text, || catalogue.people())?;
            let theirs: HashSet<_> = catalogue.spoken_in_by(&people)?.into_iter().collect();
            transcripts.retain(|it| theirs.contains(&it.id));
        }
        Ok(transcripts)
    }
}

/// Each session's current transcript, or else its last active one, in the order of `transcripts`.
fn one_for_each_session(transcripts: &[Listed]) -> Vec<Listed> {
    let current = transcripts.iter().filter(|it| it.standing == Standing::Current);
    let current: HashMap<_, _> = current.map(|it| (it.session, it)).collect();
    let mut seen = HashSet::new();
    let firsts = transcripts.iter().filter(|it| seen.insert(it.session));
    firsts.map(|it| **current.get(&it.session).unwrap_or(&it)).collect()
}

fn cells(db: &Db<'_>, found: &Found, wording: Option<&Wording>) -> Result<[Markup; 4]> {
    let Listed { id, session, standing } = found.transcript;
    let activity = db.catalogue().activity(id)?;
    let hit = found.hit.map(|entry| db.catalogue().entries(id, entry, 1)).transpose()?;
    let hit = hit.and_then(|mut it| it.pop()).zip(wording);
    let place = found.hit.map(|EntryId(entry)| format!("?at={entry}#entry-{entry}"));
    Ok([
        html! { a href={ "/sessions/" (session) } { bdi { (title(db, session)?) } } " " small.quiet { (session) } },
        html! {
            a href={ "/transcripts/" (id.0) (place.unwrap_or_default()) } { (kind(standing)) }
            " " small.quiet { (activity.entries) @if activity.entries == 1 { " entry" } @else { " entries" } }
            @if let Some((hit, wording)) = hit {
                div { q { bdi { (excerpt(&hit.entry.spoken().unwrap_or_default(), wording.key_word())) } } }
            }
        },
        speakers(&activity, SPEAKERS),
        html! { (clock(activity.last_active)) },
    ])
}

/// The part of `text` around `word`, or its beginning if the word has another form there.
fn excerpt(text: &str, word: &str) -> String {
    let line = one_line(text);
    let folded = plain(&line);
    let before = folded.split_once(&plain(word)).map_or(0, |(before, _)| before.chars().count());
    // Folding may lengthen a text, as it does Korean, so the place is scaled back.
    let before = before * line.chars().count() / folded.chars().count().max(1);
    let skipped = before.saturating_sub(LEAD_CHARS);
    let rest: String = line.chars().skip(skipped).collect();
    format!("{}{}", if skipped > 0 { "…" } else { "" }, shorten(&rest, EXCERPT_CHARS))
}
