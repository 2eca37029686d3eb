//! Checks a command against the limits and the caller's roles, and hands it to its own file.

use super::{
    Commands, Invocation, cards, context, forget, grants, help, memory, new, pause, reminders,
    report, saved, settings, side_turn, status, stop, undo, usage, whoami, why,
};
use crate::chat::{Answer, Body, Command, CommandName};
use crate::gate::Choice;
use crate::i18n::Phrase;
use crate::policy::Member;
use crate::services::{Bucket, Services, Topic};
use crate::store::Result;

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
            Answer::Private(body) => db.outbox().post(invocation.private_reply(), body),
            Answer::Public(body) => db.outbox().post(invocation.reply(), body),
            Answer::Accepted | Answer::Cards(_) => Ok(()),
        })?;
        Ok(Answer::Accepted)
    }
}

impl Invocation<'_> {
    /// Past the limit, a command that stops or settles something still works, but goes unanswered.
    async fn throttled(&self) -> Result<Answer> {
        use CommandName::{Approve, Deny, Pause, Revoke, Stop};
        let person = self.caller.id();
        if self.services.throttle.admits_under(self.settings.limits, person, Bucket::Commands) {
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
        if name.arguments().iter().any(|(_, required)| *required) && self.argument().is_empty() {
            let usage = self
                .settings
                .language
                .say(Phrase::Usage { form: &help::usage(self.settings.language, name) });
            return Ok(Answer::Private(Body::text(usage)));
        }
        match name {
            Name::Help => Ok(help::list(self)),
            Name::New => new::start_afresh(self),
            Name::Stop => stop::stop(self),
            Name::Whoami => Ok(whoami::describe(self)),
            Name::Approve => cards::decide(self, Choice::Approve).await,
            Name::Deny => cards::decide(self, Choice::Deny).await,
            Name::Pending => cards::list(self).await,
            Name::Run => side_turn::run(self),
            Name::Solo => side_turn::solo(self),
            Name::Catchup => side_turn::catch_up(self),
            Name::Identity => side_turn::identity(self),
            Name::Context => context::outline(self).await,
            Name::Memory => memory::show_or_delete(self),
            Name::Reminders => reminders::show_or_cancel(self),
            Name::Save => saved::save(self).await,
            Name::Saved => saved::show_or_delete(self),
            Name::Report => report::file(self).await,
            Name::Undo => undo::reverse_or_list(self),
            Name::Why => why::explain(self).await,
            Name::Forget => forget::erase_caller(self).await,
            Name::Status => status::describe(self),
            Name::Grants => grants::list(self),
            Name::Revoke => grants::end(self),
            Name::Pause => pause::set(self, true).await,
            Name::Resume => pause::set(self, false).await,
            Name::Settings => settings::show_or_choose(self),
            Name::Usage => usage::describe(self),
        }
    }
}
