//! What the settings say of a place or a person.

use std::path::PathBuf;

use super::settings::ChatConfig;
use super::{ModelConfig, Settings};
use crate::chat::{Address, CommandName, Network, Place, Sender, SenderKind};
use crate::policy::{ADMIN, EVERYONE, Member};

impl Settings {
    pub fn workspaces_dir(&self) -> PathBuf {
        self.data_dir.join("workspaces")
    }

    /// Whether `place` is listed. Who may use a DM is a matter of `access`.
    pub fn serves(&self, place: &Place) -> bool {
        let chat = place.address.chat;
        if self.is_off(place.address) {
            return false;
        }
        place.is_dm()
            || match chat.network {
                Network::Telegram => {
                    self.telegram.as_ref().is_some_and(|it| it.chats.contains(chat.id))
                }
                Network::Discord => (self.discord.as_ref().zip(place.guild))
                    .is_some_and(|(it, guild)| it.guilds.contains(guild)),
                Network::Local => true,
            }
    }

    pub fn has_an_agent(&self) -> bool {
        self.all_models().any(|(_, model)| model.api == super::Api::Acp)
    }

    /// The groups or servers that are listed by id.
    pub fn listed(&self, network: Network) -> Vec<i64> {
        let listed = match network {
            Network::Telegram => self.telegram.as_ref().map(|it| it.chats.ids()),
            Network::Discord => self.discord.as_ref().map(|it| it.guilds.ids()),
            Network::Local => None,
        };
        listed.unwrap_or_default()
    }

    pub fn is_off(&self, at: Address) -> bool {
        self.chat(at, |chat| chat.enabled) == Some(false)
    }

    /// What follows the common system prompt in `at`.
    pub fn chat_prompt(&self, at: Address) -> String {
        let prompt = self.chat(at, |chat| chat.prompt.as_deref());
        prompt.map(|prompt| format!("\n\n{}", prompt.trim())).unwrap_or_default()
    }

    pub fn hears(&self, sender: &Sender) -> bool {
        match sender.kind {
            SenderKind::Person | SenderKind::Anonymous => true,
            SenderKind::Bot | SenderKind::Webhook => self.access.bots.contains(&sender.id),
        }
    }

    pub fn blocks(&self, person: &Member) -> bool {
        person.roles.has_any(&self.access.blocked)
    }

    /// Whether messages that are not addressed to the bot are kept as context.
    pub fn listens(&self, place: &Place) -> bool {
        !place.is_dm() && self.chat(place.address, |chat| chat.listen) == Some(true)
    }

    /// The roles that may address the bot in `place`.
    pub fn speakers(&self, place: &Place) -> &[String] {
        if place.is_dm() { &self.access.dm } else { &self.access.group }
    }

    /// One key of `[chats]`, from the thread's own table or else its chat's.
    pub fn chat<'a, T>(
        &'a self,
        at: Address,
        key: impl Fn(&'a ChatConfig) -> Option<T>,
    ) -> Option<T> {
        let mut tables = vec![at, at.chat.into()];
        if at.chat.network == Network::Discord {
            // A Discord thread's id is enough to name it.
            tables.insert(1, crate::chat::ChatId { id: at.channel(), ..at.chat }.into());
        }
        tables.iter().find_map(|address| self.chats.get(address).and_then(&key))
    }

    /// Who may use `command` where it affects other people.
    pub fn command_roles(&self, command: CommandName) -> Vec<String> {
        use CommandName::{Context, Identity, New, Pause, Resume, Revoke, Stop};
        let default =
            if matches!(command, New | Stop | Identity | Context | Pause | Resume | Revoke) {
                ADMIN
            } else {
                EVERYONE
            };
        self.commands.get(&command).cloned().unwrap_or_else(|| vec![default.to_owned()])
    }

    /// `[model]`, then each of `[models]`, with the path of its table.
    pub(super) fn all_models(&self) -> impl Iterator<Item = (Vec<&str>, &ModelConfig)> {
        let named = self.models.iter().map(|(name, model)| (vec!["models", name.as_str()], model));
        std::iter::once((vec!["model"], &self.model)).chain(named)
    }
}
