//! The long poll. Telegram forgets an update once a later offset is asked for, so the offset
//! moves only past what the inbox has taken.

use std::sync::Arc;
use std::time::{Duration, Instant};

use reqwest::StatusCode;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::Telegram;
use super::api::Api;
use super::inbound;
use super::wire::{CallbackQuery, Me, Update};
use crate::chat::text::shorten;
use crate::chat::{CommandName, Inbox, SendError, Stopped};
use crate::platform::request::TIMEOUT;
use crate::platform::retry::{Backoff, repeat, until_stored};
use crate::platform::typed::Heard;

const POLL: Duration = Duration::from_secs(30);
/// Keeps a server that does not hold the poll open from making this a busy loop.
const SHORTEST_EMPTY_POLL: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
struct Numbered {
    update_id: i64,
}

pub async fn listen(telegram: &Telegram, inbox: &dyn Inbox) -> Stopped {
    let api = &telegram.api;
    let me: Me = match persist(api, TIMEOUT, "getMe", &json!({})).await {
        Ok(me) => me,
        Err(stopped) => return stopped,
    };
    tracing::info!("listening on Telegram as @{}", me.username);
    if me.can_read_all_group_messages == Some(false) {
        tracing::warn!(
            "Telegram's privacy mode is on, so the bot may not hear mentions in groups; turn it \
             off with /setprivacy at @BotFather and add the bot again, or make the bot an admin"
        );
    }
    let _menu = AbortOnDropHandle::new(tokio::spawn(register_commands(Arc::clone(api))));
    let mut offset: Option<i64> = None;
    loop {
        let mut params =
            json!({ "timeout": POLL.as_secs(), "allowed_updates": ["message", "callback_query"] });
        // Each offset is sent until one poll succeeds: after a quiet week, ids start anywhere.
        if let Some(offset) = offset.take() {
            params["offset"] = Value::from(offset);
        }
        let began = Instant::now();
        let updates: Vec<Box<RawValue>> =
            match persist(api, POLL + TIMEOUT, "getUpdates", &params).await {
                Ok(updates) => updates,
                Err(stopped) => return stopped,
            };
        for raw in updates {
            match serde_json::from_str(raw.get()) {
                Ok(update) => hand_over(telegram, &me, inbox, update).await,
                Err(error) => tracing::warn!(
                    "skipped a Telegram update that cannot be read at column {}",
                    error.column()
                ),
            }
            if let Ok(Numbered { update_id }) = serde_json::from_str(raw.get()) {
                offset = Some(update_id.saturating_add(1));
            }
        }
        if offset.is_none() {
            tokio::time::sleep(SHORTEST_EMPTY_POLL.saturating_sub(began.elapsed())).await;
        }
    }
}

/// Calls until it works, or until the token turns out to be wrong.
async fn persist<T: DeserializeOwned>(
    api: &Api,
    timeout: Duration,
    method: &str,
    params: &Value,
) -> Result<T, Stopped> {
    let mut backoff = Backoff::default();
    loop {
        let failure = match api.call_within(timeout, method, params).await {
            Ok(value) => return Ok(value),
            Err(failure) => failure,
        };
        let hint = match failure.status() {
            Some(StatusCode::UNAUTHORIZED | StatusCode::NOT_FOUND) => return Err(api.bad_token()),
            Some(StatusCode::CONFLICT) => {
                "; a second poller uses this token, or a webhook is set: stop the other program, \
                 or call deleteWebhook"
            }
            _ => "",
        };
        let error = SendError::from(failure);
        tracing::warn!("Telegram's {method} failed and will be tried again: {error}{hint}");
        backoff.wait_after(&error).await;
    }
}

async fn hand_over(telegram: &Telegram, me: &Me, inbox: &dyn Inbox, update: Update) {
    if let Some(message) = update.message {
        if message.chat.is_forum {
            telegram.outbound.note_forum(message.chat.id);
        }
        match inbound::message(&message, me) {
            Some(Heard::Message(message)) => until_stored(|| inbox.message(message.clone())).await,
            Some(Heard::Command(command)) => {
                until_stored(|| inbox.command(command.clone())).await;
            }
            None => {}
        }
    }
    if let Some(query) = update.callback_query {
        let line = match inbound::press(&query) {
            Some(press) => until_stored(|| inbox.press(press.clone())).await,
            None => String::new(),
        };
        tokio::spawn(answer(Arc::clone(&telegram.api), query, line));
    }
}

/// The button spins until this is done.
async fn answer(api: Arc<Api>, query: CallbackQuery, line: String) {
    let params = json!({ "callback_query_id": query.id, "text": shorten(&line, 199) });
    if let Err(error) = tell(&api, 2, "answerCallbackQuery", &params).await {
        tracing::debug!("cannot answer a button press: {error}");
    }
}

async fn register_commands(api: Arc<Api>) {
    let entry =
        |name: &CommandName| json!({ "command": name.as_str(), "description": name.summary() });
    let params = json!({ "commands": CommandName::ALL.iter().map(entry).collect::<Value>() });
    if let Err(error) = tell(&api, 5, "setMyCommands", &params).await {
        tracing::warn!("cannot fill Telegram's command menu; typed commands still work: {error}");
    }
}

async fn tell(
    api: &Api,
    tries: u32,
    method: &str,
    params: &Value,
) -> Result<IgnoredAny, SendError> {
    repeat(tries, || async { Ok(api.call(method, params).await?) }).await
}
