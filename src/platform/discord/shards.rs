//! The gateway's sockets. serenity identifies, beats and resumes.
//!
//! Its `Client` turns to the real host when the address cannot be fetched, so the shards are
//! started directly. They get a thread of their own, with a single-threaded runtime that keeps
//! events in order: after some closes a shard spins without yielding until its next heartbeat,
//! which would stall everything else, and only dropping their runtime ends serenity's tasks.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use secrecy::{ExposeSecret, SecretString};
use serenity::client::{Context, RawEventHandler};
use serenity::gateway::{ShardManager, ShardManagerOptions};
use serenity::http::HttpBuilder;
use serenity::model::event::Event;
use serenity::model::gateway::GatewayIntents;
use serenity::model::id::UserId;
use tokio::sync::{Mutex, oneshot};
use tracing::{Dispatch, dispatcher};

use super::queue::Queue;
use super::wire;
use crate::chat::Stopped;

const INTENTS: GatewayIntents = GatewayIntents::GUILDS
    .union(GatewayIntents::GUILD_MESSAGES)
    .union(GatewayIntents::DIRECT_MESSAGES)
    .union(GatewayIntents::MESSAGE_CONTENT);
/// Several heartbeats.
const LONGEST_SILENCE: Duration = Duration::from_secs(150);
const BETWEEN_SHARD_STARTS: Duration = Duration::from_secs(5);

pub fn lost() -> Stopped {
    Stopped("the connection to Discord ended unexpectedly; restart doorkeep".into())
}

/// Dropping the future ends the thread.
pub async fn on_own_thread(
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
