//! Changes to a loaded config that do not come from its file.

use secrecy::{ExposeSecret, SecretString};

use super::communities::Communities;
use super::{Config, ConfigError, Settings};
use crate::chat::{ChatId, Network, Place, UserId};
use crate::policy::{ADMIN, Holder};

impl Config {
    /// Reads the config as if it named the group `from` by its new id, in every key.
    pub fn follow_move(&mut self, from: ChatId, to: ChatId) {
        let source = replace_number(&self.source, &from.id.to_string(), &to.id.to_string());
        if source == self.source {
            return;
        }
        tracing::warn!("the group {from} has become {to}; write its new id in the config");
        // It fails if the file has a table under each id, and then the operator has seen to it.
        let Ok(mut settings) = toml::from_str::<Settings>(&source) else { return };
        settings.data_dir.clone_from(&self.settings.data_dir);
        settings.knowledge.values_mut().for_each(|it| it.path = self.folder.join(&it.path));
        let mut mistakes = settings.expand_communities(&source, &self.folder);
        self.by_community = Communities::of(&settings, &self.folder, &mut mistakes);
        if !mistakes.is_empty() {
            tracing::error!("{}", ConfigError::new(&self.file, &source, &mistakes));
        }
        (self.settings, self.source) = (settings, source);
    }

    /// The code that makes its sender an admin, if one is set.
    pub fn claim_code(&self) -> Option<&SecretString> {
        self.secrets.get(self.access.claim_env.as_ref()?)
    }

    /// Whether one of the words of `text` is that code. Such a message never reaches the model.
    pub fn holds_claim_code(&self, text: &str) -> bool {
        let mut words = text.split(|c: char| c.is_whitespace() || c == '`');
        self.claim_code()
            .is_some_and(|code| words.any(|word| word.eq_ignore_ascii_case(code.expose_secret())))
    }

    /// Makes whoever sent the code an admin, and lists the group or server that they sent it in.
    pub fn honour_claim(&mut self, by: UserId, place: &Place) {
        if !self.roles.holders(ADMIN).contains(&Holder::User(by)) {
            self.settings.roles.add(ADMIN, by);
            self.by_community.rosters().for_each(|roles| roles.add(ADMIN, by));
        }
        let settings = &mut self.settings;
        let chat = place.address.chat;
        match (chat.network, &mut settings.telegram, &mut settings.discord, place.server) {
            (Network::TELEGRAM, Some(table), ..) if !place.is_dm() => {
                table.chats.add(chat.id.number())
            }
            (Network::DISCORD, _, Some(table), Some(guild)) => table.guilds.add(guild.number()),
            _ => {}
        }
    }

    /// Sets a secret, for trying a value that the environment would otherwise override.
    pub fn set_secret(&mut self, variable: &str, value: &str) {
        self.secrets.set(variable, value);
        self.masker = self.secrets.masker();
    }

    /// Keeps the data folder of `running`, and names what differs that is read only at the start.
    pub fn keep_what_needs_a_restart(&mut self, running: &Self) -> Vec<&'static str> {
        let telegram = |it: &Self| {
            let table = it.telegram.as_ref()?;
            Some((table.api_url.clone(), table.pace, it.secrets.digest(&table.token_env)))
        };
        let discord = |it: &Self| {
            let table = it.discord.as_ref()?;
            Some((
                table.api_url.clone(),
                table.pace,
                table.message_content,
                it.secrets.digest(&table.token_env),
            ))
        };
        let console = |it: &Self| {
            let table = it.console.as_ref()?;
            Some((table.listen, it.secrets.digest(table.token_variable())))
        };
        let changes = [
            ("the console", console(self) != console(running)),
            ("data_dir", self.data_dir != running.data_dir),
            ("Telegram's connection", telegram(self) != telegram(running)),
            ("Discord's connection", discord(self) != discord(running)),
        ];
        self.settings.data_dir.clone_from(&running.data_dir);
        changes.into_iter().filter_map(|(key, changed)| changed.then_some(key)).collect()
    }

    /// Whether the MCP server `name` would be started just as it was under `other`.
    pub fn has_same_server(&self, other: &Self, name: &str) -> bool {
        let Some(server) = self.mcp.get(name) else { return false };
        let mut variables = server.variables().map(|(_, name)| name);
        other.mcp.get(name) == Some(server)
            && variables.all(|it| self.secrets.digest(it) == other.secrets.digest(it))
    }
}

/// Replaces the id `old` in `text`. A group's id is negative, so its sign marks where it begins.
fn replace_number(text: &str, old: &str, new: &str) -> String {
    let mut pieces = text.split(old);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |out, piece| {
        let goes_on = piece.starts_with(|c: char| c.is_ascii_digit());
        out + if goes_on { old } else { new } + piece
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_id_is_replaced() {
        assert_eq!(replace_number("[-12, -123, 'a:-12']", "-12", "-9"), "[-9, -123, 'a:-9']");
    }
}
