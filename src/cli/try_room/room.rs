//! Passes lines to the gateway, and its messages to the screen.

use std::io::{self, ErrorKind, IsTerminal, Write};

use tokio::sync::mpsc::UnboundedReceiver;

use super::editor::Editor;
use super::keyboard;
use super::screen::Screen;
use crate::app::Gateway;
use crate::chat::{CommandName, Inbox, Name, Place, Untrusted};
use crate::config::Api;
use crate::i18n::{Language, Phrase};
use crate::platform::{Cast, Heard, Local, Typed, Update};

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
        match Typed::parse(&line) {
            Some(it) if it.name.eq_ignore_ascii_case("as") => {
                self.switch_to(Name::new(it.argument))
            }
            Some(it) if CommandName::parse(it.name).is_none() => {
                self.note(Phrase::TryNoCommand { command: it.name })
            }
            _ => self.send(&line).await,
        }
    }

    fn switch_to(&mut self, name: Name) -> io::Result<()> {
        if name.as_str().is_empty() {
            return self.note(Phrase::Usage { form: "/as NAME" });
        }
        self.cast.switch_to(name);
        Ok(())
    }

    async fn send(&mut self, line: &str) -> io::Result<()> {
        let stored = match self.local.hear(self.place.clone(), self.cast.speaker().clone(), line) {
            Heard::Message(message) => self.gateway.intake.message(message).await,
            Heard::Command(mut command) => {
                let decides = matches!(command.name, CommandName::Approve | CommandName::Deny);
                if decides && command.argument.raw().is_empty() {
                    let Some(id) = self.screen.newest_card() else {
                        return self.note(Phrase::NothingPending);
                    };
                    command.argument = Untrusted::new(id);
                }
                self.gateway.intake.command(command).await.map(drop)
            }
        };
        stored.map_err(io::Error::other)
    }
}
