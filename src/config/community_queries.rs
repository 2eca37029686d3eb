//! Which community a chat belongs to, and what is the operator's across all of them.

use super::Config;
use super::communities::{Communities, Community};
use crate::chat::{Address, Network};
use crate::i18n::Language;
use crate::policy::{ADMIN, Holder, Roster};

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
