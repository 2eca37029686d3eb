//! The `[mcp.NAME]` tables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use serde::Deserialize;

use super::validate::Inspection;
use super::values::{WebUrl, duration};
use super::{Config, Settings};

/// Headers that HTTP or MCP itself sets, besides those that begin with `mcp-`.
const RESERVED_HEADERS: [&str; 6] = [
    "accept",
    "connection",
    "content-length",
    "content-type",
    "last-event-id",
    "transfer-encoding",
];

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

    fn sets_authorization_header(&self) -> bool {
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

impl Config {
    /// Where logins are kept: the data folder as the file names it, since a rehearsal moves
    /// `data_dir` and still calls the real servers.
    pub fn logins_dir(&self) -> PathBuf {
        let written = toml::from_str::<Settings>(&self.source);
        written.map_or_else(|_| self.data_dir.clone(), |it| self.folder.join(it.data_dir))
    }
}

impl Inspection<'_> {
    /// Checks the table `[mcp.NAME]`.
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
        self.mcp_headers(name, server);
        self.mcp_oauth(name, server);
    }

    fn mcp_headers(&mut self, name: &str, server: &McpConfig) {
        let mut seen = BTreeSet::new();
        let tables = [("headers", &server.headers), ("secret_headers", &server.secret_headers)];
        for (key, table) in tables {
            let keys = ["mcp", name, key];
            let remedy = "remove them, or give a command its values with `env` and `secret_env`";
            let fits = table.is_empty() || server.url.is_some();
            self.require(fits, &keys, "headers are only for a server with a `url`", remedy);
            for (header, value) in table {
                let lower = header.to_ascii_lowercase();
                let cause = format!("`{header}` cannot be the name of a header");
                let fits = HeaderName::try_from(header).is_ok();
                self.require(fits, &keys, &cause, "use letters, digits and `-`");
                let reserved = RESERVED_HEADERS.contains(&&*lower) || lower.starts_with("mcp-");
                let cause = format!("the gateway sets the header `{header}` itself");
                self.require(!reserved, &keys, &cause, "remove it");
                let cause = format!("the header `{header}` is given twice");
                self.require(seen.insert(lower), &keys, &cause, "keep one");
                let cause = format!("the header `{header}` holds a control character");
                let fits = HeaderValue::from_str(value).is_ok();
                self.require(fits, &keys, &cause, "write its value on one line");
            }
        }
        let twice = server.key_env.is_some() && server.sets_authorization_header();
        let cause = "`key_env` sets the Authorization header, which is given too";
        self.require(!twice, &["mcp", name, "key_env"], cause, "keep one");
    }

    fn mcp_oauth(&mut self, name: &str, server: &McpConfig) {
        let keys = ["mcp", name, "oauth"];
        let oauth = &server.oauth;
        let can_log_in = server.url.is_some() && !server.has_own_authorization();
        let cause = "a login is only for a server with a `url` and no key of its own";
        let remedy = "remove `oauth`, or else `key_env` and any Authorization header";
        self.require(can_log_in || *oauth == OAuthConfig::default(), &keys, cause, remedy);
        let fits = oauth.client_id.is_some() || oauth.client_secret_env.is_none();
        self.require(fits, &keys, "a client's secret needs its id", "add `client_id`");
    }
}
