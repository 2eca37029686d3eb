//! The policy of a community by its name, for an operator who has no chat of it at hand.

use toml::{Table, Value};

use super::Config;
use crate::policy::{Policy, Roster};

/// The rules and roles that hold in one community, or outside all of them.
pub struct CommunityPolicy<'a> {
    pub rules: &'a Policy,
    pub roles: &'a Roster,
    /// The roles in `access.blocked`.
    pub blocked: &'a [String],
    /// Each of `rules` as the file has it, in the same order.
    pub written: Vec<Table>,
}

impl Config {
    /// The names of all communities.
    pub fn community_names(&self) -> impl Iterator<Item = &str> {
        self.by_community.all.iter().map(|it| it.name.as_str())
    }

    /// The policy of `community`, or with `None` the top level's. `None` if there is no such community.
    pub fn policy_of(&self, community: Option<&str>) -> Option<CommunityPolicy<'_>> {
        let own = match community {
            Some(name) => Some(self.by_community.all.iter().find(|it| it.name == name)?),
            None => None,
        };
        let file = Value::Table(self.source.parse().unwrap_or_default());
        let own_table = community.and_then(|name| file.get("communities")?.get(name));
        let lists =
            [&file].into_iter().chain(own_table).filter_map(|it| it.get("rules")?.as_array());
        Some(CommunityPolicy {
            rules: own.and_then(|it| it.rules.as_ref()).unwrap_or(&self.rules),
            roles: own.and_then(|it| it.roles.as_ref()).unwrap_or(&self.roles),
            blocked: &own.and_then(|it| it.access.as_ref()).unwrap_or(&self.access).blocked,
            written: lists.flatten().map(|it| it.as_table().cloned().unwrap_or_default()).collect(),
        })
    }
}
