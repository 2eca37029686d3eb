//! Deals with one event whose turn has come.

use std::sync::Arc;

use super::admission::{Admission, attention};
use super::edits;
use crate::chat::{Answer, Body, Command, Place, Sender};
use crate::commands::Commands;
use crate::config::Config;
use crate::domain::Arrival;
use crate::i18n::Phrase;
use crate::policy::{ADMIN, Voice};
use crate::services::CurrentServices;
use crate::store::{Result, Store};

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
        let directory = &self.admission.access.directory;
        match arrival {
            Arrival::Message(message) => self.admission.admit(&services, message).await,
            Arrival::Edit(message) => edits::edit(&self.store, directory, config, message).await,
            Arrival::Deletion { at, messages } => edits::delete(&self.store, at.chat, &messages),
            Arrival::Command(command) => self.command(command).await.map(drop),
            Arrival::Rename { place, sender } => self.rename(config, &place, sender).await,
        }
    }

    /// Whether `arrival` can come to anything. One that cannot is not stored, even for a moment.
    pub(super) fn matters(&self, config: &Config, arrival: &Arrival) -> bool {
        match arrival {
            Arrival::Message(message) => {
                let settings = config.at(message.place.address);
                settings.hears(&message.sender)
                    && self.admission.access.is_listed(config, &message.place)
                    && attention(settings, message).is_some()
            }
            Arrival::Edit(message) => config.serves(&message.place),
            Arrival::Command(_) | Arrival::Deletion { .. } | Arrival::Rename { .. } => true,
        }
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
