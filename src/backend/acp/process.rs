//! An agent's process. Each session has its own, since agents share state and MCP servers within one.

use std::io;
use std::process::Stdio;
use std::time::Duration;

use futures_util::StreamExt;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tempfile::TempDir;
use tokio::process::ChildStderr;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{Receiver, Sender, channel};
use tokio::task::JoinSet;
use tokio_util::codec::{FramedRead, LinesCodec};

use super::error::AgentError;
use super::events::{self, Event};
use super::incoming::AuthMethod;
use super::outgoing::{CancelTurn, ContentBlock, Method, PromptSession};
use super::payload::Payload;
use super::rpc::Link;
use crate::child::Group;
use crate::config::{ModelConfig, Secrets};

const QUEUED_EVENTS: usize = 256;
const LOG_LINE_BYTES: usize = 64 << 10;
/// How long an agent has to obey `session/cancel`.
const TIME_TO_STOP: Duration = Duration::from_secs(2);
const OUT_OF_TURN: &str = "[BLOCKED] Nobody's turn is in progress.";

/// Starts the agent that one `[model]` table names.
pub struct Launcher {
    config: ModelConfig,
    secrets: Vec<(String, SecretString)>,
}

/// A running agent. Dropping it cancels any turn in progress, then ends the agent's process group.
pub struct Process {
    link: Link,
    requests: u64,
    patience: Duration,
    /// The id of the session whose prompt has had no response yet.
    turn: Option<Value>,
    /// Taken only on drop.
    running: Option<Running>,
}

/// All that must last until the agent has stopped.
struct Running {
    events: Receiver<Event>,
    _group: Group,
    _tasks: JoinSet<()>,
    _folder: TempDir,
}

/// What is made ready for an agent before it starts.
pub struct LaunchSetup {
    /// Removed once the agent has ended.
    pub folder: TempDir,
    /// These end with the agent.
    pub tasks: JoinSet<()>,
    /// Adds events from elsewhere to the agent's own.
    pub sender: Sender<Event>,
    events: Receiver<Event>,
}

impl LaunchSetup {
    /// An empty folder, with no task and no event.
    pub fn new() -> io::Result<Self> {
        let (sender, events) = channel(QUEUED_EVENTS);
        Ok(Self { folder: tempfile::tempdir()?, tasks: JoinSet::new(), sender, events })
    }
}

impl Launcher {
    /// A launcher for `config`. It keeps only the secrets that `secret_env` names.
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Self {
        let set = config
            .secret_env
            .iter()
            .filter_map(|name| Some((name.clone(), secrets.get(name)?.clone())));
        Self { secrets: set.collect(), config: config.clone() }
    }

    /// Starts the agent in a process group of its own.
    pub fn launch(&self, setup: LaunchSetup) -> Result<Process, AgentError> {
        let LaunchSetup { folder, mut tasks, sender, events } = setup;
        let (program, arguments) =
            self.config.command.split_first().ok_or(AgentError::NoCommand)?;
        let mut command = crate::child::command(program, arguments, &self.config.folder);
        command
            .envs(&self.config.env)
            .envs(self.secrets.iter().map(|(name, it)| (name, it.expose_secret())));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let failed = |cause| AgentError::Start { program: program.clone(), cause };
        let mut group = Group::spawn(&mut command).map_err(failed)?;
        let (Some(input), Some(output), Some(log)) =
            (group.stdin.take(), group.stdout.take(), group.stderr.take())
        else {
            return Err(failed(io::ErrorKind::BrokenPipe.into()));
        };
        let link = Link::new(input, &mut tasks);
        tasks.spawn(events::read(output, link.clone(), sender));
        tasks.spawn(pass_on_log(log));
        let running = Some(Running { events, _group: group, _tasks: tasks, _folder: folder });
        Ok(Process { link, requests: 0, patience: self.config.timeout, turn: None, running })
    }
}

async fn pass_on_log(log: ChildStderr) {
    let mut lines = FramedRead::new(log, LinesCodec::new_with_max_length(LOG_LINE_BYTES));
    while let Some(Ok(line)) = lines.next().await {
        tracing::debug!(target: "doorkeep::agent", "{line}");
    }
    // The agent must never block on a full pipe.
    let _ = tokio::io::copy(lines.get_mut(), &mut tokio::io::sink()).await;
}

impl Process {
    /// Begins a turn of `session`.
    pub fn prompt(&mut self, session: &Value, text: &str) {
        self.turn = Some(session.clone());
        let prompt = [ContentBlock::Text { text }];
        self.request(&PromptSession { session_id: session, prompt });
    }

    /// The next event, unless the agent exits or stays silent for too long.
    pub async fn next(&mut self) -> Result<Event, AgentError> {
        let events = &mut self.running.as_mut().ok_or(AgentError::Exited)?.events;
        let event = tokio::time::timeout(self.patience, events.recv()).await;
        let event = event.map_err(|_| AgentError::Silent(self.patience))?.unwrap_or(Event::Gone);
        if matches!(event, Event::Response(_) | Event::Gone) {
            self.turn = None;
        }
        if matches!(event, Event::Gone) { Err(AgentError::Exited) } else { Ok(event) }
    }

    /// Sends a request outside any turn and waits for its result. Nothing that the agent asks
    /// meanwhile is granted. `sign_ins` are for the error, should the agent want one of them.
    pub async fn call<M: Method>(
        &mut self,
        params: &M,
        sign_ins: &[AuthMethod],
    ) -> Result<Payload, AgentError> {
        self.request(params);
        loop {
            match self.next().await? {
                Event::Response(result) => {
                    return result.map_err(|it| AgentError::from_response(M::NAME, &it, sign_ins));
                }
                Event::Asks(question) => question.answer(OUT_OF_TURN, true),
                _ => {}
            }
        }
    }

    /// Refuses what the agent asked between turns, which must not be done in the next speaker's
    /// name. Returns false if it has exited.
    pub fn clear_the_queue(&mut self) -> bool {
        let Some(running) = &mut self.running else { return false };
        while let Ok(event) = running.events.try_recv() {
            match event {
                Event::Asks(question) => question.answer(OUT_OF_TURN, true),
                Event::Gone => return false,
                _ => {}
            }
        }
        true
    }

    fn request(&mut self, params: &impl Method) {
        self.requests += 1;
        self.link.request(self.requests, params);
    }
}

impl Drop for Process {
    /// An agent is asked first, since only it can end what it started outside its process group.
    fn drop(&mut self) {
        if let Some(session) = self.turn.take()
            && let Some(running) = self.running.take()
            && let Ok(runtime) = Handle::try_current()
        {
            self.link.notify(&CancelTurn { session_id: session });
            runtime
                .spawn(async { tokio::time::timeout(TIME_TO_STOP, running.end_of_turn()).await });
        }
    }
}

impl Running {
    /// Each question that comes meanwhile is dropped, which answers it as cancelled.
    async fn end_of_turn(mut self) {
        while let Some(Event::Words { .. } | Event::Busy | Event::Asks(_)) =
            self.events.recv().await
        {}
    }
}
