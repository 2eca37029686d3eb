//! The fields of Discord's objects that doorkeep reads. serenity's own types are strict, so one
//! new kind of component would lose a message; these fit both what it parsed and what it could not.

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(pub i64);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map(Self).map_err(de::Error::custom)
    }
}

#[derive(Deserialize)]
#[serde(tag = "t", content = "d", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Event {
    Ready {
        user: User,
        application: Identified,
    },
    MessageCreate(Box<Message>),
    InteractionCreate(Box<Interaction>),
    GuildCreate(Guild),
    ThreadListSync {
        guild_id: Id,
        threads: Vec<Channel>,
    },
    GuildDelete(Identified),
    #[serde(rename = "CHANNEL_CREATE", alias = "CHANNEL_UPDATE")]
    #[serde(alias = "THREAD_CREATE", alias = "THREAD_UPDATE")]
    Channel(Channel),
    #[serde(alias = "THREAD_DELETE")]
    ChannelDelete(Identified),
    #[serde(rename = "GUILD_ROLE_CREATE", alias = "GUILD_ROLE_UPDATE")]
    Role {
        role: Role,
    },
    GuildRoleDelete {
        role_id: Id,
    },
}

#[derive(Deserialize)]
pub struct Identified {
    pub id: Id,
}

#[derive(Deserialize)]
pub struct User {
    pub id: Id,
    pub username: String,
    pub global_name: Option<String>,
    #[serde(default)]
    pub bot: bool,
    /// On a user that a message mentions.
    pub member: Option<Box<Member>>,
}

#[derive(Deserialize)]
pub struct Member {
    pub user: Option<User>,
    pub nick: Option<String>,
    #[serde(default)]
    pub roles: Vec<Id>,
}

#[derive(Deserialize)]
pub struct Guild {
    pub id: Id,
    #[serde(default)]
    pub channels: Vec<Channel>,
    #[serde(default)]
    pub threads: Vec<Channel>,
    #[serde(default)]
    pub roles: Vec<Role>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub id: Id,
    #[serde(rename = "type")]
    pub kind: u8,
    pub guild_id: Option<Id>,
    pub name: Option<String>,
    /// A thread's channel, or a channel's category.
    pub parent_id: Option<Id>,
}

#[derive(Deserialize)]
pub struct Role {
    pub id: Id,
    pub tags: Option<RoleTags>,
}

#[derive(Deserialize)]
pub struct RoleTags {
    pub bot_id: Option<Id>,
}

#[derive(Deserialize)]
pub struct Message {
    pub id: Id,
    pub channel_id: Id,
    pub guild_id: Option<Id>,
    #[serde(rename = "type")]
    pub kind: u8,
    pub author: User,
    pub member: Option<Member>,
    pub webhook_id: Option<Id>,
    #[serde(default)]
    pub content: String,
    #[serde(default)]
    pub mentions: Vec<User>,
    pub referenced_message: Option<Box<Message>>,
    #[serde(default)]
    pub message_snapshots: Vec<Snapshot>,
}

/// A forwarded message. Discord wraps it in `message`, and serenity takes it out.
#[derive(Deserialize)]
pub struct Snapshot {
    pub message: Option<Box<Snapshot>>,
    #[serde(default)]
    pub content: String,
}

#[derive(Deserialize)]
pub struct Interaction {
    pub id: Id,
    pub application_id: Id,
    pub token: String,
    pub channel_id: Id,
    pub guild_id: Option<Id>,
    pub member: Option<Member>,
    pub user: Option<User>,
    pub data: InteractionData,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum InteractionData {
    Press {
        custom_id: String,
    },
    Command {
        name: String,
        #[serde(default)]
        options: Vec<CommandOption>,
    },
}

#[derive(Deserialize)]
pub struct CommandOption {
    #[serde(default)]
    pub value: Value,
}

#[derive(Deserialize)]
pub struct Gateway {
    pub url: String,
    pub shards: u32,
    pub session_start_limit: StartLimit,
}

#[derive(Deserialize)]
pub struct StartLimit {
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
}
