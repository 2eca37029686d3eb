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

use super::throttle::{Bucket, Topic};
use super::{Gateway, Setup};
use crate::chat::{Address, Answer, Body, Command, CommandName, Phrase};
use crate::config::Config;
use crate::gate::Choice;
use crate::policy::Member;
use crate::store::{Db, NewPost, Result};

/// One command, from someone who may give commands here.
struct Invocation<'a> {
    gateway: &'a Gateway,
    setup: &'a Setup,
    config: &'a Config,
    caller: Member,
    command: Command,
}

impl Gateway {
    pub(super) async fn obey(&self, setup: &Setup, command: Command) -> Result<Answer> {
        let config = &setup.config;
        let (at, message) = (command.place.address, command.message);
        if let Some(message) = message
            && self.store.read(|db| db.has_seen(at, message))?
        {
            return Ok(Answer::Accepted);
        }
        let Some(caller) = self.caller(config, &command).await else {
            // A slash command must be answered. A typed one need not show that anyone is listening.
            let refusal = Body::text(config.language.say(Phrase::NotHere));
            return Ok(if message.is_some() { Answer::Accepted } else { Answer::Private(refusal) });
        };
        let invocation = Invocation { gateway: self, setup, config, caller, command };
        let answer = invocation.throttled().await?;
        if message.is_none() {
            return Ok(answer);
        }
        invocation.write(|db| match &answer {
            Answer::Private(body) | Answer::Public(body) => db.post(invocation.reply(), body),
            Answer::Accepted => Ok(()),
        })?;
        Ok(Answer::Accepted)
    }

    /// Approvers need not be people who may talk to the bot, and anyone may learn their own id
    /// or have their words erased.
    async fn caller(&self, config: &Config, command: &Command) -> Option<Member> {
        use CommandName::{Approve, Deny, Forget, Grants, Pending, Revoke, Whoami};
        let place = &command.place;
        let for_approvers =
            matches!(command.name, Approve | Deny | Pending | Grants | Revoke | Whoami | Forget);
        let holds_cards = config.approvals.chat.is_some_and(|chat| chat.same_place(place.address));
        let heard = (for_approvers && holds_cards) || self.is_listed(config, place);
        if !heard || !config.hears(&command.sender) {
            return None;
        }
        let caller = self.directory.member(config, place, command.sender.clone()).await;
        let may =
            !config.blocks(&caller) && (for_approvers || self.may_speak(config, place, &caller));
        may.then_some(caller)
    }
}

impl Invocation<'_> {
    /// Past the limit, a command that stops or settles something still works, but goes unanswered.
    async fn throttled(&self) -> Result<Answer> {
        use CommandName::{Approve, Deny, Pause, Revoke, Stop};
        let person = self.caller.id();
        if self.setup.throttle.admits(person, Bucket::Commands) {
            return self.carry_out().await;
        }
        if matches!(self.command.name, Approve | Deny | Pause | Revoke | Stop) {
            let answer = self.carry_out().await?;
            return Ok(if self.command.message.is_some() { Answer::Accepted } else { answer });
        }
        let tell =
            self.command.message.is_none() || self.gateway.hush.is_news(Topic::TooFast(person));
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
            let usage = self.config.language.fill(Phrase::Usage, &[&help::usage(name)]);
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
        Body::text(self.config.language.say(phrase))
    }

    fn holds_role(&self) -> bool {
        self.caller.roles.has_any(&self.config.command_roles(self.command.name))
    }

    fn needs_role(&self) -> Answer {
        let name = self.command.name;
        let roles = self.config.command_roles(name).join(" / ");
        Answer::Private(Body::text(
            self.config.language.fill(Phrase::NeedsRole, &[name.as_str(), &roles]),
        ))
    }

    /// Marks the command as seen along with its effect, so that a crash cannot repeat it.
    fn write<T>(&self, work: impl FnOnce(&Db<'_>) -> Result<T>) -> Result<T> {
        self.gateway.store.write(|db| {
            if let Some(message) = self.command.message {
                db.see(self.session(), message, None)?;
            }
            work(db)
        })
    }
}
