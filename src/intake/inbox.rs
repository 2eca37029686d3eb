//! Hands each kind of event from a platform to the part that deals with it.

use std::ops::RangeFrom;
use std::sync::Arc;

use async_trait::async_trait;
use jiff::Timestamp;

use super::admission::Admission;
use super::claim::{code_in, take_claim};
use crate::chat::{
    Address, Answer, Body, ChatId, Command, Inbox, Incoming, MessageId, NativeId, Network,
    NotStored, Press, UserId,
};
use crate::commands::Commands;
use crate::gate::{Gate, parse_button};
use crate::i18n::Phrase;
use crate::services::{Bucket, CurrentServices, follow_move};
use crate::store::{Store, StoreError};

/// The core as the platforms see it.
pub struct Intake {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub gate: Arc<Gate>,
    pub admission: Admission,
    pub commands: Commands,
}

#[async_trait]
impl Inbox for Intake {
    async fn message(&self, message: Incoming) -> Result<(), NotStored> {
        let services = self.services.get();
        match code_in(&services.config, &message) {
            Some(code) => {
                take_claim(&self.store, &self.services, &services.config, &message, code)?
            }
            None => self.admission.admit(&services, message).await?,
        }
        Ok(())
    }

    async fn command(&self, command: Command) -> Result<Answer, NotStored> {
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

    async fn press(&self, press: Press) -> Result<String, NotStored> {
        let services = self.services.get();
        let config = &services.config;
        let settings = config.at(press.place.address);
        if !services.throttle.admits(press.sender.id, Bucket::Presses) {
            return Ok(settings.language.say(Phrase::TooFast));
        }
        let presser =
            self.admission.access.directory.member(config, &press.place, press.sender).await;
        let phrase = match parse_button(&press.data) {
            None => Phrase::PressStale,
            Some(_) if settings.blocks(&presser) => Phrase::PressNotYours,
            Some((choice, id)) => {
                self.gate.press(config, id, choice, &presser, &press.place).await?.phrase()
            }
        };
        Ok(settings.language.say(phrase))
    }

    async fn edited(&self, message: Incoming) -> Result<(), NotStored> {
        let directory = &self.admission.access.directory;
        Ok(super::edits::edit(&self.store, directory, &self.services.get().config, message).await?)
    }

    async fn deleted(&self, at: Address, messages: &[MessageId]) -> Result<(), NotStored> {
        Ok(super::edits::delete(&self.store, at.chat, messages)?)
    }

    async fn moved(&self, from: ChatId, to: ChatId) -> Result<(), NotStored> {
        Ok(follow_move(&self.store, &self.services, from, to)?)
    }

    fn signed_in(
        &self,
        account: UserId,
        numbered_by_account: RangeFrom<NativeId>,
    ) -> Result<(), NotStored> {
        self.store.write(|db| {
            if let Some(former) = db.meta().replace_account(account)?.filter(|&id| id != account.id)
            {
                tracing::info!(%account, %former, "the bot's account has changed");
                db.seen().forget_message_ids(account.network, &numbered_by_account)?;
                db.outbox().show_anew(account.network)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    fn is_listed(&self, network: Network, id: NativeId) -> bool {
        self.services.get().config.lists(network, id)
    }

    fn recent_dms(&self, network: Network, most: u32) -> Result<Vec<ChatId>, NotStored> {
        Ok(self.store.read(|db| db.transcripts().recent_dms(network, most))?)
    }

    fn checkpoint(&self, network: Network) -> Result<Option<Timestamp>, NotStored> {
        Ok(self.store.read(|db| db.meta().checkpoint(network))?)
    }

    fn set_checkpoint(&self, network: Network, at: Timestamp) -> Result<(), NotStored> {
        Ok(self.store.write(|db| db.meta().set_checkpoint(network, at))?)
    }
}

impl From<StoreError> for NotStored {
    fn from(error: StoreError) -> Self {
        Self(error.to_string())
    }
}
