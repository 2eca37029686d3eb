//! The sessions, and exactly what the model would be sent in each.

use axum::extract::{Path, State};
use maud::html;

use crate::chat::{Address, clock};
use crate::console::Shared;
use crate::console::layout::{Page, Problem, table};
use crate::domain::Capacity;

const SHOWN: usize = 500;

/// The page of sessions.
pub async fn list(State(console): Shared) -> Page {
    let sessions = console.core.store.read(|db| db.transcripts().sessions())?;
    let rows = sessions.iter().take(SHOWN).map(|it| {
        html! {
            td { a href={ "/sessions/" (it.session) } { (it.session) } }
            td { (it.title.as_str()) } td { (it.entries) } td { (clock(it.last_active)) }
        }
    });
    let content = html! {
        h1 { "Sessions" @if sessions.len() > SHOWN { " " span.quiet { "the latest " (SHOWN) " of " (sessions.len()) } } }
        (table(["Session", "Title", "Entries", "Last active"], rows))
    };
    Ok(console.page("Sessions", &content))
}

/// The page of what the model would be sent in `session`.
pub async fn context(State(console): Shared, Path(session): Path<Address>) -> Page {
    let store = &*console.core.store;
    let services = console.core.services.get();
    let transcript = store
        .read(|db| db.transcripts().current(session))?
        .ok_or_else(|| Problem::not_found("session"))?;
    let mut layers = console.core.prompts.layers(&services, transcript, &Capacity::Chat).await?;
    layers.fit(services.model_for(session).prompt_budget());
    let content = html! {
        h1 { (session) " " span.quiet { "stable prefix " (layers.prefix_hash()) } }
        @for (name, tokens, text) in layers.sections() {
            h2 { (name) " " span.quiet { "about " (tokens) " tokens" } }
            pre { (text) }
        }
    };
    Ok(console.page("Sessions", &content))
}
