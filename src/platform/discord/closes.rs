//! Why the gateway's sockets close, and what to do about it.
//!
//! serenity reports three of Discord's six fatal close codes and reconnects after the others, and
//! it resumes without a pause. Its tracing spans are the only place where it shows either, so the
//! shards' thread gets a subscriber that passes those on. `tests/e2e/connection.rs` holds an
//! upgrade of serenity to this.

use std::fmt::Debug;

use tokio::sync::mpsc::UnboundedSender;
use tracing::field::Field;
use tracing::level_filters::LevelFilter;
use tracing::span::{Attributes, Id};
use tracing::{Dispatch, Metadata, Subscriber};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use super::rest::Rest;
use crate::chat::Stopped;

const CLOSED: &str = "handle_gateway_closed";
const RESUMING: &str = "resume";

pub const NOT_AUTHENTICATED: u16 = 4003;
pub const SHARDING_REQUIRED: u16 = 4011;

pub enum Signal {
    Closed(u16),
    Resuming,
}

/// The remedy, if Discord says not to reconnect after `code`.
pub fn fatal(code: u16, rest: &Rest) -> Option<Stopped> {
    let remedy = match code {
        4004 => return Some(rest.bad_token()),
        4010 | SHARDING_REQUIRED => {
            "the bot's shards; check that discord.api_url, if you set it, passes /gateway/bot on \
             unchanged"
        }
        4012 => "this version of its API; upgrade doorkeep",
        4013 => "the bot's intents as invalid; upgrade doorkeep",
        4014 => {
            "the bot's intents; turn on Message Content Intent under Privileged Gateway Intents on \
             the Developer Portal's Bot page"
        }
        _ => return None,
    };
    Some(Stopped(format!("Discord refused {remedy} (close code {code})")))
}

pub fn watcher(signals: UnboundedSender<Signal>) -> Dispatch {
    let wanted = |it: &Metadata<'_>| {
        it.target() == "serenity::gateway::shard" && [CLOSED, RESUMING].contains(&it.name())
    };
    let filter = filter_fn(wanted).with_max_level_hint(LevelFilter::INFO);
    tracing_subscriber::registry().with(Watcher(signals)).with(filter).into()
}

struct Watcher(UnboundedSender<Signal>);

impl<S: Subscriber> Layer<S> for Watcher {
    fn on_new_span(&self, span: &Attributes<'_>, _: &Id, _: Context<'_, S>) {
        let mut signal = (span.metadata().name() == RESUMING).then_some(Signal::Resuming);
        // The one field reads `Some(CloseFrame { code: Library(4014), reason: "…" })`.
        span.record(&mut |_: &Field, frame: &dyn Debug| {
            let frame = format!("{frame:?}");
            let code = frame.split_once("code: Library(").and_then(|(_, it)| it.get(..4));
            signal = code.and_then(|code| code.parse().ok()).map(Signal::Closed);
        });
        // Nobody listens once these shards have been given up.
        let _ = signal.map(|signal| self.0.send(signal));
    }
}
