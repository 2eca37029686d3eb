//! The gateway's sockets. serenity identifies, beats and resumes; this starts and watches it.
//!
//! Its `Client` turns to the real host when the address cannot be fetched, so the shards are
//! started directly. They get a thread of their own, with a single-threaded runtime that keeps
//! events in order: after some closes a shard spins without yielding until its next heartbeat,
//! which would stall everything else, and only dropping their runtime ends serenity's tasks.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use futures_util::StreamExt;
use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serenity::client::{Context, RawEventHandler};
use serenity::gateway::{GatewayError, ShardManager, ShardManagerOptions};
use serenity::http::HttpBuilder;
use serenity::model::event::Event;
use serenity::model::gateway::GatewayIntents;
use serenity::model::id::UserId;
use tokio::sync::{Mutex, oneshot};

use super::dispatch::Queue;
use super::rest::{Rest, Route};
use super::wire;
use crate::chat::{SendError, Stopped};
use crate::platform::retry::Backoff;

const INTENTS: GatewayIntents = GatewayIntents::GUILDS
    .union(GatewayIntents::GUILD_MESSAGES)
    .union(GatewayIntents::DIRECT_MESSAGES)
    .union(GatewayIntents::MESSAGE_CONTENT);
/// Several heartbeats.
const LONGEST_SILENCE: Duration = Duration::from_secs(150);
const BETWEEN_SHARD_STARTS: Duration = Duration::from_secs(5);
/// Discord resets the token of a bot that uses up the day's log-ins.
const SPARE_LOGINS: u32 = 50;

pub async fn run(rest: &Rest, queue: Queue) -> Stopped {
    loop {
        let gateway = match locate(rest).await {
            Ok(gateway) => gateway,
            Err(stopped) => return stopped,
        };
        match on_own_thread(gateway, rest.token().clone(), queue.clone()).await {
            Ok(Some(GatewayError::InvalidAuthentication)) => return rest.bad_token(),
            Ok(Some(GatewayError::DisallowedGatewayIntents)) => {
                return Stopped(
                    "Discord refused the bot's intents; turn on Message Content Intent under \
                     Privileged Gateway Intents on the Developer Portal's Bot page"
                        .into(),
                );
            }
            Ok(Some(error)) => return Stopped(format!("Discord closed the gateway: {error}")),
            Ok(None) => tracing::warn!("Discord's gateway has gone silent; connecting anew"),
            Err(stopped) => return stopped,
        }
    }
}

pub fn lost() -> Stopped {
    Stopped("the connection to Discord ended unexpectedly; restart doorkeep".into())
}

async fn locate(rest: &Rest) -> Result<wire::Gateway, Stopped> {
    let route = Route::new("gateway", Method::GET, 0, "gateway/bot".into());
    let mut backoff = Backoff::default();
    loop {
        match rest.fetch::<wire::Gateway>(&route, None).await.map_err(SendError::from) {
            Ok(it)
                if it.session_start_limit.remaining.saturating_sub(SPARE_LOGINS) >= it.shards =>
            {
                return Ok(it);
            }
            Ok(it) => {
                let wait = Duration::from_millis(it.session_start_limit.reset_after);
                tracing::warn!("Discord's log-ins for today are nearly used up; waiting {wait:?}");
                tokio::time::sleep(wait).await;
                backoff.wait().await;
            }
            Err(_) if rest.is_unauthorized() => return Err(rest.bad_token()),
            Err(SendError::Rejected(reason)) => {
                return Err(Stopped(format!("cannot find Discord's gateway at api_url: {reason}")));
            }
            Err(error) => {
                tracing::warn!("cannot reach Discord, and will try again: {error}");
                backoff.wait_after(&error).await;
            }
        }
    }
}

/// Dropping the future ends the thread.
async fn on_own_thread(
    gateway: wire::Gateway,
    token: SecretString,
    queue: Queue,
) -> Result<Option<GatewayError>, Stopped> {
    let (mut report, outcome) = oneshot::channel();
    let work = move || {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
            return;
        };
        runtime.block_on(async {
            tokio::select! {
                ended = shards(gateway, &token, queue) => drop(report.send(ended)),
                () = report.closed() => {}
            }
        });
    };
    let thread = std::thread::Builder::new().name("discord".into()).spawn(work);
    thread.map_err(|error| Stopped(format!("cannot start a thread for Discord: {error}")))?;
    outcome.await.map_err(|_| lost())
}

/// Runs until a fatal close, or with `None` until a shard is stuck.
async fn shards(
    gateway: wire::Gateway,
    token: &SecretString,
    queue: Queue,
) -> Option<GatewayError> {
    let count = gateway.shards.max(1);
    let (manager, mut fatal) = ShardManager::new(ShardManagerOptions {
        data: Arc::default(),
        event_handlers: Vec::new(),
        raw_event_handlers: vec![Arc::new(Handler { queue, me: OnceLock::new() })],
        shard_index: 0,
        shard_init: count,
        shard_total: count,
        ws_url: Arc::new(Mutex::new(gateway.url)),
        // The shards read the token from it, and make no request with it.
        http: Arc::new(HttpBuilder::new(token.expose_secret()).ratelimiter_disabled(true).build()),
        intents: INTENTS,
        presence: None,
    });
    manager.initialize().ok()?;
    tokio::select! {
        ended = fatal.next() => ended?.err(),
        () = until_stuck(&manager, count) => None,
    }
}

/// serenity puts no timeout on connecting, and does not report a demand for more shards. A live
/// shard measures a new latency at each heartbeat, so one whose figure stands still is stuck.
async fn until_stuck(manager: &ShardManager, count: u32) {
    let mut before = HashMap::new();
    loop {
        tokio::time::sleep(LONGEST_SILENCE + BETWEEN_SHARD_STARTS * count).await;
        let runners = manager.runners.lock().await;
        let now: HashMap<_, _> =
            runners.iter().filter_map(|(id, runner)| Some((id.0, runner.latency?))).collect();
        if (0..count).any(|shard| now.get(&shard) == before.get(&shard)) {
            return;
        }
        before = now;
    }
}

struct Handler {
    queue: Queue,
    me: OnceLock<UserId>,
}

#[async_trait]
impl RawEventHandler for Handler {
    /// It must not wait before the push, or events would overtake each other.
    async fn raw_event(&self, _: Context, event: Event) {
        // Discord echoes every send and edit, and converting those would be wasted work.
        match &event {
            Event::Ready(it) => drop(self.me.set(it.ready.user.id)),
            Event::MessageCreate(it) if self.me.get() == Some(&it.message.author.id) => return,
            Event::MessageUpdate(_) => return,
            _ => {}
        }
        match serde_json::to_value(&event).and_then(serde_json::from_value) {
            Ok(event) => self.queue.push(event),
            Err(_) if matters(&event) => tracing::warn!("skipped an unreadable Discord message"),
            Err(_) => {}
        }
    }
}

fn matters(event: &Event) -> bool {
    match event {
        Event::Unknown(it) => matches!(&*it.kind, "MESSAGE_CREATE" | "INTERACTION_CREATE"),
        known => matches!(known, Event::MessageCreate(_) | Event::InteractionCreate(_)),
    }
}
