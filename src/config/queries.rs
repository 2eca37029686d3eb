//! What the config says of the gateway as a whole: what it serves, and with what.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::chats::ChatKey;
use super::jobs::DEFAULT_RUBRIC;
use super::values::Listed;
use super::{Api, Config, JobConfig, ModelConfig, Rubric, Settings};
use crate::chat::{Address, ChatId, NativeId, Network, Place};
use crate::policy::{ADMIN, Action, EVERYONE, Holder, OUTSIDE, Roster, Rule};

impl Config {
    /// Whether `place` is listed, and not turned off. Who may use a DM is a matter of `access`.
    pub fn serves(&self, place: &Place) -> bool {
        let network = place.address.chat.network;
        let is_listed = match network {
            _ if place.is_dm() => true,
            Network::LOCAL => true,
            Network::DISCORD => place.server.is_some_and(|server| self.lists(network, server)),
            _ => self.lists(network, place.address.chat.id),
        };
        is_listed && !self.at(place.address).is_off()
    }

    /// The chats that have a `welcome` of their own, in the order of their ids.
    pub fn chats_with_a_welcome(&self) -> impl Iterator<Item = Address> {
        let written = self.chats.iter().filter_map(|(key, chat)| match key {
            ChatKey::One(address) if chat.welcome.is_some() => Some(*address),
            _ => None,
        });
        written.chain(self.learnt.welcoming()).collect::<BTreeSet<_>>().into_iter()
    }
}

impl Settings {
    /// Where the workspaces are.
    pub fn workspaces_dir(&self) -> PathBuf {
        self.data_dir.join("workspaces")
    }

    /// The top level's rules, and every community's.
    pub fn all_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.rules().iter().chain(self.communities.values().flat_map(|it| it.rules.rules()))
    }

    /// Whoever holds `role` at the top level, or in any community.
    pub fn all_holders<'a>(&'a self, role: &'a str) -> impl Iterator<Item = &'a Holder> {
        self.rosters().flat_map(move |it| it.holders(role))
    }

    /// The roles that are built in, or defined anywhere.
    pub(super) fn role_names(&self) -> impl Iterator<Item = &str> {
        [EVERYONE, OUTSIDE, ADMIN].into_iter().chain(self.rosters().flat_map(Roster::names))
    }

    fn rosters(&self) -> impl Iterator<Item = &Roster> {
        std::iter::once(&self.roles).chain(self.communities.values().map(|it| &it.roles))
    }

    /// A warning if a limit on cost would not count some model.
    pub fn unpriced_warning(&self) -> Option<String> {
        let mut limits =
            self.communities.values().filter_map(|it| it.limits.as_ref()).chain([&self.limits]);
        let (table, _) = self.all_models().find(|(_, model)| model.price.is_none())?;
        limits.any(|it| it.cost_per_day.limit().is_some()).then(|| {
            format!("`cost_per_day` does not count [{}], which has no `price`", table.join("."))
        })
    }

    /// Whether some rule could permit `tool` in some chat.
    pub fn may_permit_somewhere(&self, tool: &str) -> bool {
        self.all_rules().any(|rule| rule.action != Action::Deny && rule.names_tool(tool))
    }

    /// Whether any model is an outside agent.
    pub fn has_an_agent(&self) -> bool {
        self.all_models().any(|(_, model)| model.api == Api::Acp)
    }

    /// Whether the server or group `id` is listed, by its id or by `"any"`.
    pub fn lists(&self, network: Network, id: NativeId) -> bool {
        self.list(network).is_some_and(|list| list.contains(id.number()))
    }

    /// Whether `chat` itself is listed by its id. A channel never is, since its server is listed.
    pub fn lists_chat(&self, chat: ChatId) -> bool {
        let list = self.list(chat.network).filter(|_| chat.network == Network::TELEGRAM);
        list.is_some_and(|list| list.names(chat.id.number()))
    }

    /// The groups or servers that are listed by id.
    pub fn listed(&self, network: Network) -> Vec<NativeId> {
        self.list(network).iter().flat_map(|list| list.ids()).map(NativeId::new).collect()
    }

    /// Whether a mention in `place` is answered in a new thread.
    pub fn opens_threads(&self, place: &Place) -> bool {
        let in_channel =
            place.address.chat.network == Network::DISCORD && place.address.thread.is_none();
        in_channel && !place.is_dm() && self.discord.as_ref().is_some_and(|it| it.auto_thread)
    }

    /// What the bot serves on `network`, or `None` if that has no table.
    pub(super) fn list(&self, network: Network) -> Option<&Listed> {
        match network {
            Network::TELEGRAM => self.telegram.as_ref().map(|it| &it.chats),
            Network::DISCORD => self.discord.as_ref().map(|it| &it.guilds),
            _ => None,
        }
    }

    /// `[model]`, then each of `[models]`, with the path of its table.
    pub(super) fn all_models(&self) -> impl Iterator<Item = (Vec<&str>, &ModelConfig)> {
        let named = self.models.iter().map(|(name, model)| (vec!["models", name.as_str()], model));
        std::iter::once((vec!["model"], &self.model)).chain(named)
    }
}

impl Settings {
    /// The job called `name`.
    pub fn job(&self, name: &str) -> Option<&JobConfig> {
        self.jobs.iter().find(|job| job.name == name)
    }

    /// The rubric called `name`.
    pub fn rubric(&self, name: &str) -> Option<Rubric> {
        self.rubrics.get(name).cloned().or_else(|| (name == DEFAULT_RUBRIC).then(Rubric::default))
    }
}
