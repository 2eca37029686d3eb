//! The `[mcp.NAME]` tables.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::values::{WebUrl, duration};

/// One MCP server. It has either a `command` or a `url`.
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
    pub oauth: OAuthConfig,
    pub trusted: bool,
    /// The tools, by their full names, that change nothing.
    pub read_only: Vec<String>,
    /// For one call.
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
}

/// How `doorkeep mcp login` presents itself. Most servers need none of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct OAuthConfig {
    /// A client that the operator has registered. Without it, the login registers one.
    pub client_id: Option<String>,
    /// The variable that holds that client's secret.
    pub client_secret_env: Option<String>,
    /// What to ask for, in place of what the server suggests.
    pub scopes: Vec<String>,
    /// The loopback port that the browser returns to, or 0 for any.
    pub port: u16,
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
            oauth: OAuthConfig::default(),
            trusted: false,
            read_only: Vec::new(),
            timeout: Duration::from_secs(120),
        }
    }
}

impl McpConfig {
    /// Whether the table says what the `Authorization` header is, which leaves no room for a login.
    pub fn has_own_authorization(&self) -> bool {
        self.key_env.is_some() || self.sets_authorization_header()
    }

    pub(super) fn sets_authorization_header(&self) -> bool {
        let mut names = self.headers.keys().chain(self.secret_headers.keys());
        names.any(|name| name.eq_ignore_ascii_case("authorization"))
    }

    /// Each variable that the table names, with the key that names it.
    pub fn variables(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let key = self.key_env.iter().map(|name| ("key_env", name));
        let env = self.secret_env.iter().map(|name| ("secret_env", name));
        let headers = self.secret_headers.values().map(|name| ("secret_headers", name));
        let client = self.oauth.client_secret_env.iter().map(|name| ("oauth", name));
        key.chain(env).chain(headers).chain(client).map(|(key, name)| (key, name.as_str()))
    }
}
