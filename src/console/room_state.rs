//! What has been said in the trial room of the browser.

use std::collections::BTreeMap;
use std::sync::Arc;

use maud::{Markup, html};
use parking_lot::Mutex;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::chat::{Button, MessageId, Name, Place, Sender};
use crate::platform::{Cast, Local, Update};

/// The state of the room in the browser.
pub struct Room {
    pub(super) local: Arc<Local>,
    pub(super) place: Place,
    pub(super) cast: Mutex<Cast>,
    pub(super) lines: Mutex<BTreeMap<MessageId, Line>>,
    /// What the last press was answered, which only the presser would see.
    pub(super) receipt: Mutex<String>,
}

pub(super) struct Line {
    /// `None` for the agent.
    pub speaker: Option<Name>,
    pub text: String,
    pub buttons: Vec<Button>,
}

impl Room {
    /// A room in which the people of `cast` can speak.
    pub fn new(local: Arc<Local>, cast: Cast) -> Arc<Self> {
        let place = Local::room(1, "Browser");
        let cast = Mutex::new(cast);
        Arc::new(Self { local, place, cast, lines: Mutex::default(), receipt: Mutex::default() })
    }

    /// Applies the gateway's `updates` to the room until they end.
    pub async fn follow(&self, mut updates: UnboundedReceiver<Update>) {
        while let Some(Update { at, message, part }) = updates.recv().await {
            let mut lines = self.lines.lock();
            match part.filter(|_| at == self.place.address) {
                Some(part) => lines.insert(
                    message,
                    Line { speaker: None, text: part.text, buttons: part.buttons },
                ),
                None => lines.remove(&message),
            };
        }
    }

    pub(super) fn play(&self, name: &str) -> Sender {
        let mut cast = self.cast.lock();
        let name = Name::new(name);
        if !name.as_str().is_empty() {
            cast.switch_to(name);
        }
        cast.speaker().clone()
    }

    pub(super) fn log(&self, agent: &str) -> Markup {
        html! {
            @for line in self.lines.lock().values() {
                article.agent[line.speaker.is_none()] {
                    strong { (line.speaker.as_ref().map_or(agent, Name::as_str)) }
                    p { (line.text) }
                    @for button in &line.buttons {
                        button form="press" name="data" value=(button.data) { (button.label) }
                    }
                }
            }
        }
    }
}
