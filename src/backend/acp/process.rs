//! An agent's process. Each session has its own, since agents share state and MCP servers within one.

use std::process::Stdio;
use std::time::Duration;

use futures_util::StreamExt;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tokio::process::Child;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::task::JoinSet;
use tokio_util::codec::{FramedRead, LinesCodec};

use super::events::{self, Event};
use super::rpc::Link;
use crate::config::{ModelConfig, Secrets};

const QUEUED_EVENTS: usize = 256;
const LOG_LINE_BYTES: usize = 64 << 10;

pub struct Launcher {
    config: ModelConfig,
    secrets: Vec<(String, SecretString)>,
}

/// Dropping it kills the agent.
pub struct Process {
    link: Link,
    pub events: Receiver<Event>,
    pub tasks: JoinSet<()>,
    requests: u64,
    patience: Duration,
    _child: Child,
}

impl Launcher {
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Self {
        let set = config
            .secret_env
            .iter()
            .filter_map(|name| Some((name.clone(), secrets.get(name)?.clone())));
        Self { secrets: set.collect(), config: config.clone() }
    }

    /// The sender adds events from elsewhere to the agent's own.
    pub fn launch(&self) -> Result<(Process, Sender<Event>), String> {
        let (program, arguments) =
            self.config.command.split_first().ok_or("the agent has no `command`")?;
        let mut command = crate::child::command(program, arguments, &self.config.folder);
        command
            .envs(&self.config.env)
            .envs(self.secrets.iter().map(|(name, it)| (name, it.expose_secret())));
        let started =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.map_err(|error| {
            format!("cannot start the agent {program}: {error}; check `command`")
        })?;
        let (Some(input), Some(output), Some(log)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err("the agent has no pipes".into());
        };
        let (mut tasks, (sender, events)) = (JoinSet::new(), channel(QUEUED_EVENTS));
        let link = Link::new(input, &mut tasks);
        tasks.spawn(events::read(output, link.clone(), sender.clone()));
        tasks.spawn(async move {
            let mut lines = FramedRead::new(log, LinesCodec::new_with_max_length(LOG_LINE_BYTES));
            while let Some(Ok(line)) = lines.next().await {
                tracing::debug!(target: "doorkeep::agent", "{line}");
            }
            // The agent must never block on a full pipe.
            let _ = tokio::io::copy(lines.get_mut(), &mut tokio::io::sink()).await;
        });
        let process = Process {
            link,
            events,
            tasks,
            requests: 0,
            patience: self.config.timeout,
            _child: child,
        };
        Ok((process, sender))
    }
}

impl Process {
    pub fn request(&mut self, method: &str, params: &Value) {
        self.requests += 1;
        self.link.request(self.requests, method, params);
    }

    pub async fn next(&mut self) -> Result<Event, String> {
        match tokio::time::timeout(self.patience, self.events.recv()).await {
            Ok(Some(Event::Gone) | None) => {
                Err("the agent has exited; RUST_LOG=doorkeep::agent=debug shows its log".into())
            }
            Ok(Some(event)) => Ok(event),
            Err(_) => Err(format!("the agent was silent for {:?}; see `timeout`", self.patience)),
        }
    }

    /// For the requests that come before any turn, so nothing that the agent asks meanwhile is granted.
    pub async fn call(&mut self, method: &str, params: &Value) -> Result<Value, String> {
        self.request(method, params);
        loop {
            match self.next().await? {
                Event::Response(result) => {
                    return result.map_err(|error| format!("the agent refused {method}: {error}"));
                }
                Event::Asks(question) => question.answer(OUT_OF_TURN, true),
                _ => {}
            }
        }
    }
}

pub const OUT_OF_TURN: &str = "[BLOCKED] Nobody's turn is in progress.";
