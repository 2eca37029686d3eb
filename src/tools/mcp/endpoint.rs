//! One server as the config describes it, with its secrets.

use std::path::PathBuf;
use std::sync::Arc;

use secrecy::{ExposeSecret, SecretString};

use super::fault::Fault;
use super::oauth::Session;
use crate::chat::text::{shorten, spell_out};
use crate::config::{Config, McpConfig};
use crate::health::Monitor;
use crate::policy::Masker;

/// The largest message from a server. It holds a few pictures, each of which may come twice.
pub const MESSAGE_BYTES: usize = 32 << 20;
const LOGGED_CHARS: usize = 500;

/// All that is needed to reach one server, and to speak of it without giving a secret away.
pub struct Endpoint {
    pub name: String,
    pub config: McpConfig,
    /// Where a command runs.
    pub folder: PathBuf,
    /// For a web server to which the config gives no `Authorization` of its own.
    pub oauth: Option<Arc<Session>>,
    /// Only this server's own, by variable.
    secrets: Vec<(String, SecretString)>,
    pub monitor: Monitor,
}

impl Endpoint {
    /// Describes `server`, which is the table `[mcp.NAME]` of `config`.
    pub fn new(name: &str, server: &McpConfig, config: &Config) -> Self {
        let value = |variable: &str| Some((variable.into(), config.secrets.get(variable)?.clone()));
        Self {
            monitor: Monitor::default(),
            name: name.into(),
            config: server.clone(),
            folder: config.folder.clone(),
            oauth: Session::new(name, server, config).map(Arc::new),
            secrets: server.variables().filter_map(|(_, variable)| value(variable)).collect(),
        }
    }

    /// The value of a variable that the server's table names.
    pub fn secret(&self, variable: &str) -> Result<&str, Fault> {
        let found = self.secrets.iter().find(|(name, _)| name == variable);
        let missing = || Fault::Services(format!("the variable {variable} is not set"));
        found.map(|(_, secret)| secret.expose_secret()).ok_or_else(missing)
    }

    /// `text` without the tokens of a login, which the config's own masker cannot know.
    pub fn hide_tokens(&self, text: &str) -> String {
        self.oauth.as_ref().map_or_else(|| text.to_owned(), |session| session.hide_tokens(text))
    }

    /// The server's words as one short line, without its secrets or its address, which can hold one.
    pub fn redact(&self, text: &str) -> String {
        let url = self.config.url.as_ref().map(|url| url.as_url().as_str());
        let secrets = self.secrets.iter().flat_map(|(_, secret)| secret.expose_secret().lines());
        let hidden = url.into_iter().chain(secrets).map(str::trim).filter(|it| !it.is_empty());
        let text = hidden.fold(self.hide_tokens(text), |text, it| text.replace(it, "[hidden]"));
        let masker = Masker::new(self.secrets.iter().map(|(_, secret)| secret));
        spell_out(&shorten(&masker.mask(&text), LOGGED_CHARS)).replace('\n', " ")
    }

    /// The fault and its remedy, for the operator.
    pub fn explain(&self, fault: &Fault) -> String {
        format!("{}; {}", self.redact(&fault.to_string()), self.remedy(fault))
    }

    /// What the operator can do about a fault. None of it is the server's text.
    pub fn remedy(&self, fault: &Fault) -> String {
        let remedy = match fault {
            _ if fault.is_about_credentials() && self.oauth.is_some() => {
                return format!("run `doorkeep mcp login {}`", self.name);
            }
            _ if fault.is_about_credentials() => "check its `key_env` or `secret_headers`",
            Fault::Services(_) => "mend its table in the config",
            Fault::CannotStart { .. } => "check its `command`",
            Fault::Revisions(_) => "use another release of the server, or a newer doorkeep",
            _ if self.config.url.is_none() => "see its output in the log, or run its `command`",
            Fault::Status(status) if status.is_redirection() => {
                "set its `url` to the address that it redirects to"
            }
            Fault::Status(status) if status.as_u16() == 403 => "check its key and its headers",
            Fault::Status(status) if matches!(status.as_u16(), 404 | 405) => {
                "check its `url`, which must serve streamable HTTP and often ends in /mcp"
            }
            _ => "check that it runs, and its `url`",
        };
        remedy.to_owned()
    }
}
