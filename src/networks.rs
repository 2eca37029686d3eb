//! The platforms by name, and the facts about their ids that the core goes by.
//!
//! Ids are read from the config and the database before any adapter exists, so this is a table and
//! not a trait. The core asks it questions, and never asks which platform it has.

/// Which service an id belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Network(usize);

impl Network {
    pub const DISCORD: Self = Self(0);
    pub const TELEGRAM: Self = Self(1);
    /// Rooms inside this process.
    pub const LOCAL: Self = Self(2);

    /// Every network.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FACTS.len()).map(Self)
    }

    /// How its ids and places work.
    pub fn facts(self) -> &'static Facts {
        &FACTS[self.0]
    }

    /// The word with which its ids begin.
    pub fn as_str(self) -> &'static str {
        self.facts().name
    }
}

impl std::fmt::Debug for Network {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.facts().title.unwrap_or(self.as_str()))
    }
}

/// What differs between networks in the meaning of an id.
pub struct Facts {
    name: &'static str,
    /// Its name for people, if it is a service that they know.
    pub title: Option<&'static str>,
    /// The key of the config that lists what the bot serves there.
    pub list_key: &'static str,
    pub threads: ThreadKind,
    pub badge: Option<BadgeFacts>,
    /// Whether an id can be that of one person, and so may hold a role.
    pub is_personal: fn(i64) -> bool,
}

/// What a thread is on a network.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ThreadKind {
    /// A channel of its own: its id alone names it, and it may be private.
    Channel,
    /// A part of its chat, with the same readers.
    Topic,
}

/// The kind of standing that a network gives people.
pub struct BadgeFacts {
    pub scope: BadgeScope,
    /// How `[roles]` names it.
    pub config_name: &'static str,
    /// How the database names it.
    pub stored_name: &'static str,
}

/// What a badge's id is the id of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BadgeScope {
    /// A role in a server, which one mention notifies.
    ServerRole,
    /// A group, whose admins hold it.
    ChatAdmins,
}

/// How ids are written, for an error that asks for one.
pub const ID_EXAMPLES: &str = "\"telegram:1001\" or \"discord:1001\"";
/// How the entries of `[roles]` are written.
pub const HOLDER_FORMS: &str =
    "\"telegram:ID\", \"discord:ID\", \"discord-role:ID\" or \"telegram-admins:GROUP_ID\"";

/// The users that Telegram puts in `from` for anonymous admins, channels and linked channels.
const TELEGRAM_STAND_INS: [i64; 3] = [1_087_968_824, 136_817_688, 777_000];

static FACTS: [Facts; 3] = [
    Facts {
        name: "discord",
        title: Some("Discord"),
        list_key: "discord.guilds",
        threads: ThreadKind::Channel,
        badge: Some(BadgeFacts {
            scope: BadgeScope::ServerRole,
            config_name: "discord-role",
            stored_name: "discord_role",
        }),
        is_personal: |_| true,
    },
    Facts {
        name: "telegram",
        title: Some("Telegram"),
        list_key: "telegram.chats",
        threads: ThreadKind::Topic,
        badge: Some(BadgeFacts {
            scope: BadgeScope::ChatAdmins,
            config_name: "telegram-admins",
            stored_name: "telegram_admin",
        }),
        is_personal: |id| id >= 0 && !TELEGRAM_STAND_INS.contains(&id),
    },
    Facts {
        name: "local",
        title: None,
        list_key: "",
        threads: ThreadKind::Topic,
        badge: None,
        is_personal: |_| true,
    },
];
