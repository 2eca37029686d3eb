//! The mistakes that an `[mcp.NAME]` table can have.

use std::collections::BTreeSet;

use reqwest::header::{HeaderName, HeaderValue};

use super::mcp::{McpConfig, OAuthConfig};
use super::validate::Inspection;

/// Headers that HTTP or MCP itself sets, besides those that begin with `mcp-`.
const RESERVED_HEADERS: [&str; 6] = [
    "accept",
    "connection",
    "content-length",
    "content-type",
    "last-event-id",
    "transfer-encoding",
];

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

    pub(super) fn mcp_headers(&mut self, name: &str, server: &McpConfig) {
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

    pub(super) fn mcp_oauth(&mut self, name: &str, server: &McpConfig) {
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
