//! The gateway's sockets. serenity identifies, beats and resumes; this starts and watches it.
//!
//! Its `Client` turns to the real host when the address cannot be fetched, so the shards are
//! started directly. They get a thread of their own, with a single-threaded runtime that keeps
//! events in order: after some closes a shard spins without yielding until its next heartbeat,
//! which would stall everything else, and only dropping their runtime ends serenity's tasks.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serenity::client::{Context, RawEventHandler};
use serenity::gateway::{ShardManager, ShardManagerOptions};
use serenity::http::HttpBuilder;
use serenity::model::event::Event;
use serenity::model::gateway::GatewayIntents;
use serenity::model::id::UserId;
use tokio::sync::{Mutex, mpsc, oneshot};
use tracing::{Dispatch, dispatcher};

use super::closes::{self, NOT_AUTHENTICATED, SHARDING_REQUIRED, Signal};
use super::dispatch::Queue;
use super::rest::{Rest, Route};
use super::wire;
use crate::chat::{SendError, Stopped};
use crate::platform::pace::Budget;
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
/// For each shard. More than this is a loop, which a pause and a new session break.
const RESUMES_A_MINUTE: u32 = 10;
/// A connection that lasted this long was sound, so the pauses start short again.
const STEADY: Duration = Duration::from_secs(600);

/// Why the shards are started anew.
enum Restart {
    TooFewShards,
    Because(&'static str),
}

pub async fn run(rest: &Rest, queue: Queue) -> Stopped {
    let (mut backoff, mut too_few) = (Backoff::default(), None);
    loop {
        let gateway = match locate(rest).await {
            Ok(gateway) => gateway,
            Err(stopped) => return stopped,
        };
        let (shards, began) = (gateway.shards, Instant::now());
        if too_few.take().is_some_and(|refused| shards <= refused) {
            return closes::fatal(SHARDING_REQUIRED, rest).unwrap_or_else(lost);
        }
        match connect(rest, gateway, queue.clone()).await {
            Ok(Restart::TooFewShards) => too_few = Some(shards),
            Ok(Restart::Because(why)) => tracing::warn!("Discord's gateway {why}; connecting anew"),
            Err(stopped) => return stopped,
        }
        if began.elapsed() > STEADY {
            backoff = Backoff::default();
        }
        backoff.wait().await;
    }
}

async fn connect(rest: &Rest, gateway: wire::Gateway, queue: Queue) -> Result<Restart, Stopped> {
    let allowed = RESUMES_A_MINUTE.saturating_mul(gateway.shards);
    let resumes = Budget::new(allowed, allowed);
    let (signals, mut signalled) = mpsc::unbounded_channel();
    let watch = async {
        loop {
            match signalled.recv().await.ok_or_else(lost)? {
                Signal::Closed(SHARDING_REQUIRED) => return Ok(Restart::TooFewShards),
                Signal::Closed(NOT_AUTHENTICATED) => {
                    return Ok(Restart::Because("lost the session"));
                }
                Signal::Closed(code) => closes::fatal(code, rest).map_or(Ok(()), Err)?,
                Signal::Resuming if resumes.try_take(&()).is_ok() => {}
                Signal::Resuming => return Ok(Restart::Because("keeps dropping the connection")),
            }
        }
    };
    // The watcher outlives the thread, so that its end is told by the thread's own report.
    let watcher = closes::watcher(signals);
    tokio::select! {
        biased;
        ended = watch => ended,
        ended = on_own_thread(gateway, rest.token().clone(), queue, watcher.clone()) => {
            ended.map(|()| Restart::Because("has gone silent"))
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
    watcher: Dispatch,
) -> Result<(), Stopped> {
    let handler =
        Handler { queue, me: OnceLock::new(), log: dispatcher::get_default(Dispatch::clone) };
    let (mut report, outcome) = oneshot::channel();
    let work = move || {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
            return;
        };
        let _watching = dispatcher::set_default(&watcher);
        runtime.block_on(async {
            tokio::select! {
                () = shards(gateway, &token, handler) => drop(report.send(())),
                () = report.closed() => {}
            }
        });
    };
    let thread = std::thread::Builder::new().name("discord".into()).spawn(work);
    thread.map_err(|error| Stopped(format!("cannot start a thread for Discord: {error}")))?;
    outcome.await.map_err(|_| lost())
}

/// Runs until a shard is stuck.
async fn shards(gateway: wire::Gateway, token: &SecretString, handler: Handler) {
    let count = gateway.shards.max(1);
    let (manager, _fatal) = ShardManager::new(ShardManagerOptions {
        data: Arc::default(),
        event_handlers: Vec::new(),
        raw_event_handlers: vec![Arc::new(handler)],
        shard_index: 0,
        shard_init: count,
        shard_total: count,
        ws_url: Arc::new(Mutex::new(gateway.url)),
        // The shards read the token from it, and make no request with it.
        http: Arc::new(HttpBuilder::new(token.expose_secret()).ratelimiter_disabled(true).build()),
        intents: INTENTS,
        presence: None,
    });
    if manager.initialize().is_ok() {
        until_stuck(&manager, count).await;
    }
}

/// serenity puts no timeout on connecting. A live shard measures a new latency at each heartbeat,
/// so one whose figure stands still is stuck.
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
    /// The process's log, which the watcher stands in for on this thread.
    log: Dispatch,
}

#[async_trait]
impl RawEventHandler for Handler {
    /// It must not wait before the push, or events would overtake each other.
    async fn raw_event(&self, _: Context, event: Event) {
        // Discord echoes every send and edit, and converting those would be wasted work.
        match &event {
            Event::Ready(it) => drop(self.me.set(it.ready.user.id)),
            Event::MessageCreate(it) if self.me.get() == Some(&it.message.author.id) => return,
            Event::MessageUpdate(it) if self.me.get() == it.author.as_ref().map(|it| &it.id) => {
                return;
            }
            _ => {}
        }
        dispatcher::with_default(&self.log, || {
            match serde_json::to_value(&event).and_then(wire::Event::read) {
                Ok(event) => self.queue.push(event),
                Err(_) if matters(&event) => {
                    tracing::warn!("skipped an unreadable Discord message")
                }
                Err(_) => {}
            }
        });
    }
}

fn matters(event: &Event) -> bool {
    match event {
        Event::Unknown(it) => matches!(&*it.kind, "MESSAGE_CREATE" | "INTERACTION_CREATE"),
        known => matches!(known, Event::MessageCreate(_) | Event::InteractionCreate(_)),
    }
}
