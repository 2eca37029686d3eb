//! The `[model]`, `[models]` and `[transcription]` tables.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::price::Price;
use super::values::{WebUrl, duration};

/// The `[model]` table, or one of `[models]`.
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
    pub price: Option<Price>,
    /// How hard a reasoning model thinks, in the server's own word, such as `low`.
    pub reasoning_effort: Option<String>,
    /// Merged into each request.
    pub extra: Map<String, Value>,
    /// Plain headers for each request.
    pub headers: BTreeMap<String, String>,
    /// Headers whose values are secrets, each with the variable that holds it.
    pub secret_headers: BTreeMap<String, String>,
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

    /// `max_tokens` as it is sent. Servers count it against the window, so a large one would
    /// overflow by itself.
    pub fn output_cap(&self) -> Option<u32> {
        self.max_tokens.map(|cap| cap.min(self.context_tokens / 2))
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
            price: None,
            reasoning_effort: None,
            extra: Map::new(),
            headers: BTreeMap::new(),
            secret_headers: BTreeMap::new(),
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

/// The protocol by which a model is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Api {
    /// Chat completions, until the server demands the Responses API.
    Openai,
    Responses,
    Anthropic,
    Acp,
    Builtin,
}

/// The `[transcription]` table.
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
