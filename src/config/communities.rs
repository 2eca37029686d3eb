//! The communities that one gateway serves, and which of them a chat belongs to.

use std::collections::HashMap;
use std::path::Path;

use super::load::read_persona;
use super::mistake::Mistake;
use super::schedule::Zone;
use super::settings::{Access, Approvals};
use super::{Config, Limits, Settings};
use crate::chat::{Address, NativeId, Network};
use crate::i18n::Language;
use crate::identity::{Persona, PersonaConfig};
use crate::policy::{ADMIN, Holder, Policy, Roster};

/// What holds in one community. Each `None` is the top level's, which is not copied 500 times.
#[derive(Clone, Debug)]
pub struct Community {
    pub name: String,
    pub(super) language: Option<Language>,
    pub(super) timezone: Option<Zone>,
    pub(super) persona: Option<Persona>,
    pub(super) model: Option<String>,
    pub(super) models: Option<Vec<String>>,
    /// The top level's and its own together, as are `rules`.
    pub(super) roles: Option<Roster>,
    pub(super) rules: Option<Policy>,
    pub(super) access: Option<Access>,
    pub(super) approvals: Option<Approvals>,
    pub(super) limits: Option<Limits>,
}

/// All of them, by the servers and groups that they list.
#[derive(Clone, Debug, Default)]
pub(super) struct Communities {
    all: Vec<Community>,
    by_listed: HashMap<(Network, NativeId), usize>,
}

impl Communities {
    /// Those that `settings` describes. A persona that cannot be read is added to `mistakes`.
    pub fn of(settings: &Settings, folder: &Path, mistakes: &mut Vec<Mistake>) -> Self {
        let mut communities = Self::default();
        for (name, table) in &settings.communities {
            let persona = table.persona.as_ref().and_then(|own| {
                let file = own.file.clone().or_else(|| settings.persona.file.clone());
                let read = read_persona(settings, &PersonaConfig { file, ..own.clone() }, folder);
                read.map_err(|mistake| mistakes.push(mistake.within(name))).ok()
            });
            communities.by_listed.extend(table.listed().map(|id| (id, communities.all.len())));
            communities.all.push(Community {
                name: name.clone(),
                language: table.language,
                timezone: table.timezone.clone(),
                persona,
                model: table.model().map(str::to_owned),
                models: table.models.clone(),
                roles: table.roles.names().next().map(|_| settings.roles.with(&table.roles)),
                rules: table.rules.rules().first().map(|_| settings.rules.with(&table.rules)),
                access: table.access.clone(),
                approvals: table.approvals.clone(),
                limits: table.limits,
            });
        }
        communities
    }

    /// Each roster that holds a copy of the top level's.
    pub fn rosters(&mut self) -> impl Iterator<Item = &mut Roster> {
        self.all.iter_mut().filter_map(|it| it.roles.as_mut())
    }
}

impl Config {
    /// The community of the chat at `address`. A DM is in none.
    pub(super) fn community_of(&self, address: Address) -> Option<&Community> {
        let Communities { all, by_listed } = &self.by_community;
        if all.is_empty() {
            return None;
        }
        let chat = address.chat;
        let listed =
            if chat.network == Network::DISCORD { self.learnt.server_of(chat)? } else { chat.id };
        all.get(*by_listed.get(&(chat.network, listed))?)
    }

    /// Whether the community of `address` cannot be told until its server is known.
    pub fn is_unplaced(&self, address: Address) -> bool {
        let chat = address.chat;
        chat.network == Network::DISCORD
            && !self.by_community.all.is_empty()
            && self.learnt.server_of(chat).is_none()
    }

    /// Whether `at` is the staff's chat of the operator or of any community.
    pub fn is_any_staff_chat(&self, at: Address) -> bool {
        let own = self.by_community.all.iter().filter_map(|it| it.approvals.as_ref());
        own.chain([&self.approvals]).any(|it| it.chat.is_some_and(|chat| chat.same_place(at)))
    }

    /// The top level's staff chat, and its language.
    pub fn operators_chat(&self) -> (Option<Address>, Language) {
        (self.approvals.chat, self.language)
    }

    /// The roles that hold everywhere. Their admins are the operator's.
    pub fn operators_roles(&self) -> &Roster {
        &self.roles
    }

    /// Makes the persona and the model of the community `name` those of the top level, for a rehearsal.
    /// Returns whether there is such a community.
    pub fn stand_in_for(&mut self, name: &str) -> bool {
        let Some(community) = self.by_community.all.iter().find(|it| it.name == name).cloned()
        else {
            return false;
        };
        if let Some(persona) = community.persona {
            self.persona = persona;
        }
        if let Some(model) = community.model.and_then(|it| self.models.get(&it)).cloned() {
            self.settings.model = model;
        }
        true
    }

    /// Puts `chat` into the community `name`, since no table can list a chat of the process's own.
    #[cfg(test)]
    pub fn place_in_community(&mut self, chat: crate::chat::ChatId, name: &str) {
        let index = self.by_community.all.iter().position(|it| it.name == name).unwrap();
        self.by_community.by_listed.insert((chat.network, chat.id), index);
    }

    /// A warning if the operator's admins seem to be those of several servers or groups.
    pub fn shared_admins_warning(&self) -> Option<String> {
        let badges = self.roles.holders(ADMIN).iter().filter_map(|holder| match holder {
            Holder::Badge(badge) => Some(badge.network),
            Holder::User(_) => None,
        });
        let (roles, groups): (Vec<_>, Vec<_>) =
            badges.partition(|network| *network == Network::DISCORD);
        // Offline, a role's server cannot be told.
        let servers =
            if self.listed(Network::DISCORD).len() == 1 { roles.len().min(1) } else { roles.len() };
        (servers + groups.len() > 1).then(|| {
            "`admin` under [roles] lists platform roles that may be of several servers or groups, and each holder \
             can pause them all; give each its own admins under [communities.NAME]".to_owned()
        })
    }
}
