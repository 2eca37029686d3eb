//! Typed ids. Each has one text form, which the config, the database and the CLI share.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Which service an id belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Network {
    Discord,
    Telegram,
    /// Rooms inside this process.
    Local,
}

impl Network {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Discord => "discord",
            Self::Telegram => "telegram",
            Self::Local => "local",
        }
    }
}

/// A person, bot or webhook. Discord's snowflakes fit an `i64` until 2084.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UserId {
    pub network: Network,
    pub id: i64,
}

/// A DM, a Telegram group or a Discord channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChatId {
    pub network: Network,
    pub id: i64,
}

/// Unique within its chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MessageId(pub i64);

/// Where a message is read and answered, and so the name of a session: `telegram:-100123/7`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub chat: ChatId,
    /// A Discord thread under the channel `chat`, or a Telegram topic.
    pub thread: Option<i64>,
}

impl Address {
    /// Whether both name one place. A Discord thread can be written without its parent.
    pub fn same_place(self, other: Self) -> bool {
        match (self.chat.network, other.chat.network) {
            (Network::Discord, Network::Discord) => self.channel() == other.channel(),
            _ => self == other,
        }
    }

    /// Whether `inner` is this place, or a thread or topic of it.
    pub fn covers(self, inner: Self) -> bool {
        self.same_place(inner) || (self.thread.is_none() && self.chat == inner.chat)
    }

    /// The id that Discord's API takes.
    pub fn channel(self) -> i64 {
        self.thread.unwrap_or(self.chat.id)
    }
}

impl From<ChatId> for Address {
    fn from(chat: ChatId) -> Self {
        Self { chat, thread: None }
    }
}

/// A standing that a platform gives someone inside one server or group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Badge {
    DiscordRole(i64),
    /// An administrator of the group with this id.
    TelegramAdmin(i64),
}

#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` is not an id; write the platform and the number, as in \"telegram:1001\" or \"discord:1001\""
)]
pub struct BadId(String);

fn parse(text: &str) -> Result<(Network, i64), BadId> {
    let parts = text.split_once(':').and_then(|(network, id)| {
        let network = [Network::Discord, Network::Telegram, Network::Local]
            .into_iter()
            .find(|known| known.as_str().eq_ignore_ascii_case(network.trim()))?;
        Some((network, id.trim().parse().ok()?))
    });
    parts.ok_or_else(|| BadId(text.to_owned()))
}

macro_rules! network_and_number {
    ($($name:ident),*) => {$(
        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                parse(text).map(|(network, id)| Self { network, id })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}:{}", self.network.as_str(), self.id)
            }
        }
    )*};
}
network_and_number!(UserId, ChatId);

impl FromStr for Address {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        let Some((chat, thread)) = text.split_once('/') else {
            return text.parse::<ChatId>().map(Self::from);
        };
        let thread = thread.trim().parse().map_err(|_| BadId(text.to_owned()))?;
        Ok(Self { chat: chat.parse()?, thread: Some(thread) })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chat.fmt(f)?;
        self.thread.map_or(Ok(()), |thread| write!(f, "/{thread}"))
    }
}

macro_rules! serde_as_text {
    ($($name:ident),*) => {$(
        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
serde_as_text!(UserId, ChatId, Address);
