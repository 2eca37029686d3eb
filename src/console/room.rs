//! The room of `doorkeep try` in a browser: one person plays everyone, and presses real cards.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{Html, Redirect};
use axum::routing::{get, post};
use axum::{Form, Router};
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{Page, Problem};
use super::{Console, Room, Shared};
use crate::chat::{NotStored, Press};
use crate::platform::{Heard, Reading};

/// The routes of the room.
pub(super) fn routes() -> Router<Arc<Console>> {
    Router::new()
        .route("/room", get(show).post(say))
        .route("/room/log", get(log))
        .route("/room/press", post(press))
}

fn room(console: &Console) -> Result<&Room, Problem> {
    console.room.as_deref().ok_or_else(|| Problem::not_found("page outside `doorkeep try --web`"))
}

async fn show(State(console): Shared) -> Page {
    let room = room(&console)?;
    let speaker = room.cast.lock().speaker().name.clone();
    let content = html! {
        p.quiet {
            "Play anyone: change the name, or type " code { "/as NAME" } ". A name that is a role, such as admin, holds that role. "
            code { "/approve" } " or " code { "/deny" } " decides the newest card. Try " code { "/run file_write path=note.txt text=hello" }
        }
        div id="log" aria-live="polite" { (conversation(&console)?) }
        p.ask id="receipt" role="status" { (std::mem::take(&mut *room.receipt.lock())) }
        p.banner.deny id="ended" role="alert" hidden {
            "doorkeep has ended, and this room with it. Run " code { "doorkeep try --web" } " for a new one."
        }
        form id="say" method="post" action="/room" {
            label { "As" input name="name" value=(speaker.as_str()) required; }
            label.grow { "Message" input name="text" autocomplete="off" required autofocus; }
            button { "Send" }
        }
        form id="press" method="post" action="/room/press" { input type="hidden" name="name" value=(speaker.as_str()); }
    };
    Ok(console.page("Room", &content))
}

async fn log(State(console): Shared) -> Page {
    Ok(Html(conversation(&console)?.into_string()))
}

/// The messages so far, and whether the agent is at work on another.
fn conversation(console: &Console) -> Result<Markup, Problem> {
    let room = room(console)?;
    let services = console.core.services.get();
    let agent = &services.config.at(room.place.address).persona.name;
    let is_idle = console.core.store.read(|db| db.turns().is_idle())?;
    Ok(html! {
        (room.log(agent))
        @if !is_idle { p.quiet id="working" { (agent) " is working…" } }
    })
}

#[derive(Deserialize)]
struct Said {
    #[serde(default)]
    name: String,
    #[serde(alias = "data")]
    text: String,
}

async fn say(
    State(console): Shared,
    Form(Said { name, text }): Form<Said>,
) -> Result<Redirect, Problem> {
    let room = room(&console)?;
    let inbox = &console.core.inbox;
    room.play(&name);
    match room.read(text.trim()) {
        Reading::Done => {}
        Reading::Remark(remark) => {
            let language = console.core.services.get().config.at(room.place.address).language;
            *room.receipt.lock() = remark.said_in(language);
        }
        Reading::Heard(heard) => match *heard {
            Heard::Message(message) => inbox.message(message).await?,
            Heard::Command(command) => drop(inbox.command(command).await?),
        },
    }
    Ok(Redirect::to("/room"))
}

async fn press(
    State(console): Shared,
    Form(Said { name, text }): Form<Said>,
) -> Result<Redirect, Problem> {
    let room = room(&console)?;
    // It must not count as the press of whoever spoke last, who may be an admin.
    let receipt = match room.play(&name) {
        Some(sender) => {
            console
                .core
                .inbox
                .press(Press { data: text, place: room.place.clone(), sender })
                .await?
        }
        None => "Nobody pressed that. Put a name under “As”, and press again.".to_owned(),
    };
    *room.receipt.lock() = receipt;
    Ok(Redirect::to("/room"))
}

impl From<NotStored> for Problem {
    fn from(NotStored(cause): NotStored) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, cause)
    }
}
