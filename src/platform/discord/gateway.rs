//! Finds the gateway, and starts its shards anew whenever resuming is not enough.

use std::time::{Duration, Instant};

use reqwest::Method;
use serenity::model::gateway::GatewayIntents;
use tokio::sync::mpsc;

use super::closes::{self, NOT_AUTHENTICATED, SHARDING_REQUIRED, Signal};
use super::queue::Queue;
use super::rest::{Rest, Route};
use super::shards::{Login, lost, on_own_thread};
use super::wire;
use crate::backoff::Backoff;
use crate::chat::{SendError, Stopped};
use crate::health::Monitor;
use crate::platform::pace::Budget;

/// Discord resets the token of a bot that uses up the day's log-ins.
const SPARE_LOGINS: u32 = 50;
/// For each shard. More than this is a loop, which a pause and a new session break.
const RESUMES_A_MINUTE: u32 = 10;
/// A connection that lasted this long was sound, so the pauses start short again.
const STEADY: Duration = Duration::from_secs(600);

const CHECK_THE_NETWORK: &str = "if that goes on, check the network and any proxy";

/// Why the shards are started anew.
enum Restart {
    TooFewShards,
    Because(&'static str),
}

/// Keeps the shards connected, until Discord says to stop.
pub async fn run(rest: &Rest, monitor: &Monitor, intents: GatewayIntents, queue: Queue) -> Stopped {
    let mut backoff = Backoff::default();
    let mut too_few = None;
    loop {
        queue.has_room().await;
        let gateway = match locate(rest, monitor).await {
            Ok(gateway) => gateway,
            Err(stopped) => return stopped,
        };
        let shards = gateway.shards;
        let began = Instant::now();
        if too_few.take().is_some_and(|refused| shards <= refused) {
            return closes::fatal(SHARDING_REQUIRED, rest).unwrap_or_else(lost);
        }
        match connect(rest, monitor, gateway, intents, queue.clone()).await {
            Ok(Restart::TooFewShards) => too_few = Some(shards),
            Ok(Restart::Because(why)) => {
                tracing::warn!("Discord's gateway {why}; connecting anew");
                monitor.failed(format!("the gateway {why}; {CHECK_THE_NETWORK}"));
            }
            Err(stopped) => return stopped,
        }
        if began.elapsed() > STEADY {
            backoff = Backoff::default();
        }
        backoff.wait().await;
    }
}

async fn connect(
    rest: &Rest,
    monitor: &Monitor,
    gateway: wire::Gateway,
    intents: GatewayIntents,
    queue: Queue,
) -> Result<Restart, Stopped> {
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
                Signal::Closed(code) => {
                    closes::fatal(code, rest).map_or(Ok(()), Err)?;
                    monitor.failed(format!(
                        "the gateway closed with code {code}; {CHECK_THE_NETWORK}"
                    ));
                }
                Signal::Live => monitor.worked(),
                Signal::Lost(error) => monitor.failed(error),
                Signal::Resuming if resumes.try_take(&()).is_ok() => {}
                Signal::Resuming => return Ok(Restart::Because("keeps dropping the connection")),
            }
        }
    };
    // `signals` outlives the thread, so that its end is told by the thread's own report.
    let login = Login { gateway, token: rest.token().clone(), intents };
    tokio::select! {
        biased;
        ended = watch => ended,
        () = queue.overflowed() => Ok(Restart::Because("has sent more than can be stored")),
        ended = on_own_thread(login, queue.clone(), signals.clone()) => {
            ended.map(|()| Restart::Because("has gone silent"))
        }
    }
}

async fn locate(rest: &Rest, monitor: &Monitor) -> Result<wire::Gateway, Stopped> {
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
                monitor.broke("the log-ins for today are nearly used up; wait, and find what restarts the bot so often");
                tokio::time::sleep(wait).await;
                backoff.wait().await;
            }
            Err(_) if rest.is_unauthorized() => return Err(rest.bad_token()),
            Err(SendError::Rejected(reason)) => {
                return Err(Stopped(format!("cannot find Discord's gateway at api_url: {reason}")));
            }
            Err(error) => {
                tracing::warn!("cannot reach Discord, and will try again: {error}");
                monitor.failed(format!("{error}; {CHECK_THE_NETWORK}"));
                backoff.wait_or(error.retry_after()).await;
            }
        }
    }
}
