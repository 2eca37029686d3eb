//! Takes each event from a platform.

use std::ops::RangeFrom;
use std::sync::Arc;

use async_trait::async_trait;
use jiff::Timestamp;

use super::claim::{code_in, take_claim};
use super::{LookUps, Reception};
use crate::chat::{
    Address, Answer, ChatId, Command, Inbox, Incoming, Join, MessageId, NativeId, Network,
    NotStored, Place, Press, Sender, UserId,
};
use crate::commands::ReportButton;
use crate::domain::Arrival;
use crate::gate::{Gate, Vote, parse_button};
use crate::i18n::Phrase;
use crate::services::{Bucket, CurrentServices, follow_move, note_place};
use crate::store::{Store, StoreError};

/// The core as the platforms see it.
pub struct Intake {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub gate: Arc<Gate>,
    pub reception: Arc<Reception>,
    pub look_ups: Arc<LookUps>,
}

impl Intake {
    /// Comes first, since a channel's server decides which settings hold there.
    fn note(&self, place: &Place) -> Result<(), StoreError> {
        note_place(&self.store, &self.services.get().config, place)
    }

    /// Takes a message or a typed command.
    async fn take_written(&self, arrival: Arrival) -> Result<(), StoreError> {
        let directory = &self.reception.admission.access.directory;
        super::sighting::note(&self.store, directory, &self.services.get().config, &arrival)
            .await?;
        self.look_ups.take(arrival).await
    }
}

#[async_trait]
impl Inbox for Intake {
    async fn message(&self, message: Incoming) -> Result<(), NotStored> {
        self.note(&message.place)?;
        let services = self.services.get();
        match code_in(&services.config, &message) {
            Some(code) => {
                take_claim(&self.store, &self.services, &services.config, &message, code)?
            }
            None => self.take_written(Arrival::Message(message)).await?,
        }
        Ok(())
    }

    async fn command(&self, command: Command) -> Result<Answer, NotStored> {
        self.note(&command.place)?;
        Ok(match command.message {
            Some(_) => {
                self.take_written(Arrival::Command(command)).await.map(|()| Answer::Accepted)?
            }
            None => self.reception.command(command).await?,
        })
    }

    async fn press(&self, press: Press) -> Result<String, NotStored> {
        self.note(&press.place)?;
        let services = self.services.get();
        let config = &services.config;
        let settings = config.at(press.place.address);
        if !services.throttle.admits_under(settings.limits, press.sender.id, Bucket::Presses) {
            return Ok(settings.language.say(Phrase::TooFast));
        }
        let presser = self
            .reception
            .admission
            .access
            .directory
            .member(config, &press.place, press.sender)
            .await;
        if let Some(button) = ReportButton::parse(&press.data) {
            let phrase = self
                .reception
                .commands
                .press_on_report(config, button, &presser, &press.place)
                .await?;
            return Ok(settings.language.say(phrase));
        }
        let phrase = match parse_button(&press.data) {
            None => Phrase::PressStale,
            Some(_) if settings.blocks(&presser) => Phrase::PressNotYours,
            Some((choice, id)) => {
                let vote =
                    Vote { id, choice, reason: None, presser: &presser, place: &press.place };
                self.gate.press(config, vote).await?.phrase()
            }
        };
        Ok(settings.language.say(phrase))
    }

    async fn edited(&self, message: Incoming) -> Result<(), NotStored> {
        self.note(&message.place)?;
        Ok(self.look_ups.take(Arrival::Edit(message)).await?)
    }

    async fn deleted(&self, at: Address, messages: &[MessageId]) -> Result<(), NotStored> {
        Ok(self.look_ups.take(Arrival::Deletion { at, messages: messages.to_vec() }).await?)
    }

    async fn renamed(&self, place: Place, sender: Sender) -> Result<(), NotStored> {
        Ok(self.look_ups.take(Arrival::Rename { place, sender }).await?)
    }

    async fn joined(&self, join: Join) -> Result<(), NotStored> {
        self.note(&join.place)?;
        Ok(self.look_ups.take(Arrival::Join(join)).await?)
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
