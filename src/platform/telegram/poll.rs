//! The long poll. Telegram forgets an update once a later offset is asked for, so the offset
//! moves only past what the inbox has taken.

use std::ops::RangeFrom;
use std::sync::Arc;
use std::time::{Duration, Instant};

use reqwest::StatusCode;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

use super::bot::Telegram;
use super::updates::Receiver;
use super::wire::Me;
use crate::backoff::Backoff;
use crate::chat::{Inbox, NativeId, Network, SendError, Stopped, UserId};
use crate::platform::request::TIMEOUT;
use crate::platform::retry::until_stored;

/// Telegram keeps a poll open for 50 seconds at most.
const POLL: Duration = Duration::from_secs(30);
/// A poll that repeats the last offset within half a second gets only one update.
const REPEAT_PAUSE: Duration = Duration::from_millis(510);
/// The ids of DMs and basic groups, where each bot numbers the messages for itself.
const NUMBERED_BY_ACCOUNT: RangeFrom<NativeId> = NativeId::new(-999_999_999_999)..;
const KINDS: [&str; 4] = ["message", "edited_message", "callback_query", "chat_member"];

/// Takes updates to the inbox until Telegram refuses the token.
pub async fn listen(telegram: &Telegram, inbox: &Arc<dyn Inbox>) -> Stopped {
    let api = &telegram.api;
    let me: Me = match call_until_answered(telegram, TIMEOUT, "getMe", json!({})).await {
        Ok(me) => me,
        Err(stopped) => return stopped,
    };
    let account = UserId { network: Network::TELEGRAM, id: me.id.into() };
    until_stored(|| async { inbox.signed_in(account, NUMBERED_BY_ACCOUNT) }).await;
    tracing::info!("listening on Telegram as @{}", me.username);
    if me.can_read_all_group_messages == Some(false) {
        tracing::warn!(
            "Telegram's privacy mode is on, so the bot does not hear mentions in groups; turn it \
             off with /setprivacy at @BotFather and add the bot again, or make the bot an admin"
        );
    }
    let _menu =
        AbortOnDropHandle::new(tokio::spawn(telegram.menus.clone().register(Arc::clone(api))));
    let mut receiver = Receiver::new(telegram, me, inbox);
    let mut offset: Option<i64> = None;
    loop {
        let mut params = json!({ "timeout": POLL.as_secs(), "allowed_updates": KINDS });
        // Each offset is sent until one poll succeeds: after a quiet week, ids start anywhere.
        if let Some(offset) = offset.take() {
            params["offset"] = Value::from(offset);
        }
        let began = Instant::now();
        let updates: Vec<Box<RawValue>> =
            match call_until_answered(telegram, POLL + TIMEOUT, "getUpdates", params).await {
                Ok(updates) => updates,
                Err(stopped) => return stopped,
            };
        // Counted from the answer, since nobody knows when the request reached the server.
        let since = if updates.is_empty() { began } else { Instant::now() };
        offset = receiver.take(&updates, began).await;
        if offset.is_none() {
            tokio::time::sleep(REPEAT_PAUSE.saturating_sub(since.elapsed())).await;
        }
    }
}

/// Calls until it works, or until the token turns out to be wrong.
async fn call_until_answered<T: DeserializeOwned>(
    Telegram { api, monitor, .. }: &Telegram,
    timeout: Duration,
    method: &str,
    mut params: Value,
) -> Result<T, Stopped> {
    let mut backoff = Backoff::default();
    loop {
        let failure = match api.call_within(timeout, method, &params).await {
            Ok(value) => {
                monitor.worked();
                return Ok(value);
            }
            Err(failure) => failure,
        };
        let remedy = match failure.status() {
            Some(StatusCode::UNAUTHORIZED | StatusCode::NOT_FOUND) => return Err(api.bad_token()),
            Some(StatusCode::CONFLICT) => {
                "a second poller uses this token, or a webhook is set: stop the other program, \
                 or call deleteWebhook"
            }
            _ => {
                // A long poll would keep quiet about the end of the outage.
                if let Some(wait) = params.get_mut("timeout") {
                    *wait = 1.into();
                }
                "if that goes on, check the network and any proxy"
            }
        };
        let error = SendError::from(failure);
        tracing::warn!("Telegram's {method} failed and will be tried again: {error}; {remedy}");
        monitor.failed(format!("{error}; {remedy}"));
        backoff.wait_or(error.retry_after()).await;
    }
}
