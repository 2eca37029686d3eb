//! The `[mcp.NAME]` tables.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::validate::Inspection;
use super::values::{WebUrl, duration};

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
    /// Plain headers for `url`.
    pub headers: BTreeMap<String, String>,
    /// Headers whose values are secrets, each with the variable that holds it.
    pub secret_headers: BTreeMap<String, String>,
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
            headers: BTreeMap::new(),
            secret_headers: BTreeMap::new(),
            trusted: false,
            read_only: Vec::new(),
            timeout: Duration::from_secs(120),
        }
    }
}

impl McpConfig {
    /// Each variable that the table names, with the key that names it.
    pub(super) fn variables(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let key = self.key_env.iter().map(|name| ("key_env", name));
        let env = self.secret_env.iter().map(|name| ("secret_env", name));
        let headers = self.secret_headers.values().map(|name| ("secret_headers", name));
        key.chain(env).chain(headers).map(|(key, name)| (key, name.as_str()))
    }
}

impl Inspection<'_> {
    pub(super) fn mcp(&mut self, name: &str, server: &McpConfig) {
        let keys = ["mcp", name];
        let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let fits =
            plain && (1..=32).contains(&name.len()) && !name.contains("__") && !name.ends_with('_');
        let remedy = "use up to 32 letters, digits, `-` and single `_` between them";
        self.require(fits, &keys, &format!("`{name}` cannot begin a tool's name"), remedy);
        let remedy = "give either command = [\"program\", \"argument\"] or url = \"https://...\"";
        let one = server.command.is_empty() == server.url.is_some();
        self.require(one, &keys, "an MCP server needs one way to reach it", remedy);
    }
}
