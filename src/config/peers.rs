//! The tables that say whom doorkeep talks to: platforms, models, MCP servers and the console.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::values::{Listed, WebUrl, duration, literal_url};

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

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct DiscordConfig {
    pub token_env: String,
    pub api_url: WebUrl,
    pub guilds: Listed,
    pub auto_thread: bool,
    pub pace: bool,
}

impl Default for DiscordConfig {
    fn default() -> Self {
        Self {
            token_env: "DISCORD_BOT_TOKEN".into(),
            api_url: literal_url("https://discord.com/api/v10"),
            guilds: Listed::default(),
            auto_thread: false,
            pace: true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ModelConfig {
    pub api: Api,
    pub url: Option<WebUrl>,
    pub name: String,
    pub key_env: Option<String>,
    pub context_tokens: u32,
    /// The longest answer. Left out, the server decides if it can.
    pub max_tokens: Option<u32>,
    pub temperature: Option<f64>,
    /// The longest silence from the server, before or within an answer.
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
    /// Names of `[models]`, asked in order when this one fails.
    pub fallback: Vec<String>,
    /// Left out, images are sent until the server says that it takes none.
    pub vision: Option<bool>,
    /// Whether a reply may be shown while it is written.
    pub stream: bool,
    /// For an agent: its program, and its environment as for an MCP server.
    pub command: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub secret_env: Vec<String>,
    /// The operator's word that they know that an agent also acts without asking.
    pub ungated_tools: bool,
    /// The config's own, where `command` starts.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl ModelConfig {
    /// The room that is kept for an answer.
    pub fn answer_tokens(&self) -> u32 {
        self.max_tokens.unwrap_or((self.context_tokens / 8).min(8192))
    }
}

impl Default for ModelConfig {
    fn default() -> Self {
        Self {
            api: Api::Openai,
            url: None,
            name: String::new(),
            key_env: None,
            context_tokens: 32_768,
            max_tokens: None,
            temperature: None,
            timeout: Duration::from_secs(120),
            fallback: Vec::new(),
            vision: None,
            stream: true,
            command: Vec::new(),
            env: BTreeMap::new(),
            secret_env: Vec::new(),
            ungated_tools: false,
            folder: PathBuf::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    Openai,
    Anthropic,
    Acp,
    Builtin,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TranscriptionConfig {
    pub url: WebUrl,
    pub name: String,
    pub key_env: Option<String>,
    #[serde(default = "transcription_timeout", deserialize_with = "duration")]
    pub timeout: Duration,
}

fn transcription_timeout() -> Duration {
    Duration::from_secs(60)
}

/// It has either a `command` or a `url`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct McpConfig {
    pub command: Vec<String>,
    /// Plain values for the command's environment.
    pub env: BTreeMap<String, String>,
    /// Variables whose values are secrets, handed on to the command.
    pub secret_env: Vec<String>,
    pub url: Option<WebUrl>,
    /// The variable that holds a bearer token for `url`.
    pub key_env: Option<String>,
    pub trusted: bool,
    /// The tools, by their full names, that change nothing.
    pub read_only: Vec<String>,
    /// For one call.
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
}

impl Default for McpConfig {
    fn default() -> Self {
        Self {
            command: Vec::new(),
            env: BTreeMap::new(),
            secret_env: Vec::new(),
            url: None,
            key_env: None,
            trusted: false,
            read_only: Vec::new(),
            timeout: Duration::from_secs(120),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConsoleConfig {
    pub listen: std::net::SocketAddr,
    /// Left out, the usual variable is read if it is set.
    pub(super) token_env: Option<String>,
    #[serde(default)]
    pub hosts: Vec<String>,
}

impl ConsoleConfig {
    pub fn token_variable(&self) -> &str {
        self.token_env.as_deref().unwrap_or("DOORKEEP_CONSOLE_TOKEN")
    }
}
