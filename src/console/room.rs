//! The room of `doorkeep try` in a browser: one person plays everyone, and presses real cards.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{Html, Redirect};
use axum::routing::{get, post};
use axum::{Form, Router};
use maud::html;
use serde::Deserialize;

use super::layout::{Page, Problem};
use super::room_state::Line;
use super::{Console, Room, Shared};
use crate::chat::{NotStored, Press};
use crate::platform::Heard;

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
    let services = console.core.services.get();
    let speaker = room.cast.lock().speaker().name.clone();
    let content = html! {
        p.quiet { "Play anyone by changing the name. A name that is a role, such as admin, holds that role. Try: /run file_write path=note.txt text=hello" }
        div id="log" aria-live="polite" { (room.log(&services.config.persona.name)) }
        p id="receipt" { (std::mem::take(&mut *room.receipt.lock())) }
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
    Ok(Html(room(&console)?.log(&console.core.services.get().config.persona.name).into_string()))
}

#[derive(Deserialize)]
struct Said {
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
    let sender = room.play(&name);
    let speaker = Some(sender.name.clone());
    let heard = room.local.hear(room.place.clone(), sender, &text);
    let id = match &heard {
        Heard::Message(message) => Some(message.id),
        Heard::Command(command) => command.message,
    };
    room.lines.lock().extend(id.map(|id| (id, Line { speaker, text, buttons: Vec::new() })));
    match heard {
        Heard::Message(message) => inbox.message(message).await?,
        Heard::Command(command) => drop(inbox.command(command).await?),
    }
    Ok(Redirect::to("/room"))
}

async fn press(
    State(console): Shared,
    Form(Said { name, text }): Form<Said>,
) -> Result<Redirect, Problem> {
    let room = room(&console)?;
    let press = Press { data: text, place: room.place.clone(), sender: room.play(&name) };
    *room.receipt.lock() = console.core.inbox.press(press).await?;
    Ok(Redirect::to("/room"))
}

impl From<NotStored> for Problem {
    fn from(NotStored(cause): NotStored) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, cause)
    }
}
