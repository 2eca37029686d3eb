//! Typed ids. Each has one text form, which the config, the database and the CLI share.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::networks::{ID_EXAMPLES, Network, ThreadKind};

/// An id as its platform gives it. Only an adapter, the config and the store make one from a
/// number or read one as a number; the rest of the core compares it and writes it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NativeId(i64);

impl NativeId {
    /// The id with this number.
    pub const fn new(number: i64) -> Self {
        Self(number)
    }

    /// The number that its platform knows it by.
    pub fn number(self) -> i64 {
        self.0
    }
}

impl From<i64> for NativeId {
    fn from(number: i64) -> Self {
        Self(number)
    }
}

impl FromStr for NativeId {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        text.trim().parse().map(Self).map_err(|_| BadId(text.to_owned()))
    }
}

impl fmt::Display for NativeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A person, bot or webhook.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct UserId {
    pub network: Network,
    pub id: NativeId,
}

impl UserId {
    /// Whether it can be one person's, as against a chat's or one that anonymous senders share.
    pub fn is_personal(self) -> bool {
        (self.network.facts().is_personal)(self.id.0)
    }
}

/// A DM, a group or a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChatId {
    pub network: Network,
    pub id: NativeId,
}

/// A message. It is unique within its chat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MessageId(pub NativeId);

impl MessageId {
    /// The id that a link to a message ends with. The id alone will do too.
    pub fn in_link(link: &str) -> Option<Self> {
        let path = link.split('?').next()?.trim_end_matches('/');
        path.rsplit('/').next()?.parse().ok().map(Self)
    }
}

/// Where a message is read and answered, and so the name of a session: `NETWORK:CHAT/THREAD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub chat: ChatId,
    /// A thread or topic under `chat`.
    pub thread: Option<NativeId>,
}

impl Address {
    /// Whether both name one place. A thread that is a channel can be written without its parent.
    pub fn same_place(self, other: Self) -> bool {
        self.shortest() == other.shortest()
    }

    /// The same place with as few ids as name it.
    pub fn shortest(self) -> Self {
        match self.chat.network.facts().threads {
            ThreadKind::Channel => ChatId { id: self.channel(), ..self.chat }.into(),
            ThreadKind::Topic => self,
        }
    }

    /// Whether `inner` is this place, or a thread or topic of it.
    pub fn covers(self, inner: Self) -> bool {
        self.same_place(inner) || (self.thread.is_none() && self.chat == inner.chat)
    }

    /// The id of its thread, or else of its chat.
    pub fn channel(self) -> NativeId {
        self.thread.unwrap_or(self.chat.id)
    }
}

impl From<ChatId> for Address {
    fn from(chat: ChatId) -> Self {
        Self { chat, thread: None }
    }
}

/// Text that was meant as an id.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not an id; write the platform and the number, as in {ID_EXAMPLES}")]
pub struct BadId(String);

fn parse(text: &str) -> Result<(Network, NativeId), BadId> {
    let parts = text.split_once(':').and_then(|(network, id)| {
        let network =
            Network::all().find(|known| known.as_str().eq_ignore_ascii_case(network.trim()))?;
        Some((network, id.parse().ok()?))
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
