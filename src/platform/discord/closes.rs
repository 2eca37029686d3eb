//! Why the gateway's sockets close, and what to do about it.
//!
//! serenity reports three of Discord's six fatal close codes and reconnects after the others, and
//! it resumes without a pause. So the bridge tells of both, and the decisions are made here.

use super::rest::Rest;
use crate::chat::Stopped;

pub const NOT_AUTHENTICATED: u16 = 4003;
const BAD_TOKEN: u16 = 4004;
pub const SHARDING_REQUIRED: u16 = 4011;

/// What the bridge has seen on one of the sockets.
pub enum Signal {
    Closed(u16),
    Resuming,
    /// A session has begun, or has been resumed.
    Live,
    /// The socket cannot be opened or has broken, with the cause and the remedy.
    Lost(String),
}

/// Whether the shards are stopped or started anew after `code`, and not left to reconnect.
pub fn ends_the_shards(code: u16) -> bool {
    matches!(code, NOT_AUTHENTICATED | BAD_TOKEN | 4010..=4014)
}

/// The remedy, if Discord says not to reconnect after `code`.
pub fn fatal(code: u16, rest: &Rest) -> Option<Stopped> {
    let remedy = match code {
        BAD_TOKEN => return Some(rest.bad_token()),
        4010 | SHARDING_REQUIRED => {
            "the bot's shards; check that discord.api_url, if you set it, passes /gateway/bot on \
             unchanged"
        }
        4012 => "this version of its API; upgrade doorkeep",
        4013 => "the bot's intents as invalid; upgrade doorkeep",
        4014 => {
            "the bot's intents; turn on Message Content Intent under Privileged Gateway Intents on \
             the Developer Portal's Bot page, or set `message_content = false` under [discord] to \
             read only mentions, DMs and replies that ping the bot"
        }
        _ => return None,
    };
    Some(Stopped(format!("Discord refused {remedy} (close code {code})")))
}
