//! What has been said in the trial room of the browser.

use std::collections::BTreeMap;
use std::sync::Arc;

use maud::{Markup, html};
use parking_lot::Mutex;
use tokio::sync::mpsc::UnboundedReceiver;

use crate::chat::{Button, MessageId, Name, Place, Sender};
use crate::platform::{Cast, Heard, Local, Reading, Update};

/// The state of the room in the browser.
pub struct Room {
    local: Arc<Local>,
    pub(super) place: Place,
    pub(super) cast: Mutex<Cast>,
    lines: Mutex<BTreeMap<MessageId, Line>>,
    /// What the last press or line was answered, which only its sender would see.
    pub(super) receipt: Mutex<String>,
}

struct Line {
    /// `None` for the agent.
    speaker: Option<Name>,
    text: String,
    buttons: Vec<Button>,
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

    /// Makes the person called `name` the speaker. `None` if that is blank, and the speaker stays.
    pub(super) fn play(&self, name: &str) -> Option<Sender> {
        let name = Some(Name::new(name)).filter(|it| !it.as_str().is_empty())?;
        let mut cast = self.cast.lock();
        cast.switch_to(name);
        Some(cast.speaker().clone())
    }

    /// Reads `text` as the speaker's, and shows it in the room if it goes to the gateway.
    pub(super) fn read(&self, text: &str) -> Reading {
        let mut cast = self.cast.lock();
        let mut lines = self.lines.lock();
        let buttons = lines.values().flat_map(|line| &line.buttons);
        let reading = self.local.read_line(&self.place, &mut cast, text, buttons);
        if let Reading::Heard(heard) = &reading {
            let id = match &**heard {
                Heard::Message(message) => Some(message.id),
                Heard::Command(command) => command.message,
            };
            let speaker = Some(cast.speaker().name.clone());
            lines.extend(
                id.map(|id| (id, Line { speaker, text: text.to_owned(), buttons: Vec::new() })),
            );
        }
        reading
    }

    /// Every message, with the bot's under the name `agent`.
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
