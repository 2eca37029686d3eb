//! Reading what a channel said earlier: while no session was listening, or for the model.

use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use reqwest::Method;
use serde_json::value::RawValue;

use super::bot::Discord;
use super::directory::Directory;
use super::gaps::Gap;
use super::inbound;
use super::rest::{Rest, Route};
use super::wire::{Id, Message};
use crate::chat::{History, LookupFailed, MessageId, PastMessage, Place, SendError};
use crate::platform::retry::repeat;
use crate::platform::typed::Heard;

/// One page, which is the most that Discord gives.
const MOST_MESSAGES: usize = 100;
/// Live events wait meanwhile.
const PATIENCE: Duration = Duration::from_secs(20);

/// The newest messages in `gap`, oldest first.
pub async fn read(rest: &Rest, gap: Gap) -> Result<Vec<Message>, SendError> {
    let mut missed = page(rest, gap.guild, gap.channel, Some(gap.before)).await?;
    missed.retain(|message| message.id > gap.after);
    if missed.len() >= MOST_MESSAGES {
        tracing::warn!("caught up on only the last {MOST_MESSAGES} of discord:{}", gap.channel.0);
    }
    Ok(missed)
}

/// The newest page of messages before `before`, oldest first.
async fn page(
    rest: &Rest,
    guild: Option<Id>,
    channel: Id,
    before: Option<Id>,
) -> Result<Vec<Message>, SendError> {
    let before = before.map(|Id(id)| format!("before={id}&")).unwrap_or_default();
    let route = Route::channel("history", Method::GET, channel.0, "/messages")
        .with_query(format!("{before}limit={MOST_MESSAGES}"));
    let fetch = repeat(4, || async { Ok(rest.fetch::<Vec<Box<RawValue>>>(&route, None).await?) });
    let page = tokio::time::timeout(PATIENCE, fetch).await;
    let page = page.unwrap_or_else(|_| Err(SendError::Unknown("Discord took too long".into())))?;
    let readable = page.iter().filter_map(|raw| serde_json::from_str::<Message>(raw.get()).ok());
    // History names neither the server nor the author's roles.
    let mut messages: Vec<_> =
        readable.map(|message| Message { guild_id: guild, ..message }).collect();
    messages.sort_by_key(|message| message.id);
    Ok(messages)
}

#[async_trait]
impl History for Discord {
    async fn read(
        &self,
        place: &Place,
        since: Timestamp,
        before: Option<MessageId>,
        most: usize,
    ) -> Result<Vec<PastMessage>, LookupFailed> {
        let guild = place.server.map(|id| Id(id.number()));
        let channel = Id(place.address.channel().number());
        let mut before = before.map(|MessageId(id)| Id(id.number()));
        let mut found = Vec::new();
        // Twice the pages that `most` would fill, since the bot's own messages are among them.
        for _ in 0..most.saturating_mul(2).div_ceil(MOST_MESSAGES) {
            let page = page(&self.rest, guild, channel, before)
                .await
                .map_err(|it| LookupFailed(it.to_string()))?;
            let directory = self.directory.lock();
            let newest_first = page.iter().rev().take_while(|it| it.id >= Id::at(since));
            found.extend(newest_first.filter_map(|it| spoken(it, place, &directory)));
            before = page.first().map(|oldest| oldest.id).filter(|&id| id >= Id::at(since));
            if before.is_none() || found.len() >= most || page.len() < MOST_MESSAGES / 2 {
                break;
            }
        }
        found.truncate(most);
        found.reverse();
        Ok(found)
    }
}

/// `message`, unless it is the bot's own, a notice or a command.
fn spoken(message: &Message, place: &Place, directory: &Directory) -> Option<PastMessage> {
    match inbound::message(
        message,
        place.clone(),
        inbound::speaker(message, directory)?,
        directory,
    )? {
        Heard::Message(incoming) => Some(PastMessage::from(&incoming)),
        Heard::Command(_) => None,
    }
}
