//! Takes a batch of updates to the inbox.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use tokio::sync::oneshot;

use super::api::Api;
use super::bot::Telegram;
use super::gather::{BATCH, Gatherer, Ready};
use super::paste::Pastes;
use super::wire::{CallbackQuery, Me, Message, Update};
use super::{album, inbound, joins};
use crate::chat::Inbox;
use crate::chat::text::shorten;
use crate::platform::retry::{beside_if_slow, until_stored};
use crate::platform::typed::Heard;

/// Some ten times the longest message with the longest quote.
const UPDATE_BYTES: usize = 1 << 20;
/// How long a button spins before it is let go without a word.
const PRESS_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
struct Numbered {
    update_id: i64,
}

/// Why an update is skipped. The parser's own words can quote what someone wrote, and stay out.
#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("is longer than {UPDATE_BYTES} bytes")]
    TooLong,
    #[error("cannot be read at column {0}")]
    Malformed(usize),
}

/// Hands each update to the inbox once, however often Telegram offers it.
pub struct Receiver<'a> {
    telegram: &'a Telegram,
    me: Me,
    inbox: &'a Arc<dyn Inbox>,
    gatherer: Gatherer,
    pastes: Pastes,
}

impl<'a> Receiver<'a> {
    /// A receiver for the bot `me`.
    pub fn new(telegram: &'a Telegram, me: Me, inbox: &'a Arc<dyn Inbox>) -> Self {
        Self { telegram, me, inbox, gatherer: Gatherer::default(), pastes: Pastes::default() }
    }

    /// Takes the answer to a poll that began at `asked`. Returns the offset that confirms what the
    /// inbox has stored, if there is anything to confirm.
    pub async fn take(&mut self, batch: &[Box<RawValue>], asked: Instant) -> Option<i64> {
        let now = Instant::now();
        for raw in batch.iter().take(BATCH) {
            let Ok(Numbered { update_id }) = serde_json::from_str(raw.get()) else {
                tracing::warn!("skipped a Telegram update that has no id");
                continue;
            };
            if self.gatherer.is_new(update_id) {
                let update = read(raw)
                    .inspect_err(|why| tracing::warn!("skipped a Telegram update that {why}"));
                let ready = self.gatherer.add(update_id, update.ok(), now);
                self.hand_over(ready).await;
            }
        }
        let settled = self.gatherer.settled(batch.len(), asked);
        self.hand_over(settled).await;
        self.gatherer.confirm()
    }

    async fn hand_over(&mut self, all: Vec<Ready>) {
        for ready in all {
            match ready {
                Ready::Update(update) => self.update(&update).await,
                Ready::Album(items) => self.message(items.iter().collect()).await,
                Ready::Paste(parts) => {
                    let whole = self.pastes.join(parts);
                    self.message(whole.iter().collect()).await;
                }
            }
        }
    }

    async fn update(&mut self, update: &Update) {
        for join in joins::of(update) {
            until_stored(|| self.inbox.joined(join.clone())).await;
        }
        if let Some(message) = &update.message {
            if let Some((place, sender)) = inbound::renaming(message) {
                until_stored(|| self.inbox.renamed(place.clone(), sender.clone())).await;
            }
            match inbound::migration(message) {
                Some((from, to)) => until_stored(|| self.inbox.moved(from, to)).await,
                None => self.message(vec![message]).await,
            }
        }
        if let Some(edit) = &update.edited_message {
            let whole = self.pastes.revise(edit);
            if let Some(edit) = inbound::edit(whole.as_ref().unwrap_or(edit), &self.me) {
                until_stored(|| self.inbox.edited(edit.clone())).await;
            }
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
        if query.message.is_none() {
            tracing::warn!(
                "ignored a button press that does not say which chat it is in; call setMySettings \
                 with callback_query_mode=default, and meanwhile type /approve or /deny"
            );
        }
        let api = Arc::clone(&self.telegram.api);
        let id = query.id.clone();
        let (tell, told) = oneshot::channel();
        tokio::spawn(async move {
            let line = tokio::time::timeout(PRESS_PATIENCE, told).await.ok().and_then(Result::ok);
            answer(api, id, line.unwrap_or_default()).await;
        });
        let Some(press) = inbound::press(query) else { return };
        let inbox = Arc::clone(self.inbox);
        beside_if_slow(async move {
            // Nobody listens if the button has been let go already.
            let _ = tell.send(until_stored(|| inbox.press(press.clone())).await);
        })
        .await;
    }
}

fn read(raw: &RawValue) -> Result<Update, Unreadable> {
    if raw.get().len() > UPDATE_BYTES {
        return Err(Unreadable::TooLong);
    }
    serde_json::from_str(raw.get()).map_err(|error| Unreadable::Malformed(error.column()))
}

/// The button spins until this is done.
async fn answer(api: Arc<Api>, query: String, line: String) {
    let params = json!({ "callback_query_id": query, "text": shorten(&line, 199) });
    if let Err(error) = api.call_with_retries(2, "answerCallbackQuery", &params).await {
        tracing::debug!("cannot answer a button press: {error}");
    }
}
