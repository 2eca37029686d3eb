//! The two ways to a server: a child process, and streamable HTTP.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use rmcp::service::RunningService;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use rmcp::{ClientHandler, RoleClient, ServiceExt};
use secrecy::{ExposeSecret, SecretString};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::process::ChildStderr;
use url::Url;

use crate::chat::text::{shorten, spell_out};
use crate::config::{McpConfig, Secrets};
use crate::net;

const MESSAGE_BYTES: usize = 8 << 20;
const LINE_BYTES: u64 = 16 * 1024;
const LOGGED_CHARS: usize = 500;

pub struct Endpoint {
    pub name: String,
    pub config: McpConfig,
    /// Only this server's own, by variable.
    secrets: Vec<(String, SecretString)>,
    cwd: PathBuf,
}

impl Endpoint {
    pub fn new(name: &str, config: &McpConfig, secrets: &Secrets, cwd: &Path) -> Self {
        let variables = config.secret_env.iter().chain(&config.key_env);
        let secrets = variables.filter_map(|it| Some((it.clone(), secrets.get(it)?.clone())));
        Self {
            name: name.into(),
            config: config.clone(),
            secrets: secrets.collect(),
            cwd: cwd.into(),
        }
    }

    /// The server's words as one short line, without its secrets or its address, which can hold one.
    pub fn redact(&self, text: &str) -> String {
        let url = self.config.url.as_ref().map(|url| url.as_url().as_str());
        let secrets = self.secrets.iter().flat_map(|(_, secret)| secret.expose_secret().lines());
        let hidden = url.into_iter().chain(secrets).map(str::trim).filter(|it| !it.is_empty());
        let text = hidden.fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"));
        spell_out(&shorten(&text, LOGGED_CHARS)).replace('\n', " ")
    }

    pub async fn connect<H: ClientHandler>(
        self: &Arc<Self>,
        handler: H,
    ) -> Result<RunningService<RoleClient, H>, String> {
        let (served, remedy) = match &self.config.url {
            Some(url) => {
                let transport = self.http(url.as_url()).await?;
                (handler.serve(transport).await, "check that it runs, and its `url` and `key_env`")
            }
            None => (handler.serve(self.spawn()?).await, "see its output in the log"),
        };
        served.map_err(|error| format!("the handshake failed ({error}); {remedy}"))
    }

    fn secret(&self, variable: &str) -> Result<&str, String> {
        let found = self.secrets.iter().find(|(name, _)| name == variable);
        found.map(|(_, it)| it.expose_secret()).ok_or_else(|| format!("{variable} is not set"))
    }

    /// Whatever could send a request twice is turned off.
    async fn http(
        &self,
        url: &Url,
    ) -> Result<StreamableHttpClientTransport<reqwest::Client>, String> {
        let builder = net::client_for(url)
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never());
        let built = tokio::task::spawn_blocking(|| builder.build()).await;
        let client = built.map_err(|stopped| stopped.to_string())?.map_err(net::describe)?;

        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
        config.reinit_on_expired_session = false;
        config.max_sse_event_size = MESSAGE_BYTES;
        config.max_json_response_size = MESSAGE_BYTES;
        if let Some(variable) = &self.config.key_env {
            config.auth_header = Some(self.secret(variable)?.trim().to_owned());
        }
        Ok(StreamableHttpClientTransport::with_client(client, config))
    }

    fn spawn(self: &Arc<Self>) -> Result<TokioChildProcess, String> {
        let (program, arguments) =
            self.config.command.split_first().ok_or("it has neither a `command` nor a `url`")?;
        let failed = |error| format!("cannot start `{program}` ({error}); check its `command`");
        let cwd = std::path::absolute(Path::new(".").join(&self.cwd)).map_err(failed)?;
        let mut command = crate::child::command(program, arguments, &cwd);
        command.envs(&self.config.env);
        for variable in &self.config.secret_env {
            command.env(variable, self.secret(variable)?);
        }
        let builder = TokioChildProcess::builder(command).max_line_length(MESSAGE_BYTES);
        let (child, stderr) = builder.stderr(Stdio::piped()).spawn().map_err(failed)?;
        if let Some(stderr) = stderr {
            tokio::spawn(self.clone().log(stderr));
        }
        Ok(child)
    }

    async fn log(self: Arc<Self>, stderr: ChildStderr) {
        let mut stderr = BufReader::new(stderr);
        let mut piece = Vec::new();
        let mut starts_line = true;
        while let Ok(1..) = (&mut stderr).take(LINE_BYTES).read_until(b'\n', &mut piece).await {
            let line = String::from_utf8_lossy(piece.trim_ascii_end());
            if starts_line && !line.is_empty() {
                tracing::info!(server = self.name, "{}", self.redact(&line));
            }
            starts_line = piece.ends_with(b"\n");
            piece.clear();
        }
    }
}
