//! Who holds which role. Only platform ids count, never names.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::chat::{Badge, Network, Place, Sender, SenderKind, UserId};

pub const EVERYONE: &str = "everyone";
pub const OUTSIDE: &str = "outside";
pub const ADMIN: &str = "admin";
/// Marks someone whose platform roles could not be looked up. No config can define this name.
const UNVERIFIED: &str = "(unverified)";

/// The users that Telegram puts in `from` for anonymous admins, channels and linked channels.
const TELEGRAM_STAND_INS: [i64; 3] = [1_087_968_824, 136_817_688, 777_000];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Roles(BTreeSet<String>);

impl Roles {
    /// `everyone`, and these.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().chain([EVERYONE]).map(str::to_owned).collect())
    }

    pub fn has(&self, role: &str) -> bool {
        self.0.contains(role)
    }

    pub fn has_any(&self, roles: &[String]) -> bool {
        roles.iter().any(|role| self.has(role))
    }

    #[must_use]
    pub fn unverified(mut self) -> Self {
        self.0.insert(UNVERIFIED.to_owned());
        self
    }

    pub fn is_unverified(&self) -> bool {
        self.has(UNVERIFIED)
    }
}

impl fmt::Display for Roles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(String::as_str).collect::<Vec<_>>().join(", "))
    }
}

/// Someone, with the roles that they held when they acted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub sender: Sender,
    pub roles: Roles,
}

impl Member {
    pub fn id(&self) -> UserId {
        self.sender.id
    }
}

/// One entry in a role's list.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Holder {
    User(UserId),
    Badge(Badge),
}

impl TryFrom<String> for Holder {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parsed = text.split_once(':').and_then(|(kind, id)| {
            let id = id.trim().parse().ok()?;
            match kind.trim().to_ascii_lowercase().as_str() {
                "discord-role" => Some(Self::Badge(Badge::DiscordRole(id))),
                "telegram-admins" => Some(Self::Badge(Badge::TelegramAdmin(id))),
                _ => text.parse().ok().map(Self::User),
            }
        });
        match parsed {
            Some(Self::User(UserId { network: Network::Telegram, id }))
                if id < 0 || TELEGRAM_STAND_INS.contains(&id) =>
            {
                Err(format!(
                    "`{text}` is a chat or an id that all anonymous senders share, not a person; \
                     for a group's admins write \"telegram-admins:GROUP_ID\""
                ))
            }
            Some(holder) => Ok(holder),
            None => Err(format!(
                "`{text}` names nobody; write \"telegram:ID\", \"discord:ID\", \"discord-role:ID\" \
                 or \"telegram-admins:GROUP_ID\", with the number that /whoami shows"
            )),
        }
    }
}

/// The `[roles]` table.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Roster(BTreeMap<String, Vec<Holder>>);

impl Roster {
    pub fn roles_of(&self, sender: &Sender, badges: &[Badge]) -> Roles {
        let holds = |holder: &Holder| match holder {
            Holder::User(id) => *id == sender.id,
            Holder::Badge(badge) => badges.contains(badge),
        };
        let is_person = sender.kind == SenderKind::Person;
        let held = self.0.iter().filter(|(_, holders)| is_person && holders.iter().any(holds));
        Roles::of(held.map(|(role, _)| role.as_str()))
    }

    /// Whether a platform's badges can change anyone's roles in `place`.
    pub fn uses_badges_in(&self, place: &Place) -> bool {
        let chat = place.address.chat;
        self.0.values().flatten().any(|holder| match *holder {
            Holder::Badge(Badge::DiscordRole(_)) => place.guild.is_some(),
            Holder::Badge(Badge::TelegramAdmin(id)) => {
                chat.network == Network::Telegram && chat.id == id
            }
            Holder::User(_) => false,
        })
    }

    pub fn holders(&self, role: &str) -> &[Holder] {
        self.0.get(role).map_or(&[], Vec::as_slice)
    }

    /// The roles that the operator defined.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn add(&mut self, role: &str, user: UserId) {
        self.0.entry(role.to_owned()).or_default().push(Holder::User(user));
    }
}
