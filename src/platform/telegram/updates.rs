//! Takes a batch of updates to the inbox.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::album::{self, AlbumId, Albums};
use super::api::Api;
use super::wire::{CallbackQuery, Me, Message, Update};
use super::{Telegram, inbound};
use crate::chat::Inbox;
use crate::chat::text::shorten;
use crate::platform::retry::until_stored;
use crate::platform::typed::Heard;

/// Some ten times the longest message with the longest quote.
const UPDATE_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Numbered {
    update_id: i64,
}

pub struct Receiver<'a> {
    pub telegram: &'a Telegram,
    pub me: Me,
    pub inbox: &'a dyn Inbox,
    pub albums: Albums,
}

impl Receiver<'_> {
    /// Returns the offset that confirms what the inbox has taken, if it took anything.
    pub async fn take(&mut self, batch: &[Box<RawValue>]) -> Option<i64> {
        let mut updates: Vec<_> = batch.iter().take(album::BATCH).map(|it| read(it)).collect();
        let albums: Vec<_> = updates.iter().map(|it| album_of(it.as_ref().ok()?)).collect();
        updates.truncate(self.albums.ready(&albums, Instant::now()));
        let mut merged = HashSet::new();
        for (update, album) in updates.iter().zip(&albums) {
            match (update, album) {
                (Err(why), _) => tracing::warn!("skipped a Telegram update that {why}"),
                (Ok(update), None) => self.update(update).await,
                (Ok(_), Some(id)) if merged.insert(id) => {
                    let items = updates.iter().zip(&albums).filter(|(_, it)| *it == album);
                    let items = items.filter_map(|(it, _)| it.as_ref().ok()?.message.as_ref());
                    self.message(items.collect()).await;
                }
                (Ok(_), Some(_)) => {}
            }
        }
        let mut taken = batch.iter().take(updates.len()).rev();
        let Numbered { update_id } = taken.find_map(|raw| serde_json::from_str(raw.get()).ok())?;
        Some(update_id.saturating_add(1))
    }

    async fn update(&self, update: &Update) {
        if let Some(message) = &update.message {
            match inbound::migration(message) {
                Some((from, to)) => until_stored(|| self.inbox.moved(from, to)).await,
                None => self.message(vec![message]).await,
            }
        }
        if let Some(edit) =
            update.edited_message.as_ref().and_then(|it| inbound::edit(it, &self.me))
        {
            until_stored(|| self.inbox.edited(edit.clone())).await;
        }
        if let Some(query) = &update.callback_query {
            self.press(query).await;
        }
    }

    /// `items` is one message, or the items of one album.
    async fn message(&self, items: Vec<&Message>) {
        let mut spoken = Vec::new();
        for item in items {
            if item.chat.is_forum {
                self.telegram.outbound.note_forum(item.chat.id);
            }
            match inbound::message(item, &self.me) {
                Some(Heard::Message(message)) => spoken.push(message),
                Some(Heard::Command(command)) => {
                    until_stored(|| self.inbox.command(command.clone())).await;
                }
                None => {}
            }
        }
        if let Some(message) = album::merge(spoken) {
            until_stored(|| self.inbox.message(message.clone())).await;
        }
    }

    async fn press(&self, query: &CallbackQuery) {
        let line = match inbound::press(query) {
            Some(press) => until_stored(|| self.inbox.press(press.clone())).await,
            None => String::new(),
        };
        tokio::spawn(answer(Arc::clone(&self.telegram.api), query.id.clone(), line));
    }
}

fn read(raw: &RawValue) -> Result<Update, String> {
    if raw.get().len() > UPDATE_BYTES {
        return Err(format!("is longer than {UPDATE_BYTES} bytes"));
    }
    // The error's own text can quote what someone wrote.
    serde_json::from_str(raw.get())
        .map_err(|it| format!("cannot be read at column {}", it.column()))
}

fn album_of(update: &Update) -> Option<AlbumId> {
    let message = update.message.as_ref()?;
    Some((message.chat.id, message.media_group_id.clone()?))
}

/// The button spins until this is done.
async fn answer(api: Arc<Api>, query: String, line: String) {
    let params = json!({ "callback_query_id": query, "text": shorten(&line, 199) });
    if let Err(error) = api.tell(2, "answerCallbackQuery", &params).await {
        tracing::debug!("cannot answer a button press: {error}");
    }
}
