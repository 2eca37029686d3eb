//! The `[telegram]` and `[discord]` tables.

use serde::Deserialize;

use super::values::{Listed, WebUrl, literal_url};

/// The `[telegram]` table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct TelegramConfig {
    pub token_env: String,
    pub api_url: WebUrl,
    pub chats: Listed,
    pub pace: bool,
}

impl Default for TelegramConfig {
    fn default() -> Self {
        Self {
            token_env: "TELEGRAM_BOT_TOKEN".into(),
            api_url: literal_url("https://api.telegram.org"),
            chats: Listed::default(),
            pace: true,
        }
    }
}

/// The `[discord]` table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct DiscordConfig {
    pub token_env: String,
    pub api_url: WebUrl,
    pub guilds: Listed,
    pub auto_thread: bool,
    /// Whether to ask for the Message Content intent, which a large bot gets only after a review.
    pub message_content: bool,
    pub pace: bool,
}

impl Default for DiscordConfig {
    fn default() -> Self {
        Self {
            token_env: "DISCORD_BOT_TOKEN".into(),
            api_url: literal_url("https://discord.com/api/v10"),
            guilds: Listed::default(),
            auto_thread: false,
            message_content: true,
            pace: true,
        }
    }
}
