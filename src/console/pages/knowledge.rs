//! The knowledge sources, a search of them, and the questions that they did not answer.

use axum::extract::{Query, State};
use maud::{Markup, html};
use serde::Deserialize;

use crate::chat::text::shorten;
use crate::config::{Config, KnowledgeSource};
use crate::console::Shared;
use crate::console::layout::Page;
use crate::console::names::{known_chat, known_person};
use crate::console::widgets::{moment, table};
use crate::knowledge::{self, SourceState};
use crate::store::{Db, Result, Terms};

const HITS: usize = 10;
const FILES: usize = 50;
const GAPS: usize = 200;
const SAVED: u32 = 100;
const PASSAGE_CHARS: usize = 600;

/// What the search box sends.
#[derive(Deserialize)]
pub struct Search {
    #[serde(default)]
    q: String,
}

/// The page of knowledge.
pub async fn show(State(console): Shared, Query(Search { q }): Query<Search>) -> Page {
    let config = console.core.services.get().config.clone();
    let states = knowledge::source_states(&config).await;
    let found = match q.trim() {
        "" => html! {},
        question => search(&config, question).await,
    };
    let content = console.core.store.read_apart(move |db| {
        Ok(html! {
            h1 { "Knowledge" }
            @if config.knowledge.is_empty() {
                p.quiet { "The config has no knowledge source. Add a table such as [knowledge.docs], with the path of a folder." }
            } @else {
                form action="/knowledge" {
                    label.grow { "Search every source" input type="search" name="q" value=(q); }
                    button { "Search" }
                }
                (found)
                h2 { "Sources" }
                @match &states {
                    Ok(states) => { (sources(db, &config, states)?) }
                    Err(error) => { p.banner.deny { (error) } }
                }
            }
            (gaps(db, &config)?)
            (saved(db, &config)?)
        })
    });
    Ok(console.page("Knowledge", &content.await?))
}

async fn search(config: &Config, question: &str) -> Markup {
    let masker = &config.masker;
    let Some(terms) = Terms::of(question) else {
        return html! { p.banner { "That has only punctuation. Give a word." } };
    };
    let findings =
        match knowledge::search(config, config.knowledge.iter().collect(), question, &terms, HITS)
            .await
        {
            Ok(findings) => findings,
            Err(error) => return html! { p.banner.deny { (masker.mask(&error.to_string())) } },
        };
    let rows = findings.hits.iter().map(|hit| {
        [
            html! {
                @match &hit.url {
                    Some(url) => { a href=(url) { (hit.path) } }
                    None => { (hit.path) }
                }
                " " small.quiet { (hit.source) }
            },
            html! {
                strong { (masker.mask(&hit.heading)) }
                p { (shorten(&masker.mask(&hit.text), PASSAGE_CHARS)) }
            },
        ]
    });
    html! {
        @if let Some(error) = &findings.fallback {
            p.banner { "This search went by words alone, since " (masker.mask(&error.to_string())) }
        }
        @if findings.hits.is_empty() { p.quiet { "No passage fits that." } }
        @else { (table(&["File", "Passage"], rows)) }
    }
}

fn sources(db: &Db<'_>, config: &Config, states: &[SourceState]) -> Result<Markup> {
    let mut rows = Vec::new();
    for ((name, source), found) in config.knowledge.iter().zip(states) {
        rows.push([
            html! { strong { (name) } @if source.trusted { " " small.quiet { "trusted" } } },
            state(found),
            html! { code { (source.path.display()) } },
            readers(db, name, source)?,
        ]);
    }
    Ok(table(&["Source", "State", "Folder", "Serves"], rows))
}

fn state(state: &SourceState) -> Markup {
    let unreadable = state.unreadable.len();
    html! {
        @if let Some(error) = &state.folder_error { p.deny { "The folder cannot be read: " (error) } }
        @match state.documents {
            None => { p.ask { "Not indexed yet" } }
            Some(0) => { p.ask { "No documents" } }
            Some(1) => { p.allow { "1 document" } }
            Some(count) => { p.allow { (count) " documents" } }
        }
        @if unreadable > 0 {
            details {
                summary.deny { (unreadable) " cannot be read" }
                ul { @for (path, cause) in state.unreadable.iter().take(FILES) { li { code { (path) } ": " (cause) } } }
                p.quiet { code { "doorkeep knowledge index" } " tries them again, and names them all." }
            }
        }
    }
}

fn readers(db: &Db<'_>, name: &str, source: &KnowledgeSource) -> Result<Markup> {
    Ok(html! {
        @match (&source.chats, name.split_once('/')) {
            (Some(chats), _) => { @for chat in chats { p { (known_chat(db, *chat)?) } } }
            (None, Some((community, _))) => { "every chat of " (community) }
            (None, None) => { "every chat" }
        }
    })
}

fn gaps(db: &Db<'_>, config: &Config) -> Result<Markup> {
    let gaps = db.gaps().all()?;
    let mut rows = Vec::new();
    for gap in gaps.iter().take(GAPS) {
        rows.push([
            html! { p { (config.masker.mask(gap.question.raw())) } },
            html! { (gap.people) },
            known_chat(db, gap.chat)?,
            moment(gap.at),
        ]);
    }
    Ok(html! {
        h2 { "Unanswered questions " span.quiet { "those that most people asked come first" } }
        (table(&["Question", "People", "Chat", "Last asked"], rows))
        @if gaps.len() > GAPS { p.quiet { code { "doorkeep knowledge gaps" } " lists all " (gaps.len()) "." } }
    })
}

fn saved(db: &Db<'_>, config: &Config) -> Result<Markup> {
    let count = db.saved_listing().count()?;
    let mut rows = Vec::new();
    for answer in db.saved_listing().latest(SAVED)? {
        rows.push([
            html! { p { (shorten(&config.masker.mask(answer.text.raw()), PASSAGE_CHARS)) } },
            known_chat(db, answer.chat)?,
            known_person(db, answer.saver)?,
            html! { (answer.id) },
        ]);
    }
    Ok(html! {
        h2 { "Saved answers" }
        (table(&["Answer", "Chat", "Saved by", "Number"], rows))
        @if count > SAVED.into() { p.quiet { "These are the latest of " (count) ". /saved lists those of a chat." } }
    })
}
