//! What a command is given to work with.

use std::sync::Arc;

use jiff::Timestamp;

use crate::agent::Prompts;
use crate::chat::{Address, Answer, Body, Command, SenderKind, Span};
use crate::config::{Config, PlaceSettings};
use crate::domain::NewPost;
use crate::gate::{Directory, Gate};
use crate::i18n::{Phrase, join_distinct};
use crate::policy::Member;
use crate::services::{NoticeLimiter, Services};
use crate::sessions::Activities;
use crate::store::{Db, Result, Store};

/// Carries out chat commands.
pub struct Commands {
    pub store: Arc<Store>,
    pub gate: Arc<Gate>,
    pub directory: Arc<Directory>,
    pub prompts: Arc<Prompts>,
    pub activities: Arc<Activities>,
    pub notices: Arc<NoticeLimiter>,
    /// When the gateway started, for `/status`.
    pub started: jiff::Timestamp,
}

/// One command, with what it may need.
pub(super) struct Invocation<'a> {
    pub commands: &'a Commands,
    pub services: &'a Services,
    pub config: &'a Config,
    pub settings: PlaceSettings<'a>,
    pub caller: Member,
    pub command: Command,
}

impl Invocation<'_> {
    /// What follows the command's name.
    pub fn argument(&self) -> &str {
        self.command.argument.raw().trim()
    }

    /// Where it was given.
    pub fn session(&self) -> Address {
        self.command.place.address
    }

    /// Where its answer goes.
    pub fn reply(&self) -> NewPost {
        let urgent = self.settings.is_staff(&self.caller);
        NewPost { urgent, ..NewPost::notice(self.session(), self.command.message) }
    }

    /// `phrase` in the chat's language.
    pub fn text(&self, phrase: Phrase) -> Body {
        Body::text(self.settings.language.say(phrase))
    }

    /// One line of a list: an id to copy, what it stands for, and when that ends.
    pub fn line_until(&self, id: String, what: Phrase, end: Timestamp) -> [Span; 4] {
        [
            Span::Code(id),
            Span::Text(self.settings.language.say(what)),
            Span::Time(end),
            Span::Text("\n".into()),
        ]
    }

    /// As `reply`, for the caller's eyes alone where the platform can arrange that.
    pub fn private_reply(&self) -> NewPost {
        let only_for = (self.caller.sender.kind == SenderKind::Person).then(|| self.caller.id());
        NewPost { only_for, ..self.reply() }
    }

    /// Whether the caller may use it where it affects other people.
    pub fn holds_role(&self) -> bool {
        self.caller.roles.has_any(&self.settings.command_roles(self.command.name))
    }

    /// The answer to a caller who may not.
    pub fn needs_role(&self) -> Answer {
        let name = self.command.name;
        let roles = join_distinct(&self.settings.command_roles(name), " / ");
        Answer::Private(Body::text(
            self.settings.language.say(Phrase::NeedsRole { command: name.as_str(), roles: &roles }),
        ))
    }

    /// Marks the command as seen along with its effect, so that a crash cannot repeat it.
    pub fn write<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        self.commands.store.write(|db| {
            if let Some(message) = self.command.message {
                db.seen().mark_seen(self.session(), message)?;
            }
            work(db)
        })
    }
}

/// A call's id as it is stored. A phone capitalises it, and copying it may bring backticks or a full
/// stop along.
pub(super) fn typed_id(written: &str) -> String {
    written.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}
