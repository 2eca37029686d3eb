//! The gateway's sessions. serenity identifies, beats and resumes, over the bridge.
//!
//! Its `Client` turns to the real host when the address cannot be fetched, so the shards are
//! started directly. They get a thread of their own, since only dropping their runtime ends
//! serenity's tasks.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serenity::gateway::{ShardManager, ShardManagerOptions};
use serenity::http::HttpBuilder;
use serenity::model::gateway::GatewayIntents;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{Mutex, oneshot};

use super::bridge::Bridge;
use super::closes::Signal;
use super::queue::Queue;
use super::wire;
use crate::chat::Stopped;

/// Several heartbeats.
const LONGEST_SILENCE: Duration = Duration::from_secs(150);
const BETWEEN_SHARD_STARTS: Duration = Duration::from_secs(5);

/// The error for a connection that ended with no known cause.
pub fn lost() -> Stopped {
    Stopped("the connection to Discord ended unexpectedly; restart doorkeep".into())
}

/// The events to ask for, with or without the words of messages that are not meant for the bot.
pub fn intents(message_content: bool) -> GatewayIntents {
    let mut intents =
        GatewayIntents::GUILDS | GatewayIntents::GUILD_MESSAGES | GatewayIntents::DIRECT_MESSAGES;
    intents.set(GatewayIntents::MESSAGE_CONTENT, message_content);
    intents
}

/// Where the shards log in, and with what.
pub struct Login {
    pub gateway: wire::Gateway,
    pub token: SecretString,
    pub intents: GatewayIntents,
}

/// Runs the shards until one is stuck. Dropping the future ends the thread.
pub async fn on_own_thread(
    login: Login,
    queue: Queue,
    signals: UnboundedSender<Signal>,
) -> Result<(), Stopped> {
    let (mut report, outcome) = oneshot::channel();
    let work = move || {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
            return;
        };
        runtime.block_on(async {
            tokio::select! {
                ended = shards(login, queue, signals) => drop(report.send(ended)),
                () = report.closed() => {}
            }
        });
        // A name that is still being looked up must not keep the thread.
        runtime.shutdown_background();
    };
    let thread = std::thread::Builder::new().name("discord".into()).spawn(work);
    thread.map_err(|error| Stopped(format!("cannot start a thread for Discord: {error}")))?;
    outcome.await.map_err(|_| lost())?
}

async fn shards(
    Login { gateway, token, intents }: Login,
    queue: Queue,
    signals: UnboundedSender<Signal>,
) -> Result<(), Stopped> {
    let count = gateway.shards.max(1);
    let bridge = Bridge::start(gateway.url, queue, signals).await.map_err(|error| {
        Stopped(format!("cannot listen on 127.0.0.1, which Discord's connection needs: {error}"))
    })?;
    let (manager, _fatal) = ShardManager::new(ShardManagerOptions {
        data: Arc::default(),
        event_handlers: Vec::new(),
        raw_event_handlers: Vec::new(),
        shard_index: 0,
        shard_init: count,
        shard_total: count,
        ws_url: Arc::new(Mutex::new(bridge)),
        // The shards read the token from it, and make no request with it.
        http: Arc::new(HttpBuilder::new(token.expose_secret()).ratelimiter_disabled(true).build()),
        intents,
        presence: None,
    });
    if manager.initialize().is_ok() {
        until_stuck(&manager, count).await;
    }
    Ok(())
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
