//! The `[console]` table.

use serde::Deserialize;

/// The `[console]` table.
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
    /// The name of the variable that may hold the console's token.
    pub fn token_variable(&self) -> &str {
        self.token_env.as_deref().unwrap_or("DOORKEEP_CONSOLE_TOKEN")
    }
}
