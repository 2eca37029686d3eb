//! What the bot can do on a platform besides talking, and who holds the right to do it there.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{MessageId, Name, NativeId, UserId};

/// Something that a platform lets some people do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Right {
    TimeOut,
    Kick,
    Ban,
    DeleteMessages,
    Pin,
    Roles,
    React,
    Poll,
}

impl Right {
    pub const ALL: [Self; 8] = [
        Self::TimeOut,
        Self::Kick,
        Self::Ban,
        Self::DeleteMessages,
        Self::Pin,
        Self::Roles,
        Self::React,
        Self::Poll,
    ];

    /// Whether plain members usually lack it.
    pub fn is_privileged(self) -> bool {
        !matches!(self, Self::React | Self::Poll)
    }

    /// Whether it is used against a person, who must then be outranked.
    pub fn is_over_people(self) -> bool {
        self.is_privileged() && self != Self::Pin
    }
}

/// How some people stand in one place.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub bot: Authority,
    /// Someone whom the platform does not know is left out.
    pub people: BTreeMap<UserId, Authority>,
    pub roles: BTreeMap<NativeId, PlatformRole>,
}

/// What one account may do in one place.
#[derive(Clone, Debug, Default)]
pub struct Authority {
    pub name: Name,
    pub is_member: bool,
    /// It is the owner, or the bot itself.
    pub is_protected: bool,
    /// A higher one may act on a lower one.
    pub rank: i64,
    pub rights: BTreeSet<Right>,
    pub roles: Vec<NativeId>,
}

impl Authority {
    /// Either side of a DM.
    pub fn in_a_dm() -> Self {
        Self {
            is_member: true,
            rights: [Right::Pin, Right::React, Right::Poll].into(),
            ..Self::default()
        }
    }
}

/// A role that the platform gives, as against one in the config.
#[derive(Clone, Debug)]
pub struct PlatformRole {
    pub name: Name,
    /// On the same scale as `Authority::rank`.
    pub rank: i64,
    /// It lets its holders manage other people, or the server.
    pub is_privileged: bool,
}

/// One thing to do in a place.
#[derive(Clone, Debug, PartialEq)]
pub enum Deed {
    /// It lasts so long from the moment that it is sent.
    TimeOut(UserId, Duration),
    LiftTimeOut(UserId),
    Kick(UserId),
    Ban(UserId),
    Unban(UserId),
    Delete(Vec<MessageId>),
    Pin(MessageId),
    Unpin(MessageId),
    React(MessageId, String),
    Unreact(MessageId, String),
    AddRole(UserId, NativeId),
    RemoveRole(UserId, NativeId),
    Poll {
        question: String,
        options: Vec<String>,
    },
}
