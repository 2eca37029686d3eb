//! Discord: serenity keeps the gateway's sockets, and all of REST goes through `rest`.

mod directory;
mod dispatch;
mod gateway;
mod inbound;
mod interaction;
mod outbound;
mod rest;
mod wire;

use std::sync::Arc;

use async_trait::async_trait;
use reqwest::Method;
use secrecy::SecretString;
use serde_json::json;

use self::rest::{Failure, Rest, Route};
use super::markup;
use crate::chat::text::first_chars;
use crate::chat::{
    Address, Badge, Body, Envelope, Inbox, LookupFailed, MessageId, Network, Part, Place,
    PlaceKind, Platform, SendError, Stopped, UserId,
};
use crate::config::DiscordConfig;

const UNKNOWN_MESSAGE: u32 = 10008;
const UNKNOWN_MEMBER: u32 = 10007;
const UNKNOWN_USER: u32 = 10013;
const PUBLIC_THREAD: u8 = 11;
const THREAD_NAME_CHARS: usize = 100;

pub struct Discord {
    rest: Arc<Rest>,
}

impl Discord {
    pub fn new(config: &DiscordConfig, token: SecretString) -> Result<Self, Stopped> {
        Ok(Self { rest: Arc::new(Rest::new(config, token)?) })
    }
}

#[async_trait]
impl Platform for Discord {
    fn network(&self) -> Network {
        Network::Discord
    }

    async fn listen(&self, inbox: Arc<dyn Inbox>) -> Stopped {
        let (queue, events) = dispatch::queue(Arc::clone(&self.rest));
        tokio::select! {
            stopped = gateway::run(&self.rest, queue) => stopped,
            () = dispatch::run(&self.rest, events, &*inbox) => gateway::lost(),
            () = self.rest.unauthorized() => self.rest.bad_token(),
        }
    }

    fn render(&self, body: &Body) -> Vec<Part> {
        markup::discord::render(body)
    }

    async fn send(&self, envelope: &Envelope, part: &Part) -> Result<MessageId, SendError> {
        let route = Route::channel("send", Method::POST, envelope.to.channel(), "/messages");
        let body = outbound::new_message(envelope, part);
        let sent: wire::Identified = self.rest.fetch(&route, Some(&body)).await?;
        Ok(MessageId(sent.id.0))
    }

    async fn edit(&self, at: Address, message: MessageId, part: &Part) -> Result<(), SendError> {
        let path = format!("/messages/{}", message.0);
        let route = Route::channel("edit", Method::PATCH, at.channel(), &path);
        self.rest.request(&route, Some(&outbound::content(part, false))).await?;
        Ok(())
    }

    async fn delete(&self, at: Address, message: MessageId) -> Result<(), SendError> {
        let path = format!("/messages/{}", message.0);
        let route = Route::channel("delete", Method::DELETE, at.channel(), &path);
        match self.rest.request(&route, None).await {
            Ok(_) | Err(Failure { code: UNKNOWN_MESSAGE, .. }) => Ok(()),
            Err(failure) => Err(failure.error),
        }
    }

    async fn typing(&self, at: Address) {
        self.rest.if_free(&Route::channel("typing", Method::POST, at.channel(), "/typing")).await;
    }

    async fn open_thread(
        &self,
        place: &Place,
        from: Option<MessageId>,
        title: &str,
    ) -> Option<Address> {
        // A public thread would widen a private one's audience.
        let chat = (place.kind == PlaceKind::Group).then_some(place.address.chat)?;
        let path =
            from.map_or_else(|| "/threads".into(), |it| format!("/messages/{}/threads", it.0));
        let body = json!({ "name": first_chars(title, THREAD_NAME_CHARS), "type": PUBLIC_THREAD });
        let route = Route::channel("thread", Method::POST, chat.id, &path);
        let opened = self.rest.fetch::<wire::Identified>(&route, Some(&body)).await;
        let opened = opened.inspect_err(|failure| {
            tracing::warn!(%chat, "cannot open a thread: {}; the bot needs Create Public Threads", failure.error);
        });
        Some(Address { chat, thread: Some(opened.ok()?.id.0) })
    }

    async fn badges(&self, place: &Place, user: UserId) -> Result<Vec<Badge>, LookupFailed> {
        let Some(guild) = place.guild else { return Ok(Vec::new()) };
        let path = format!("guilds/{guild}/members/{}", user.id);
        match self.rest.fetch(&Route::new("member", Method::GET, guild, path), None).await {
            Ok(member) => Ok(inbound::badges(guild, &member)),
            Err(Failure { code: UNKNOWN_MEMBER | UNKNOWN_USER, .. }) => Ok(Vec::new()),
            Err(failure) => Err(LookupFailed(failure.error.to_string())),
        }
    }
}
