//! Deals with one event whose turn has come.

use std::sync::Arc;

use super::admission::Admission;
use super::{edits, joins};
use crate::chat::{Answer, Body, Command, Incoming, Place, Sender};
use crate::commands::Commands;
use crate::config::Config;
use crate::domain::Arrival;
use crate::i18n::Phrase;
use crate::policy::{ADMIN, Voice};
use crate::services::{CurrentServices, Services};
use crate::sessions::is_stale;
use crate::store::{Db, Result, Store};

/// Hands each kind of event to the part that deals with it.
pub struct Reception {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub admission: Admission,
    pub commands: Commands,
}

impl Reception {
    /// Deals with `arrival`. Doing so twice is harmless.
    pub(super) async fn handle(&self, arrival: Arrival) -> Result<()> {
        let services = self.services.get();
        let config = &services.config;
        match arrival {
            Arrival::Message(message) => self.admission.admit(&services, message).await,
            Arrival::Edit(message) => self.edit(&services, message).await,
            Arrival::Deletion { at, messages } => edits::delete(&self.store, at.chat, &messages),
            Arrival::Command(command) => self.command(command).await.map(drop),
            Arrival::Join(join) => {
                joins::admit(&self.store, &self.admission.access.directory, config, join).await
            }
            Arrival::Rename { place, sender } => self.rename(config, &place, sender).await,
        }
    }

    /// Follows an edit. One that addresses a recent message to the bot for the first time gets a turn.
    async fn edit(&self, services: &Services, message: Incoming) -> Result<()> {
        let config = &services.config;
        let at = message.place.address;
        edits::edit(&self.store, &self.admission.access.directory, config, message.clone()).await?;
        let may_ask = message.addressed
            && !message.place.is_dm()
            && !is_stale(config.at(at), message.sent_at);
        if !may_ask
            || config.holds_claim_code(message.text.raw())
            || self.store.read(|db| db.seen().was_asked(at, message.id))?
        {
            return Ok(());
        }
        self.store.write(|db| edits::take_out_overheard(db, at.chat, message.id))?;
        self.admission.admit(services, message).await
    }

    /// Whether `arrival` needs its sender's roles. One that does not is dealt with at once, and so is
    /// not stored if nothing comes of it. `is_behind` says that earlier events of its chat still wait.
    pub(super) fn matters(
        &self,
        config: &Config,
        arrival: &Arrival,
        is_behind: bool,
    ) -> Result<bool> {
        Ok(match arrival {
            Arrival::Message(message) => {
                let settings = config.at(message.place.address);
                let may_add_to_one = is_behind && !settings.settle().is_zero();
                settings.hears(&message.sender)
                    && self.admission.access.is_listed(config, &message.place)
                    && (may_add_to_one || self.admission.attention(settings, message)?.is_some())
            }
            Arrival::Join(join) => {
                joins::destination(&self.admission.access.directory, config, join).is_some()
            }
            Arrival::Edit(message) => config.serves(&message.place),
            Arrival::Command(_) | Arrival::Deletion { .. } | Arrival::Rename { .. } => true,
        })
    }

    /// Carries out a command, if its sender may give it.
    pub(super) async fn command(&self, command: Command) -> Result<Answer> {
        let services = self.services.get();
        let at = command.place.address;
        if let Some(message) = command.message
            && self.store.read(|db| db.seen().contains(at, message))?
        {
            return Ok(Answer::Accepted);
        }
        Ok(match self.admission.access.caller(&services.config, &command).await {
            Some(caller) => self.commands.run(&services, caller, command).await?,
            None if command.message.is_some()
                && command.place.is_dm()
                && services.config.serves(&command.place) =>
            {
                let refuse = |db: &Db<'_>| {
                    self.admission.access.refuse_dm(
                        db,
                        &services.config,
                        &command.place,
                        &command.sender,
                    )
                };
                let caller = self
                    .admission
                    .access
                    .directory
                    .member(&services.config, &command.place, command.sender.clone())
                    .await;
                if !services.config.at(at).blocks(&caller) {
                    self.store.write(refuse)?;
                }
                Answer::Accepted
            }
            // A slash command must be answered. A typed one need not show that anyone is listening.
            None if command.message.is_some() => Answer::Accepted,
            None => {
                Answer::Private(Body::text(services.config.at(at).language.say(Phrase::NotHere)))
            }
        })
    }

    /// Only an admin's title reaches prompts. Anyone else's voice would put every call on a card.
    async fn rename(&self, config: &Config, place: &Place, sender: Sender) -> Result<()> {
        if !config.serves(place) {
            return Ok(());
        }
        let renamer = self.admission.access.directory.member(config, place, sender).await;
        self.store.write(|db| match renamer.roles.has(ADMIN) {
            true => db.titles().vouch(place, &Voice::from(&renamer)),
            false => db.titles().distrust(place),
        })
    }
}
