//! Who holds which role. Only platform ids count, never names.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::chat::{Badge, Place, Sender, SenderKind, UserId};
use crate::networks::HOLDER_FORMS;

pub const EVERYONE: &str = "everyone";
pub const OUTSIDE: &str = "outside";
pub const ADMIN: &str = "admin";
/// Marks someone whose platform roles could not be looked up. No config can define this name.
const UNVERIFIED: &str = "(unverified)";

/// The names of the roles that someone holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Roles(BTreeSet<String>);

impl Roles {
    /// `everyone`, and these.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().chain([EVERYONE]).map(str::to_owned).collect())
    }

    /// Whether `role` is among them.
    pub fn has(&self, role: &str) -> bool {
        self.0.contains(role)
    }

    /// Whether any of `roles` is among them.
    pub fn has_any(&self, roles: &[String]) -> bool {
        roles.iter().any(|role| self.has(role))
    }

    /// Those that the config names, which leaves out `everyone`.
    pub fn named(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str).filter(|role| ![EVERYONE, UNVERIFIED].contains(role))
    }

    /// Adds the roles of `other`.
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The same roles, marked as resting on a look-up that failed.
    #[must_use]
    pub fn unverified(mut self) -> Self {
        self.0.insert(UNVERIFIED.to_owned());
        self
    }

    /// Whether a look-up failed, so that no tool may run on their word.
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
    /// Their id on their platform.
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

/// An entry of `[roles]` that can hold no role.
#[derive(Debug, thiserror::Error)]
pub enum BadHolder {
    #[error(
        "`{written}` is a chat or an id that all anonymous senders share, not a person; \
         for a group's admins write \"{badge}:GROUP_ID\""
    )]
    NotAPerson { written: String, badge: &'static str },
    #[error("`{0}` names nobody; write {HOLDER_FORMS}, with the number that /whoami shows")]
    Nobody(String),
}

impl TryFrom<String> for Holder {
    type Error = BadHolder;

    fn try_from(written: String) -> Result<Self, BadHolder> {
        let badge = written
            .split_once(':')
            .and_then(|(name, id)| Badge::from_config(name.trim(), id.parse().ok()?));
        match (badge, written.parse::<UserId>()) {
            (Some(badge), _) => Ok(Self::Badge(badge)),
            (None, Ok(user)) if user.is_personal() => Ok(Self::User(user)),
            (None, Ok(user)) => {
                let badge = user.network.facts().badge.as_ref().map_or("", |it| it.config_name);
                Err(BadHolder::NotAPerson { written, badge })
            }
            (None, Err(_)) => Err(BadHolder::Nobody(written)),
        }
    }
}

/// The `[roles]` table.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Roster(BTreeMap<String, Vec<Holder>>);

impl Roster {
    /// The roles of a sender who holds `badges` on their platform.
    pub fn roles_of(&self, sender: &Sender, badges: &[Badge]) -> Roles {
        let holds = |holder: &Holder| match holder {
            Holder::User(id) => *id == sender.id,
            Holder::Badge(badge) => badges.contains(badge),
        };
        let is_person = sender.kind == SenderKind::Person;
        let held = self.0.iter().filter(|(_, holders)| is_person && holders.iter().any(holds));
        Roles::of(held.map(|(role, _)| role.as_str()))
    }

    /// The roles of someone who held `then`, as far as the config alone can tell them now. A role
    /// that may rest on a badge stays, since only a look-up could show that it is gone.
    pub fn roles_now(&self, person: UserId, then: &Roles) -> Roles {
        let holds = |role: &str, holder: &Holder| match holder {
            Holder::User(id) => *id == person,
            Holder::Badge(badge) => badge.network == person.network && then.has(role),
        };
        let held = self.0.iter().filter(|(role, holders)| holders.iter().any(|it| holds(role, it)));
        Roles::of(held.map(|(role, _)| role.as_str()))
    }

    /// Whether a platform's badges can change anyone's roles in `place`.
    pub fn uses_badges_in(&self, place: &Place) -> bool {
        let counts = |holder: &Holder| matches!(holder, Holder::Badge(it) if place.honours(*it));
        self.0.values().flatten().any(counts)
    }

    /// Whoever is listed under `role`.
    pub fn holders(&self, role: &str) -> &[Holder] {
        self.0.get(role).map_or(&[], Vec::as_slice)
    }

    /// The roles that the operator defined.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// These holders, and those of `more`.
    pub fn with(&self, more: &Self) -> Self {
        let mut both = self.clone();
        for (role, holders) in &more.0 {
            both.0.entry(role.clone()).or_default().extend(holders);
        }
        both
    }

    /// Gives `role` to `user`.
    pub fn add(&mut self, role: &str, user: UserId) {
        self.0.entry(role.to_owned()).or_default().push(Holder::User(user));
    }
}
