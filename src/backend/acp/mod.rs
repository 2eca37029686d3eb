//! An agent that speaks the Agent Client Protocol, made to look like a model.
//!
//! When the agent asks for permission or calls one of our tools, its request is left open and handed
//! up as a tool call. So it passes the same gate as any other, and the next prompt brings its answer.

mod announced;
mod error;
mod events;
mod incoming;
mod mcp_messages;
mod offer;
mod outgoing;
mod payload;
mod process;
mod question;
mod rpc;
mod session;

use std::collections::VecDeque;

use async_trait::async_trait;
use parking_lot::Mutex;

use self::process::Launcher;
use self::session::Session;
use super::{Backend, Completion, Miss, ModelError, Progress};
use crate::config::{ModelConfig, Secrets};
use crate::context::Prompt;

/// Each holds a process. One that is dropped is begun again from the transcript.
const IDLE_SESSIONS: usize = 8;

/// The back end for an outside agent, with a session for each recent conversation.
pub struct Acp {
    launcher: Launcher,
    /// The least recently used first.
    idle: Mutex<VecDeque<(i64, Session)>>,
}

impl Acp {
    /// The back end for the agent that `config` names. No process is started yet.
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Self {
        Self { launcher: Launcher::new(config, secrets), idle: Mutex::default() }
    }

    fn take(&self, prompt: &Prompt) -> Option<Session> {
        let mut idle = self.idle.lock();
        let at = idle.iter().position(|(key, _)| Some(*key) == prompt.conversation)?;
        idle.remove(at).map(|(_, session)| session)
    }

    fn put_back(&self, key: i64, session: Session) {
        let mut idle = self.idle.lock();
        idle.push_back((key, session));
        // One that waits for an answer is in the middle of a turn.
        let resting = |(_, session): &(i64, Session)| !session.is_waiting();
        if idle.iter().filter(|it| resting(it)).count() > IDLE_SESSIONS
            && let Some(oldest) = idle.iter().position(resting)
        {
            idle.remove(oldest);
        }
    }
}

#[async_trait]
impl Backend for Acp {
    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Miss> {
        let resumed = self.take(prompt).and_then(|mut it| it.resume(prompt).then_some(it));
        let mut session = match resumed {
            Some(session) => session,
            None => Session::open(&self.launcher, prompt).await.map_err(ModelError::from)?,
        };
        let completion = session.listen(progress).await.map_err(ModelError::from)?;
        if let Some(key) = prompt.conversation {
            self.put_back(key, session);
        }
        Ok(completion)
    }

    fn end_turn(&self, conversation: i64) {
        self.idle.lock().retain(|(key, session)| *key != conversation || !session.is_waiting());
    }
}
