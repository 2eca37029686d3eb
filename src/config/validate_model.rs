//! The mistakes that a model's table can have.

use reqwest::header::{HeaderName, HeaderValue};

use super::validate::Inspection;
use super::{Api, ModelConfig};

/// The fields of a request that hold the conversation, which `extra` may not replace.
const OWN_FIELDS: [&str; 7] =
    ["model", "messages", "input", "system", "instructions", "tools", "stream"];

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

    pub(super) fn request_settings(&mut self, table: &[&str], model: &ModelConfig) {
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
