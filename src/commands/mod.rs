//! Chat commands. None queues behind a turn; those that need the model start one beside it.

mod cards;
mod context;
mod forget;
mod grants;
mod help;
mod memory;
mod new;
mod pause;
mod side_turn;
mod status;
mod stop;
mod whoami;

use std::sync::Arc;

use crate::agent::Prompts;
use crate::chat::{Address, Answer, Body, Command, CommandName};
use crate::config::{Config, PlaceSettings};
use crate::domain::NewPost;
use crate::gate::{Choice, Gate};
use crate::i18n::Phrase;
use crate::policy::Member;
use crate::services::{Bucket, NoticeLimiter, Services, Topic};
use crate::sessions::Activities;
use crate::store::{Db, Result, Store};

/// Carries out chat commands.
pub struct Commands {
    pub store: Arc<Store>,
    pub gate: Arc<Gate>,
    pub prompts: Arc<Prompts>,
    pub activities: Arc<Activities>,
    pub notices: Arc<NoticeLimiter>,
    /// When the gateway started, for `/status`.
    pub started: jiff::Timestamp,
}

impl Commands {
    /// Carries out `command` for a `caller` who may give commands here. The answer to a typed one
    /// is posted.
    pub async fn run(
        &self,
        services: &Services,
        caller: Member,
        command: Command,
    ) -> Result<Answer> {
        let config = &services.config;
        let settings = config.at(command.place.address);
        let invocation = Invocation { commands: self, services, config, settings, caller, command };
        let answer = invocation.throttled().await?;
        if invocation.command.message.is_none() {
            return Ok(answer);
        }
        invocation.write(|db| match &answer {
            Answer::Private(body) | Answer::Public(body) => {
                db.outbox().post(invocation.reply(), body)
            }
            Answer::Accepted => Ok(()),
        })?;
        Ok(Answer::Accepted)
    }
}

/// One command, with what it may need.
struct Invocation<'a> {
    commands: &'a Commands,
    services: &'a Services,
    config: &'a Config,
    settings: PlaceSettings<'a>,
    caller: Member,
    command: Command,
}

impl Invocation<'_> {
    /// Past the limit, a command that stops or settles something still works, but goes unanswered.
    async fn throttled(&self) -> Result<Answer> {
        use CommandName::{Approve, Deny, Pause, Revoke, Stop};
        let person = self.caller.id();
        if self.services.throttle.admits(person, Bucket::Commands) {
            return self.carry_out().await;
        }
        if matches!(self.command.name, Approve | Deny | Pause | Revoke | Stop) {
            let answer = self.carry_out().await?;
            return Ok(if self.command.message.is_some() { Answer::Accepted } else { answer });
        }
        let tell =
            self.command.message.is_none() || self.commands.notices.is_news(Topic::TooFast(person));
        Ok(if tell { Answer::Private(self.text(Phrase::TooFast)) } else { Answer::Accepted })
    }

    async fn carry_out(&self) -> Result<Answer> {
        use CommandName as Name;
        let name = self.command.name;
        // These ask for their role only where they affect other people.
        if !matches!(name, Name::New | Name::Stop | Name::Revoke) && !self.holds_role() {
            return Ok(self.needs_role());
        }
        if name.argument().is_some_and(|(_, required)| required) && self.argument().is_empty() {
            let usage = self
                .settings
                .language
                .say(Phrase::Usage { form: &help::usage(self.settings.language, name) });
            return Ok(Answer::Private(Body::text(usage)));
        }
        match name {
            Name::Help => Ok(help::list(self)),
            Name::New => new::start_afresh(self),
            Name::Stop => Ok(stop::stop(self)),
            Name::Whoami => Ok(whoami::describe(self)),
            Name::Approve => cards::decide(self, Choice::Approve).await,
            Name::Deny => cards::decide(self, Choice::Deny).await,
            Name::Pending => cards::list(self),
            Name::Run => side_turn::run(self),
            Name::Solo => side_turn::solo(self),
            Name::Identity => side_turn::identity(self),
            Name::Context => context::outline(self).await,
            Name::Memory => memory::show_or_delete(self),
            Name::Forget => forget::erase_caller(self),
            Name::Status => status::describe(self),
            Name::Grants => grants::list(self),
            Name::Revoke => grants::end(self),
            Name::Pause => pause::set(self, true),
            Name::Resume => pause::set(self, false),
        }
    }

    fn argument(&self) -> &str {
        self.command.argument.raw().trim()
    }

    fn session(&self) -> Address {
        self.command.place.address
    }

    fn reply(&self) -> NewPost {
        NewPost::notice(self.session(), self.command.message)
    }

    fn text(&self, phrase: Phrase) -> Body {
        Body::text(self.settings.language.say(phrase))
    }

    fn holds_role(&self) -> bool {
        self.caller.roles.has_any(&self.settings.command_roles(self.command.name))
    }

    fn needs_role(&self) -> Answer {
        let name = self.command.name;
        let roles = self.settings.command_roles(name).join(" / ");
        Answer::Private(Body::text(
            self.settings.language.say(Phrase::NeedsRole { command: name.as_str(), roles: &roles }),
        ))
    }

    /// Marks the command as seen along with its effect, so that a crash cannot repeat it.
    fn write<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        self.commands.store.write(|db| {
            if let Some(message) = self.command.message {
                db.seen().mark_seen(self.session(), message, None)?;
            }
            work(db)
        })
    }
}
