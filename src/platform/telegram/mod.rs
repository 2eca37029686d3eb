//! Telegram, through the Bot API with long polling.

mod admins;
mod album;
mod api;
mod bot;
mod content;
mod examine;
mod gather;
mod inbound;
mod joins;
mod media;
mod menu;
mod moderation;
mod outbound;
mod paste;
mod poll;
mod rich;
mod survey;
#[cfg(test)]
mod tests;
mod updates;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};

pub use self::bot::Telegram;
pub use self::menu::Menus;
use super::markup;
use crate::chat::{
    Account, Address, Attachment, Badge, Body, ChatId, Checkup, DownloadError, Envelope, Files,
    Finding, Inbox, LookupFailed, MessageId, Messenger, Moderation, NativeId, Network, Part, Place,
    Platform, Right, SendError, Sender, Standings, Stopped, Threads, UserId,
};
use crate::health::Monitor;

#[async_trait]
impl Platform for Telegram {
    fn network(&self) -> Network {
        Network::TELEGRAM
    }

    async fn listen(&self, inbox: Arc<dyn Inbox>) -> Stopped {
        poll::listen(self, &inbox).await
    }

    fn monitor(&self) -> Option<&Monitor> {
        Some(&self.monitor)
    }

    fn messenger(&self) -> &dyn Messenger {
        self
    }

    fn files(&self) -> Option<&dyn Files> {
        Some(self)
    }

    fn threads(&self) -> Option<&dyn Threads> {
        Some(self)
    }

    fn standings(&self) -> Option<&dyn Standings> {
        Some(self)
    }

    fn moderation(&self) -> Option<&dyn Moderation> {
        Some(self)
    }

    fn checkup(&self) -> Option<&dyn Checkup> {
        Some(self)
    }
}

#[async_trait]
impl Messenger for Telegram {
    fn render(&self, body: &Body) -> Vec<Part> {
        markup::telegram::render(body)
    }

    async fn send(&self, envelope: &Envelope, part: &Part) -> Result<MessageId, SendError> {
        self.outbound.send(envelope, part).await
    }

    async fn edit(&self, at: Address, message: MessageId, part: &Part) -> Result<(), SendError> {
        self.outbound.edit(at, message, part).await
    }

    async fn delete(&self, at: Address, message: MessageId) -> Result<(), SendError> {
        self.outbound.delete(at, message).await
    }

    fn largest_upload(&self) -> Option<u64> {
        Some(50_000_000)
    }

    fn edit_interval(&self, at: Address) -> Duration {
        self.outbound.edit_interval(at)
    }

    fn link(&self, place: &Place, message: Option<MessageId>) -> Option<String> {
        // Only a supergroup's messages have addresses, and its id in them lacks this prefix.
        let chat = place.address.chat.id.to_string();
        let group = chat.strip_prefix("-100").filter(|rest| rest.len() >= 10)?;
        let topic = place.address.thread.map(|id| format!("/{id}")).unwrap_or_default();
        Some(format!("https://t.me/c/{group}{topic}/{}", message?.0))
    }

    async fn typing(&self, at: Address) {
        self.outbound.typing(at).await;
    }
}

#[async_trait]
impl Files for Telegram {
    async fn download(&self, file: &Attachment, most: usize) -> Result<Vec<u8>, DownloadError> {
        self.api.download(&file.handle, most).await
    }
}

#[async_trait]
impl Threads for Telegram {
    async fn open_thread(
        &self,
        place: &Place,
        _: Option<MessageId>,
        title: &str,
    ) -> Option<Address> {
        let chat = place.address.chat;
        let params = json!({ "chat_id": chat.id, "name": title });
        // It fails outside a forum, and without the right Manage Topics.
        let topic: Value = self.api.call("createForumTopic", &params).await.ok()?;
        Some(Address { chat, thread: Some(topic["message_thread_id"].as_i64()?.into()) })
    }
}

#[async_trait]
impl Standings for Telegram {
    async fn badges(&self, place: &Place, user: UserId) -> Result<Vec<Badge>, LookupFailed> {
        let chat = place.address.chat;
        let is_admin =
            self.admins.of(chat.id.number()).await?.iter().any(|it| it.user.id == user.id.number());
        Ok(Vec::from_iter(is_admin.then_some(Badge { network: Network::TELEGRAM, id: chat.id })))
    }

    async fn admins(&self, chat: ChatId) -> Result<Vec<Sender>, LookupFailed> {
        let members = self.admins.of(chat.id.number()).await?;
        // A mention would give away who an anonymous admin is.
        let known = members.iter().filter(|it| !it.user.is_bot && !it.is_anonymous);
        let badges = Some(vec![Badge { network: Network::TELEGRAM, id: chat.id }]);
        Ok(known.map(|it| inbound::user(&it.user, badges.clone())).collect())
    }
}

#[async_trait]
impl Checkup for Telegram {
    async fn account(&self) -> Result<Account, LookupFailed> {
        examine::account(&self.api).await.map_err(|it| LookupFailed(it.to_string()))
    }

    async fn examine(&self, listed: &[NativeId]) -> Vec<Finding> {
        let listed = &Vec::from_iter(listed.iter().map(|id| id.number()));
        examine::examine(&self.api, listed).await
    }

    async fn examine_rights(&self, listed: &[NativeId], rights: &[Right]) -> Vec<Finding> {
        examine::rights(&self.api, listed, rights).await
    }
}

#[cfg(any(test, feature = "fuzzing"))]
pub fn fuzz(update: &str) {
    let Ok(update) = serde_json::from_str::<wire::Update>(update) else { return };
    let me = wire::Me { id: 1, username: "our_bot".into(), ..wire::Me::default() };
    for message in update.message.iter().chain(&update.edited_message) {
        inbound::message(message, &me);
        inbound::edit(message, &me);
    }
    joins::of(&update);
    let _ = update.callback_query.as_ref().map(inbound::press);
}
