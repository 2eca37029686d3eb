//! Discord: serenity keeps the gateway's sessions, and all of REST goes through `rest`.

mod bot;
mod bridge;
mod cdn;
mod closes;
mod codes;
mod directory;
mod dispatch;
mod examine;
mod frame;
mod gaps;
mod gateway;
mod handover;
mod history;
mod inbound;
mod interaction;
mod menu;
mod moderation;
mod outbound;
mod permissions;
mod places;
mod queue;
mod rest;
mod rich_text;
mod sending;
mod shards;
mod socket;
#[cfg(test)]
mod starter_tests;
mod starters;
mod survey;
#[cfg(test)]
mod tests;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use reqwest::Method;

pub use self::bot::Discord;
use self::codes::{UNKNOWN_MEMBER, UNKNOWN_USER};
use self::rest::{Failure, Route};
use super::markup;
use super::pace::UNPACED_EDITS;
use crate::chat::{
    Account, Address, Attachment, Badge, Body, Checkup, DownloadError, Envelope, Files, Finding,
    History, Inbox, LookupFailed, MessageId, Messenger, Moderation, NativeId, Network, Part, Place,
    PlaceKind, Places, Platform, Right, SendError, Standings, Stopped, Threads, UserId,
};
use crate::health::Monitor;

/// Discord publishes no limit for edits. The one in its headers is heeded as well.
const PACED_EDITS: Duration = Duration::from_millis(1500);

#[async_trait]
impl Platform for Discord {
    fn network(&self) -> Network {
        Network::DISCORD
    }

    async fn listen(&self, inbox: Arc<dyn Inbox>) -> Stopped {
        let (queue, events) = queue::open(Arc::clone(&self.rest), self.language);
        tokio::select! {
            stopped = gateway::run(&self.rest, &self.monitor, shards::intents(self.message_content), queue) => stopped,
            () = dispatch::run(self, events, &inbox) => shards::lost(),
            () = self.rest.unauthorized() => self.rest.bad_token(),
        }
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

    fn places(&self) -> Option<&dyn Places> {
        Some(self)
    }

    fn history(&self) -> Option<&dyn History> {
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
impl Messenger for Discord {
    fn render(&self, body: &Body) -> Vec<Part> {
        markup::discord::render(body)
    }

    async fn send(&self, envelope: &Envelope, part: &Part) -> Result<MessageId, SendError> {
        Ok(self.sending.send(envelope, part).await?)
    }

    fn drops_repeats(&self) -> bool {
        true
    }

    async fn edit(&self, at: Address, message: MessageId, part: &Part) -> Result<(), SendError> {
        Ok(self.sending.edit(at, message, part).await?)
    }

    async fn delete(&self, at: Address, message: MessageId) -> Result<(), SendError> {
        Ok(self.sending.delete(at, message).await?)
    }

    fn largest_upload(&self) -> Option<u64> {
        Some(20 << 20)
    }

    fn edit_interval(&self, _: Address) -> Duration {
        if self.pace { PACED_EDITS } else { UNPACED_EDITS }
    }

    fn link(&self, place: &Place, message: Option<MessageId>) -> Option<String> {
        let message = message.map(|MessageId(id)| format!("/{id}")).unwrap_or_default();
        Some(format!(
            "https://discord.com/channels/{}/{}{message}",
            place.server?,
            place.address.channel()
        ))
    }

    async fn typing(&self, at: Address) {
        self.rest
            .request_unless_limited(&Route::channel(
                "typing",
                Method::POST,
                at.channel().number(),
                "/typing",
            ))
            .await;
    }
}

#[async_trait]
impl Files for Discord {
    async fn download(&self, file: &Attachment, most: usize) -> Result<Vec<u8>, DownloadError> {
        self.cdn.download(&file.handle, most).await
    }
}

#[async_trait]
impl Threads for Discord {
    async fn open_thread(
        &self,
        place: &Place,
        from: Option<MessageId>,
        title: &str,
    ) -> Option<Address> {
        // A public thread would widen a private one's audience.
        let chat = (place.kind == PlaceKind::Group).then_some(place.address.chat)?;
        let opened = self.sending.open_thread(chat, from, title).await;
        let opened = opened.inspect_err(|failure| {
            tracing::warn!(%chat, "cannot open a thread: {}; the bot needs Create Public Threads", failure.error);
        });
        Some(Address { chat, thread: Some(opened.ok()?.into()) })
    }
}

#[async_trait]
impl Standings for Discord {
    async fn badges(&self, place: &Place, user: UserId) -> Result<Vec<Badge>, LookupFailed> {
        let Some(guild) = place.server.map(NativeId::number) else { return Ok(Vec::new()) };
        let path = format!("guilds/{guild}/members/{}", user.id);
        match self.rest.fetch(&Route::new("member", Method::GET, guild, path), None).await {
            Ok(member) => Ok(inbound::badges(guild, &member)),
            Err(Failure { code: UNKNOWN_MEMBER | UNKNOWN_USER, .. }) => Ok(Vec::new()),
            Err(failure) => Err(LookupFailed(failure.error.to_string())),
        }
    }
}

#[async_trait]
impl Checkup for Discord {
    async fn account(&self) -> Result<Account, LookupFailed> {
        examine::account(&self.rest).await.map_err(|it| LookupFailed(it.to_string()))
    }

    async fn examine(&self, listed: &[NativeId]) -> Vec<Finding> {
        let listed = &Vec::from_iter(listed.iter().map(|id| id.number()));
        examine::examine(self, listed).await
    }

    async fn examine_rights(&self, listed: &[NativeId], rights: &[Right]) -> Vec<Finding> {
        examine::rights(&self.rest, listed, rights).await
    }
}

#[cfg(any(test, feature = "fuzzing"))]
pub fn fuzz(frame: &str) {
    let mut directory = directory::Directory::default();
    match serde_json::from_str(frame).and_then(wire::Event::read) {
        Ok(wire::Event::MessageCreate(message)) => {
            let Some(sender) = inbound::speaker(&message, &directory) else { return };
            let place = inbound::dm(message.channel_id, &sender);
            inbound::message(&message, place, sender, &directory);
        }
        Ok(event) => directory.learn(event),
        Err(_) => {}
    }
}
