//! The fields of Discord's objects that doorkeep reads. serenity's own types are strict and drop
//! what they do not know, so one new kind of component would lose a message or its text.

use jiff::Timestamp;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;
use serenity::model::permissions::Permissions;

const EPOCH_MS: i64 = 1_420_070_400_000;
const CATEGORY: u8 = 4;
/// A forum or a media channel.
const FORUMS: [u8; 2] = [15, 16];
/// The flag of a channel that the bot may not view.
const OBFUSCATED: u64 = 1 << 17;

/// Its upper 42 bits are the time at which it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub i64);

impl Id {
    /// The lowest id that Discord could give at `time`.
    pub fn at(time: Timestamp) -> Self {
        Self((time.as_millisecond() - EPOCH_MS).saturating_mul(1 << 22))
    }

    /// When the thing with this id was made.
    pub fn time(self) -> Option<Timestamp> {
        Timestamp::from_millisecond((self.0 >> 22) + EPOCH_MS).ok()
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map(Self).map_err(de::Error::custom)
    }
}

/// An event from the gateway.
#[derive(Deserialize)]
#[serde(tag = "t", content = "d", rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Event {
    Ready {
        user: User,
        application: Identified,
        #[serde(default)]
        guilds: Vec<Identified>,
        /// This shard's number, and how many there are.
        shard: Option<[usize; 2]>,
    },
    MessageCreate(Box<Message>),
    MessageUpdate(Box<Message>),
    MessageDelete {
        id: Id,
        channel_id: Id,
        guild_id: Option<Id>,
    },
    MessageDeleteBulk {
        ids: Vec<Id>,
        channel_id: Id,
        guild_id: Option<Id>,
    },
    InteractionCreate(Box<Interaction>),
    GuildCreate(Guild),
    ThreadListSync {
        guild_id: Id,
        threads: Vec<Channel>,
    },
    GuildDelete {
        id: Id,
        /// An outage. Otherwise the bot has been removed.
        #[serde(default)]
        unavailable: bool,
    },
    #[serde(rename = "CHANNEL_CREATE", alias = "CHANNEL_UPDATE")]
    #[serde(alias = "THREAD_CREATE", alias = "THREAD_UPDATE")]
    Channel(Channel),
    #[serde(alias = "THREAD_DELETE")]
    ChannelDelete(Identified),
    #[serde(rename = "GUILD_ROLE_CREATE", alias = "GUILD_ROLE_UPDATE")]
    Role {
        role: Role,
        guild_id: Option<Id>,
    },
    GuildRoleDelete {
        role_id: Id,
    },
}

impl Event {
    /// Reads a frame of the gateway's. A field that is null counts as absent.
    pub fn read(mut frame: Value) -> serde_json::Result<Self> {
        if let Some(Value::Object(fields)) = frame.get_mut("d") {
            fields.retain(|_, value| !value.is_null());
        }
        serde_json::from_value(frame)
    }
}

/// Anything of which only the id is read.
#[derive(Deserialize)]
pub struct Identified {
    pub id: Id,
}

/// Anything of which only the name is read.
#[derive(Deserialize)]
pub struct Named {
    pub name: Option<String>,
}

/// An account, of a person or a bot.
#[derive(Deserialize)]
pub struct User {
    pub id: Id,
    pub username: String,
    pub global_name: Option<String>,
    #[serde(default)]
    pub bot: bool,
}

/// A user's nickname and roles in one server.
#[derive(Deserialize)]
pub struct Member {
    pub user: Option<User>,
    pub nick: Option<String>,
    #[serde(default)]
    pub roles: Vec<Id>,
}

/// A server.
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

/// A channel or a thread.
#[derive(Deserialize)]
pub struct Channel {
    pub id: Id,
    #[serde(rename = "type")]
    pub kind: u8,
    pub guild_id: Option<Id>,
    name: Option<String>,
    flags: Option<u64>,
    /// A thread's channel, or a channel's category.
    pub parent_id: Option<Id>,
    /// Who opened a thread.
    pub owner_id: Option<Id>,
    last_message_id: Option<Id>,
    pub topic: Option<String>,
    #[serde(default)]
    pub permission_overwrites: Vec<Overwrite>,
}

/// What a channel allows and denies a role or a member, beyond their permissions in its server.
#[derive(Deserialize)]
pub struct Overwrite {
    pub id: Id,
    #[serde(default)]
    pub deny: Permissions,
}

