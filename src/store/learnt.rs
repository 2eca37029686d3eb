//! What is known of chats beyond the config file: the servers of channels, and what `/settings` has chosen.

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::json::{now, time};
use crate::chat::{Address, ChatId, NativeId, UserId};
use crate::config::Config;

subject! {
    /// What is known of chats beyond the config file.
    LearntRecords, learnt
}

impl LearntRecords<'_> {
    /// Tells `config` all that is stored.
    pub fn teach(&self, config: &Config) -> Result<()> {
        let channel = |row: &rusqlite::Row<'_>| {
            Ok((row.get::<_, Address>(0)?.chat, NativeId::new(row.get(1)?)))
        };
        config.learnt.add_servers(self.db.all("SELECT chat, server FROM channels", [], channel)?);
        self.teach_choices(config)
    }

    /// Tells `config` what has been chosen.
    pub fn teach_choices(&self, config: &Config) -> Result<()> {
        let choices = self.db.all("SELECT chat, key, value FROM choices", [], |row| {
            Ok((row.get(0)?, row.get(1)?, row.get(2)?))
        })?;
        config.learnt.set_choices(choices);
        Ok(())
    }

    /// Records the server of `channel`.
    pub fn add_server(&self, channel: ChatId, server: NativeId) -> Result<()> {
        self.db
            .run(
                "INSERT OR IGNORE INTO channels VALUES (?, ?)",
                params![Address::from(channel), server.number()],
            )
            .map(drop)
    }

    /// Stores a choice, or with no `value` takes it back.
    pub fn choose(&self, chat: Address, key: &str, value: Option<&str>, by: UserId) -> Result<()> {
        match value {
            Some(value) => self.db.run(
                "INSERT OR REPLACE INTO choices VALUES (?, ?, ?, ?, ?)",
                params![chat, key, value, by, now()],
            ),
            None => {
                self.db.run("DELETE FROM choices WHERE chat = ? AND key = ?", params![chat, key])
            }
        }
        .map(drop)
    }

    /// Who chose `key` for `chat`, and when.
    pub fn chooser(&self, chat: Address, key: &str) -> Result<Option<(UserId, Timestamp)>> {
        self.db.one(
            "SELECT person, at FROM choices WHERE chat = ? AND key = ?",
            params![chat, key],
            |row| Ok((row.get(0)?, time(row, 1)?)),
        )
    }
}
