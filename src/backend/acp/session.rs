//! One session of an agent, kept in step with one of our transcripts.

use serde_json::{Value, json};

use super::error::AgentError;
use super::events::Event;
use super::incoming::{AuthMethod, Initialized, SessionCreated, StopReason, TurnEnded};
use super::offer;
use super::outgoing::{Empty, Implementation, Initialize, Method, NewSession, PromptSession};
use super::process::{LaunchSetup, Launcher, Process};
use super::question::Question;
use crate::backend::{Completion, Progress};
use crate::chat::Untrusted;
use crate::context::{Message, Prompt, quoted};

const PROTOCOL_VERSION: u32 = 1;
const ANSWER_BYTES: usize = 1 << 20;

/// A running agent and what it has been told. Dropping it stops the agent.
pub struct Session {
    /// Before `question`, so that the agent hears of a cancelled turn before a cancelled request.
    process: Process,
    id: Value,
    /// The agent's `authMethods`.
    sign_ins: Vec<AuthMethod>,
    /// All that the agent has been told, as `told` writes it.
    told: String,
    question: Option<Box<Question>>,
}

impl Session {
    /// Gives a new agent the whole of `prompt`. The protocol has no system prompt, so that goes first.
    pub async fn open(launcher: &Launcher, prompt: &Prompt) -> Result<Self, AgentError> {
        let mut setup = LaunchSetup::new()?;
        let work = setup.folder.path().join("work");
        std::fs::create_dir(&work)?;
        let servers = match prompt.tools.as_slice() {
            [] => Vec::new(),
            tools => {
                let events = setup.sender.clone();
                offer::serve(setup.folder.path(), tools.to_vec(), events, &mut setup.tasks)?
            }
        };
        let mut process = launcher.launch(setup)?;
        let sign_ins = initialize(&mut process).await?;
        let wanted = NewSession { cwd: &work, mcp_servers: servers };
        let SessionCreated { session_id: id } = process.call(&wanted, &sign_ins).await?.read();
        process.prompt(&id, &replay(prompt));
        Ok(Self { process, id, sign_ins, told: told(prompt), question: None })
    }

    /// Whether the agent stands still in a turn, for the answer to a question.
    pub fn is_waiting(&self) -> bool {
        self.question.is_some()
    }

    /// Passes on what is new in `prompt`. Returns false if it does not follow from what the agent
    /// was told, as after an edit, `/forget`, a compaction, or a slip that the agent would remember.
    pub fn resume(&mut self, prompt: &Prompt) -> bool {
        match (self.question.take(), prompt.messages.last()) {
            (Some(question), Some(Message::Tool { call_id, text, failed }))
                if *call_id == question.call.id =>
            {
                question.answer(text, *failed);
                true
            }
            (None, _) => {
                let before = std::mem::replace(&mut self.told, told(prompt));
                let news = self
                    .told
                    .strip_prefix(&before)
                    .map(|it| it.trim().to_owned())
                    .filter(|it| !it.is_empty());
                let news = news.filter(|_| self.process.clear_the_queue());
                news.inspect(|news| self.process.prompt(&self.id, news)).is_some()
            }
            (question, _) => {
                self.question = question;
                false
            }
        }
    }

    /// Gathers the answer until the agent ends its turn, or asks something.
    pub async fn listen(&mut self, progress: Progress<'_>) -> Result<Completion, AgentError> {
        let mut text = String::new();
        loop {
            match self.process.next().await? {
                Event::Words { .. } if text.len() > ANSWER_BYTES => {
                    return Err(AgentError::TooLong);
                }
                Event::Words { text: words, begins_message } => {
                    while begins_message && !text.is_empty() && !text.ends_with("\n\n") {
                        text.push('\n');
                    }
                    text.push_str(&words);
                    progress(&text);
                }
                Event::Asks(question) => {
                    let calls = vec![question.call.clone()];
                    let given_up = Some(question.given_up.clone());
                    self.question = Some(question);
                    return Ok(Completion { text, calls, given_up, ..Completion::default() });
                }
                Event::Response(Ok(result)) => {
                    return finish(text, result.read::<TurnEnded>().stop_reason);
                }
                Event::Response(Err(error)) => {
                    return Err(AgentError::from_response(
                        PromptSession::NAME,
                        &error,
                        &self.sign_ins,
                    ));
                }
                Event::Busy | Event::Gone => {}
            }
        }
    }
}

/// Agrees on the protocol's version, and returns the ways in which the agent can be signed in.
async fn initialize(process: &mut Process) -> Result<Vec<AuthMethod>, AgentError> {
    let hello = Initialize {
        protocol_version: PROTOCOL_VERSION,
        client_capabilities: Empty {},
        client_info: Implementation::OURS,
    };
    let agent: Initialized = process.call(&hello, &[]).await?.read();
    if agent.protocol_version != PROTOCOL_VERSION {
        return Err(AgentError::Version { theirs: agent.protocol_version, ours: PROTOCOL_VERSION });
    }
    Ok(agent.auth_methods)
}

/// What a turn comes to that ended for `reason`, after the agent had said `text`.
fn finish(text: String, reason: StopReason) -> Result<Completion, AgentError> {
    let cut_short_by = match reason {
        StopReason::EndTurn => return Ok(Completion { text, ..Completion::default() }),
        StopReason::Refusal => return Err(AgentError::Refused),
        StopReason::MaxTokens => "max_tokens",
        StopReason::MaxTurnRequests => "max_turn_requests",
        StopReason::Cancelled => "cancelled",
    };
    if text.trim().is_empty() {
        return Err(AgentError::Unfinished(cut_short_by));
    }
    Ok(Completion { text, cut_short: true, ..Completion::default() })
}

/// Everything in `prompt` that the agent did not write or ask for itself.
fn told(prompt: &Prompt) -> String {
    let said =
        prompt.messages.iter().filter(|it| matches!(it, Message::User { .. })).map(Message::text);
    let tools = json!(prompt.tools).to_string();
    [tools.as_str(), &prompt.system].into_iter().chain(said).collect::<Vec<_>>().join("\n\n")
}

fn replay(prompt: &Prompt) -> String {
    let past =
        |what, text: &str| format!("Gateway note: {what}:\n{}", quoted(&Untrusted::new(text)));
    let messages =
        prompt.messages.iter().filter(|it| !it.text().is_empty()).map(|message| match message {
            Message::User { text, .. } => text.to_string(),
            Message::Assistant { text, .. } => past("you answered", text),
            Message::Tool { text, .. } => past("a call of yours returned", text),
        });
    std::iter::once(prompt.system.clone()).chain(messages).collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::ModelError;

    #[test]
    fn the_stop_reason_decides_what_becomes_of_the_text() {
        let end = |text: &str, reason: &str| {
            finish(text.into(), serde_json::from_value(reason.into()).unwrap())
                .map_err(ModelError::from)
        };
        assert!(!end("Done", "end_turn").unwrap().cut_short);
        assert!(end("Half", "max_tokens").unwrap().cut_short);
        assert!(end("Half", "max_turn_requests").unwrap().cut_short);
        assert!(matches!(end("", "max_turn_requests"), Err(ModelError::Permanent(_))));
        assert!(matches!(end("Half", "refusal"), Err(ModelError::Refused(_))));
    }
}
