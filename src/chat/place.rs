//! Who is speaking, and where.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::text::Untrusted;
use super::{Address, Badge, ChatId, Name, NativeId, UserId};
use crate::networks::{BadgeScope, ThreadKind};

/// Whoever sent a message or pressed a button.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sender {
    /// For an anonymous admin or channel, the id of the chat that they speak as.
    pub id: UserId,
    pub name: Name,
    pub kind: SenderKind,
    /// `None` where the event does not say; ask `Standings::badges` then.
    pub badges: Option<Vec<Badge>>,
}

impl Sender {
    /// For people to read. The id tells namesakes apart.
    pub fn caption(&self) -> String {
        format!("{} ({})", self.name.as_str(), self.id)
    }
}

/// What kind of account a sender is. Only a person can hold a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SenderKind {
    Person,
    Bot,
    Webhook,
    Anonymous,
}

/// A chat or thread, with what the platform says about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub address: Address,
    pub kind: PlaceKind,
    /// The server that the chat is a channel of, on a platform that has servers.
    #[serde(rename = "guild")]
    pub server: Option<NativeId>,
    /// The group's or channel's title, never a thread's own, which any member can set.
    pub title: Name,
    #[serde(default, skip_serializing_if = "Captions::is_empty")]
    pub captions: Captions,
}

/// What a place says that it is about. Nobody knows who chose these words, so they are outside text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Captions {
    /// The title of a thread, a topic or a forum post.
    pub thread: Option<Untrusted>,
    /// A channel's topic.
    pub topic: Option<Untrusted>,
}

impl Captions {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.thread.is_none() && self.topic.is_none()
    }
}

/// Who can read a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlaceKind {
    Dm,
    /// A group or channel, or one of its public threads and topics.
    Group,
    PrivateThread,
}

impl Place {
    /// Whether it is one person's private chat with the bot.
    pub fn is_dm(&self) -> bool {
        self.kind == PlaceKind::Dm
    }

    /// A group of which only the address is known.
    pub fn untitled(address: Address) -> Self {
        Self {
            address,
            kind: PlaceKind::Group,
            server: None,
            title: Name::default(),
            captions: Captions::default(),
        }
    }

    /// Whether someone can hold `badge` here.
    pub fn honours(&self, badge: Badge) -> bool {
        let chat = self.address.chat;
        chat.network == badge.network
            && match badge.scope() {
                Some(BadgeScope::ServerRole) => self.server.is_some(),
                Some(BadgeScope::ChatAdmins) => chat.id == badge.id,
                None => false,
            }
    }

    /// The id by which the config lists it: its server's, or else its chat's.
    pub fn listed_id(&self) -> NativeId {
        self.server.unwrap_or(self.address.chat.id)
    }

    /// Whether `to` is known to have the same audience. A thread that is a channel may be private.
    pub fn reaches(&self, to: Address) -> bool {
        let public = to.thread.is_none() || to.chat.network.facts().threads == ThreadKind::Topic;
        self.address.same_place(to)
            || (self.kind == PlaceKind::Group && to.chat == self.address.chat && public)
    }

    /// Everyone who can read it.
    pub fn audience(&self) -> Audience {
        let chat = self.address.chat;
        match self.kind {
            PlaceKind::PrivateThread => Audience(ChatId { id: self.address.channel(), ..chat }),
            PlaceKind::Dm | PlaceKind::Group => Audience(chat),
        }
    }
}

/// Everyone who can read a session. It comes from a `Place`, so no tool's argument can name one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Audience(ChatId);

impl Audience {
    /// For the command line alone.
    pub fn named_by_operator(chat: ChatId) -> Self {
        Self(chat)
    }
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
