//! A standing that a platform gives someone inside one server or group.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::NativeId;
use crate::networks::{BadgeFacts, BadgeScope, Network};

/// A role in a server, or being an admin of a group, whichever its network has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Badge {
    pub network: Network,
    /// The role's, or the group's.
    pub id: NativeId,
}

impl Badge {
    /// The badge that `[roles]` writes as `name:id`.
    pub fn from_config(name: &str, id: NativeId) -> Option<Self> {
        Self::find(id, |facts| facts.config_name.eq_ignore_ascii_case(name))
    }

    /// What its id is the id of.
    pub fn scope(self) -> Option<BadgeScope> {
        self.network.facts().badge.as_ref().map(|facts| facts.scope)
    }

    fn find(id: NativeId, is_it: impl Fn(&BadgeFacts) -> bool) -> Option<Self> {
        let network = Network::all().find(|it| it.facts().badge.as_ref().is_some_and(&is_it))?;
        Some(Self { network, id })
    }
}

impl Serialize for Badge {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.network.facts().badge.iter().map(|it| (it.stored_name, self.id)))
    }
}

impl<'de> Deserialize<'de> for Badge {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let entry = BTreeMap::<String, NativeId>::deserialize(from)?.pop_first();
        let badge = entry.and_then(|(name, id)| Self::find(id, |it| it.stored_name == name));
        badge.ok_or_else(|| D::Error::custom("it is no badge of a known platform"))
    }
}
