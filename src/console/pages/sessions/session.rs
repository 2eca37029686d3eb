//! One session: its transcripts, and what the model would be sent in its next turn.

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use serde::Deserialize;

use super::parts::{kind, speakers, title};
use crate::chat::{Address, clock};
use crate::console::layout::{Page, Problem};
use crate::console::paging::Pages;
use crate::console::widgets::{facts, table};
use crate::console::{Core, Shared};
use crate::store::{Db, Listed, Result, Standing, Transcript};

const SHOWN: usize = 10;
const SPEAKERS: usize = 5;

/// The page's query string.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    page: String,
}

/// The page of the session at `address`.
pub async fn session(
    State(console): Shared,
    Path(address): Path<String>,
    Query(asked): Query<Asked>,
) -> Page {
    let missing = || Problem::not_found("session");
    let address: Address = address.parse().map_err(|_| missing())?;
    let read = move |db: &Db<'_>| {
        let all = db.catalogue().transcripts_of(address)?;
        let Some(main) = all.iter().find(|it| it.standing != Standing::Side).or(all.first()) else {
            return Ok(None);
        };
        Ok(Some((db.transcripts().get(main.id)?, overview(db, main.session, &all, &asked.page)?)))
    };
    let (latest, overview) = console.core.store.read_apart(read).await?.ok_or_else(missing)?;
    let prompt = next_prompt(&console.core, &latest).await?;
    Ok(console.page("Sessions", &html! { (overview) (prompt) }))
}

fn overview(db: &Db<'_>, session: Address, all: &[Listed], page: &str) -> Result<Markup> {
    let (shown, links) = Pages::new(&format!("/sessions/{session}"), []).numbered(all, SHOWN, page);
    let cells = |it: &Listed| {
        let activity = db.catalogue().activity(it.id)?;
        Ok([
            html! { a href={ "/transcripts/" (it.id.0) } { (kind(it.standing)) } },
            speakers(&activity, SPEAKERS),
            html! { (activity.entries) },
            html! { (clock(activity.started)) },
            html! { (clock(activity.last_active)) },
        ])
    };
    let rows = shown.iter().map(cells).collect::<Result<Vec<_>>>()?;
    Ok(html! {
        h1 { bdi { (title(db, session)?) } " " small.quiet { (session) } }
        p {
            a href={ "/why?chat=" (session) } { "What became of its messages" } " · "
            a href={ "/audit?session=" (session) } { "Its audit rows" } " · "
            a href={ "/sessions?chat=" (session.chat) } { "All sessions of this chat" }
        }
        h2 { "Transcripts" }
        (table(&["Transcript", "Speakers", "Entries", "Began", "Last active"], rows))
        (links)
        p.quiet { "/new and a change of persona close a transcript. A side transcript serves one request, as for /solo or a job." }
    })
}

/// What the next turn is sent in the session whose newest transcript is `latest`.
async fn next_prompt(core: &Core, latest: &Transcript) -> Result<Markup> {
    let services = core.services.get();
    let session = latest.place.address;
    let settings = services.config.at(session);
    let model = services.model_for(session);
    let (layers, fresh_start) = core.prompts.preview(&services, latest).await?;
    Ok(html! {
        h2 { "The next turn's prompt" }
        @if let Some(cause) = fresh_start {
            p.ask { "The next turn starts a clean transcript, since " (cause) ". It adds its own message, and the notes from memory that bear on it." }
        }
        (facts([
            ("Community", html! { (settings.community().unwrap_or_default()) }),
            ("Persona", html! { (settings.persona.name) }),
            ("Model", html! { (model.name()) }),
            ("Stable prefix", html! { code { (layers.prefix_hash()) } }),
        ]))
        @for (name, tokens, text) in layers.sections() {
            h3 { (name) " " small.quiet { "about " (tokens) " tokens" } }
            @if text.is_empty() { p.quiet { "None." } } @else { pre { (text) } }
        }
    })
}
