//! The core as the platforms see it.

use std::ops::RangeFrom;

use async_trait::async_trait;
use jiff::Timestamp;

use super::Gateway;
use super::throttle::Bucket;
use crate::chat::{
    Address, Answer, ChatId, Command, Inbox, Incoming, MessageId, Network, NotStored, Phrase,
    Press, UserId,
};
use crate::gate::parse_button;
use crate::store::StoreError;

#[async_trait]
impl Inbox for Gateway {
    async fn message(&self, message: Incoming) -> Result<(), NotStored> {
        Ok(self.admit(&self.setup(), message).await?)
    }

    async fn command(&self, command: Command) -> Result<Answer, NotStored> {
        Ok(self.obey(&self.setup(), command).await?)
    }

    async fn press(&self, press: Press) -> Result<String, NotStored> {
        let setup = self.setup();
        let config = &setup.config;
        if !setup.throttle.admits(press.sender.id, Bucket::Presses) {
            return Ok(config.language.say(Phrase::TooFast).to_owned());
        }
        let presser = self.directory.member(config, &press.place, press.sender).await;
        let phrase = match parse_button(&press.data) {
            None => Phrase::PressStale,
            Some(_) if config.blocks(&presser) => Phrase::PressNotYours,
            Some((choice, id)) => {
                self.gate.press(config, id, choice, &presser, &press.place).await?.phrase()
            }
        };
        Ok(config.language.say(phrase).to_owned())
    }

    async fn edited(&self, message: Incoming) -> Result<(), NotStored> {
        Ok(self.edit(&self.setup(), message).await?)
    }

    async fn deleted(&self, at: Address, messages: &[MessageId]) -> Result<(), NotStored> {
        Ok(self.delete(at.chat, messages)?)
    }

    async fn moved(&self, from: ChatId, to: ChatId) -> Result<(), NotStored> {
        Ok(self.move_chat(from, to)?)
    }

    fn signed_in(
        &self,
        account: UserId,
        numbered_by_account: RangeFrom<i64>,
    ) -> Result<(), NotStored> {
        self.store.write(|db| {
            if let Some(former) = db.replace_account(account)?.filter(|&id| id != account.id) {
                tracing::info!(%account, former, "the bot's account has changed");
                db.forget_message_ids(account.network, &numbered_by_account)?;
                db.show_posts_anew(account.network)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    fn serves_guild(&self, guild: i64) -> bool {
        self.setup().config.discord.as_ref().is_some_and(|it| it.guilds.contains(guild))
    }

    fn recent_dms(&self, network: Network, most: u32) -> Result<Vec<ChatId>, NotStored> {
        Ok(self.store.read(|db| db.recent_dms(network, most))?)
    }

    fn checkpoint(&self, network: Network) -> Result<Option<Timestamp>, NotStored> {
        Ok(self.store.read(|db| db.checkpoint(network))?)
    }

    fn set_checkpoint(&self, network: Network, at: Timestamp) -> Result<(), NotStored> {
        Ok(self.store.write(|db| db.set_checkpoint(network, at))?)
    }
}

impl From<StoreError> for NotStored {
    fn from(error: StoreError) -> Self {
        Self(error.to_string())
    }
}