impl Channel {
    /// Whether it is not hidden from `@everyone`, whose id is that of the server.
    pub fn is_open_to_all(&self, guild: Option<Id>) -> bool {
        !self.permission_overwrites.iter().any(|it| Some(it.id) == guild && it.deny.view_channel())
    }

    /// Its real name. Discord gives a stand-in for a channel that the bot may not view.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| !self.is_hidden())
    }

    /// Whether it holds posts and no messages.
    pub fn is_forum(&self) -> bool {
        FORUMS.contains(&self.kind)
    }

    /// Whether the bot can see it, and it is no mere heading for other channels.
    pub fn takes_posts(&self) -> bool {
        self.kind != CATEGORY && !self.is_hidden()
    }

    fn is_hidden(&self) -> bool {
        self.flags.is_some_and(|flags| flags & OBFUSCATED != 0)
    }

    /// The newest message that the bot can read. A forum gives the id of its last post.
    pub fn last_message(&self) -> Option<Id> {
        self.last_message_id.filter(|_| !self.is_forum() && !self.is_hidden())
    }
}

/// A role in a server.
#[derive(Deserialize)]
pub struct Role {
    pub id: Id,
    pub name: Option<String>,
    pub tags: Option<RoleTags>,
}

/// What a role belongs to, such as a bot.
#[derive(Deserialize)]
pub struct RoleTags {
    pub bot_id: Option<Id>,
}

/// A message, new or edited.
#[derive(Deserialize)]
pub struct Message {
    pub id: Id,
    pub channel_id: Id,
    pub guild_id: Option<Id>,
    #[serde(rename = "type", default)]
    pub kind: u8,
    pub author: User,
    pub member: Option<Member>,
    pub webhook_id: Option<Id>,
    /// An update that leaves the text alone can leave it out.
    pub content: Option<String>,
    pub edited_timestamp: Option<IgnoredAny>,
    pub referenced_message: Option<Box<Message>>,
    #[serde(default)]
    pub message_snapshots: Vec<Snapshot>,
    #[serde(default)]
    pub attachments: Vec<File>,
    #[serde(default)]
    pub embeds: Vec<Value>,
    #[serde(default)]
    pub components: Vec<Value>,
    #[serde(default)]
    pub sticker_items: Vec<IgnoredAny>,
    pub poll: Option<IgnoredAny>,
}

/// A file that is attached to a message.
#[derive(Deserialize)]
pub struct File {
    pub filename: String,
    pub url: String,
    pub size: Option<u64>,
    pub content_type: Option<String>,
    /// Only a voice message has one.
    pub waveform: Option<IgnoredAny>,
}

/// Discord's wrapper around a forwarded message.
#[derive(Deserialize)]
pub struct Snapshot {
    #[serde(default)]
    pub message: Forward,
}

/// A forwarded message, which names no author.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Forward {
    pub content: String,
    pub attachments: Vec<File>,
    pub embeds: Vec<Value>,
    pub components: Vec<Value>,
}

/// A slash command or a button press.
#[derive(Deserialize)]
pub struct Interaction {
    pub id: Id,
    pub application_id: Id,
    pub token: String,
    pub channel_id: Id,
    /// Unlike the list of a server's channels, this has the name of a hidden one.
    pub channel: Option<Named>,
    pub guild_id: Option<Id>,
    pub member: Option<Member>,
    pub user: Option<User>,
    pub data: InteractionData,
}

/// Which command was typed, or which button pressed.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum InteractionData {
    Press {
        custom_id: String,
    },
    /// The bot's one entry in the menu of a message.
    Report {
        target_id: Id,
        resolved: Resolved,
    },
    Command {
        name: String,
        #[serde(default)]
        options: Vec<CommandOption>,
    },
}

/// What a command names, in full.
#[derive(Deserialize)]
pub struct Resolved {
    pub messages: std::collections::HashMap<Id, Message>,
}

/// One argument of a slash command.
#[derive(Deserialize)]
pub struct CommandOption {
    #[serde(default)]
    pub value: Value,
    #[serde(default)]
    pub name: String,
}

/// Where the gateway is, and how many shards Discord recommends.
#[derive(Deserialize)]
pub struct Gateway {
    pub url: String,
    pub shards: u32,
    pub session_start_limit: StartLimit,
}

/// How many more sessions the bot may begin.
#[derive(Deserialize)]
pub struct StartLimit {
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
}
