//! Passes lines to the gateway, and its messages to the screen.

use std::io::{self, ErrorKind, IsTerminal, Write};

use tokio::sync::mpsc::UnboundedReceiver;

use super::editor::Editor;
use super::keyboard;
use super::screen::Screen;
use crate::app::Gateway;
use crate::chat::{Inbox, Place};
use crate::config::Api;
use crate::i18n::{Language, Phrase};
use crate::platform::{Cast, Heard, Local, Reading, Update};

/// The room of `doorkeep try` in a terminal.
pub struct Room<'a> {
    gateway: &'a Gateway,
    local: &'a Local,
    place: Place,
    cast: Cast,
    language: Language,
    screen: Screen<Box<dyn Write>>,
}

impl<'a> Room<'a> {
    /// A room in which the people of `cast` can speak.
    pub fn new(gateway: &'a Gateway, local: &'a Local, cast: Cast) -> Self {
        let config = &gateway.services.get().config;
        let screen = Screen::new(Box::new(io::stdout()) as Box<dyn Write>, &config.persona.name);
        let place = Local::room(1, "Terminal");
        Self { gateway, local, place, cast, language: config.language, screen }
    }

    /// Runs the room until the input ends and the last answer is shown.
    pub async fn host(mut self, mut updates: UnboundedReceiver<Update>) -> io::Result<()> {
        self.welcome()?;
        let (editor, edited) = Editor::start().unzip();
        let mut lines = edited.unwrap_or_else(keyboard::lines);
        if let Some(editor) = &editor {
            let bot = &self.gateway.services.get().config.persona.name;
            self.screen = Screen::new(Box::new(editor.output()), bot);
            editor.prompt(&self.cast.speaker().name);
        }
        let typing = io::stdin().is_terminal();
        let mut busy = true;
        let mut open = true;
        while open || busy || !updates.is_empty() {
            if typing && !busy && updates.is_empty() {
                match editor {
                    Some(_) => self.screen.end_line()?,
                    None => self.screen.prompt(&self.cast.speaker().name)?,
                }
            }
            tokio::select! {
                biased;
                Some(update) = updates.recv() => {
                    let is_card = update.part.as_ref().is_some_and(|it| !it.buttons.is_empty());
                    self.show(update)?;
                    // The editor shows only whole lines, and a turn may stand still for this card.
                    if is_card && editor.is_some() {
                        self.screen.end_line()?;
                    }
                }
                () = self.gateway.idle(), if busy => busy = false,
                // A person may cut in, with `/stop` for one. A piped line waits for its turn.
                line = lines.recv(), if open && (typing || !busy) => {
                    open = line.is_some();
                    if let Some(line) = line {
                        if typing && editor.is_none() {
                            self.screen.entered();
                        }
                        self.take(line, typing).await?;
                        editor.iter().for_each(|it| it.prompt(&self.cast.speaker().name));
                        busy = true;
                    }
                }
            }
        }
        self.screen.end_line()
    }

    fn welcome(&mut self) -> io::Result<()> {
        let services = self.gateway.services.get();
        self.note(Phrase::TryWelcome {
            name: &services.config.persona.name,
            model: services.model().name(),
        })?;
        if services.config.model.api == Api::Builtin {
            self.note(Phrase::TryBuiltin)?;
        }
        Ok(())
    }

    fn note(&mut self, phrase: Phrase) -> io::Result<()> {
        self.screen.note(&self.language.say(phrase))
    }

    /// Shows an update. A message for any other room has no reader.
    fn show(&mut self, update: Update) -> io::Result<()> {
        if update.at != self.place.address {
            return Ok(());
        }
        self.screen.show(update.message, update.part)
    }

    async fn take(&mut self, line: io::Result<String>, typed: bool) -> io::Result<()> {
        let line = match line {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return self.note(Phrase::TryNotText);
            }
            line => line?,
        };
        if line.is_empty() {
            return Ok(());
        }
        if !typed {
            self.screen.echo(&self.cast.speaker().name, &line)?;
        }
        match self.local.read_line(&self.place, &mut self.cast, &line, self.screen.buttons()) {
            Reading::Done => Ok(()),
            Reading::Remark(remark) => self.screen.note(&remark.said_in(self.language)),
            Reading::Heard(heard) => self.send(*heard).await,
        }
    }

    async fn send(&self, heard: Heard) -> io::Result<()> {
        let stored = match heard {
            Heard::Message(message) => self.gateway.intake.message(message).await,
            Heard::Command(command) => self.gateway.intake.command(command).await.map(drop),
        };
        stored.map_err(io::Error::other)
    }
}
