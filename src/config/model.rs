//! The `[model]`, `[models]` and `[transcription]` tables.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::validate::Inspection;
use super::values::{WebUrl, duration};

/// The fields of a request that hold the conversation, which `extra` may not replace.
const OWN_FIELDS: [&str; 7] =
    ["model", "messages", "input", "system", "instructions", "tools", "stream"];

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

impl Inspection<'_> {
    /// Checks the model's table at `table`.
    pub(super) fn model(&mut self, table: &[&str], model: &ModelConfig) {
        let key = |key| [table, &[key]].concat();
        if matches!(model.api, Api::Openai | Api::Responses) {
            let remedy = "add the server's address, such as url = \"http://127.0.0.1:8080/v1\"";
            self.require(model.url.is_some(), table, "the model has no `url`", remedy);
        }
        if model.api == Api::Anthropic && model.url.is_none() {
            let remedy = "name the variable that holds it, such as key_env = \"ANTHROPIC_API_KEY\"";
            self.require(model.key_env.is_some(), table, "Anthropic needs a key", remedy);
        }
        if model.api == Api::Acp {
            let remedy = "add its program, such as command = [\"hermes\", \"acp\"]";
            self.require(!model.command.is_empty(), table, "the agent has no `command`", remedy);
            let cause = "an agent runs tools of its own that the gate never sees, and may share its memory between chats";
            let remedy = "read docs/agents.md, and then add ungated_tools = true";
            self.require(model.ungated_tools, &key("api"), cause, remedy);
        }
        if matches!(model.api, Api::Openai | Api::Responses | Api::Anthropic) {
            let remedy = "add the name that the server knows it by, such as name = \"qwen3\"";
            self.require(!model.name.trim().is_empty(), table, "the model has no `name`", remedy);
        }
        let remedy = "give the size of the model's window, 1024 or more";
        self.require(
            model.context_tokens >= 1024,
            &key("context_tokens"),
            "the window is too small",
            remedy,
        );
        let fits = model.max_tokens.is_none_or(|most| most > 0 && most <= model.context_tokens / 2);
        let remedy = "set it between 1 and half of `context_tokens`, so that the prompt has room";
        self.require(fits, &key("max_tokens"), "`max_tokens` does not fit the window", remedy);
        self.request_settings(table, model);
    }

    fn request_settings(&mut self, table: &[&str], model: &ModelConfig) {
        let key = |key| [table, &[key]].concat();
        for field in OWN_FIELDS {
            let cause = format!("`extra` cannot set `{field}`, which doorkeep writes itself");
            self.require(!model.extra.contains_key(field), &key("extra"), &cause, "remove it");
        }
        for (key_name, headers) in
            [("headers", &model.headers), ("secret_headers", &model.secret_headers)]
        {
            for (name, value) in headers {
                let is_sound =
                    HeaderName::try_from(name).is_ok() && HeaderValue::try_from(value).is_ok();
                let cause = format!("the header `{name}` cannot be sent");
                let remedy = "use letters, digits and `-` in its name, and one line for its value";
                self.require(is_sound, &key(key_name), &cause, remedy);
            }
        }
        let has_settings = model.reasoning_effort.is_some()
            || !model.extra.is_empty()
            || !model.headers.is_empty()
            || !model.secret_headers.is_empty();
        let is_server = !matches!(model.api, Api::Acp | Api::Builtin);
        let cause = "`extra`, `headers`, `secret_headers` and `reasoning_effort` are only for a model server";
        self.require(is_server || !has_settings, &key("api"), cause, "remove them");
    }
}
