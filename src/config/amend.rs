//! Changes to a loaded config that do not come from its file.

use super::{Config, Settings};
use crate::chat::ChatId;

impl Config {
    /// Reads the config as if it named the group `from` by its new id, in every key.
    pub fn follow_move(&mut self, from: ChatId, to: ChatId) {
        let source = replace_number(&self.source, &from.id.to_string(), &to.id.to_string());
        if source == self.source {
            return;
        }
        tracing::warn!("the group {from} has become {to}; write its new id in the config");
        // It fails if the file has a table under each id, and then the operator has seen to it.
        if let Ok(settings) = toml::from_str(&source) {
            self.settings = Settings { data_dir: self.settings.data_dir.clone(), ..settings };
            self.source = source;
        }
    }

    /// Keeps the data folder of `running`, and names what differs that is read only at the start.
    pub fn keep_what_needs_a_restart(&mut self, running: &Self) -> Vec<&'static str> {
        let telegram = |it: &Self| {
            let table = it.telegram.as_ref()?;
            Some((table.api_url.clone(), table.pace, it.secrets.digest(&table.token_env)))
        };
        let discord = |it: &Self| {
            let table = it.discord.as_ref()?;
            Some((table.api_url.clone(), table.pace, it.secrets.digest(&table.token_env)))
        };
        let changes = [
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
        let mut variables = server.secret_env.iter().chain(&server.key_env);
        other.mcp.get(name) == Some(server)
            && variables.all(|it| self.secrets.digest(it) == other.secrets.digest(it))
    }
}

/// A group's id is negative, so its sign marks where it begins.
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
