//! One session of an agent, kept in step with one of our transcripts.

use serde_json::json;
use tempfile::TempDir;

use super::events::{Event, Question};
use super::offer;
use super::process::{Launcher, OUT_OF_TURN, Process};
use crate::backend::{Completion, Progress};
use crate::chat::Untrusted;
use crate::context::{Message, Prompt, quoted};

const PROTOCOL_VERSION: u32 = 1;
const ANSWER_BYTES: usize = 1 << 20;

pub struct Session {
    process: Process,
    id: serde_json::Value,
    /// All that the agent has been told, as `told` writes it.
    told: String,
    question: Option<Box<Question>>,
    _folder: TempDir,
}

impl Session {
    /// Gives a new agent the whole of `prompt`. The protocol has no system prompt, so that goes first.
    pub async fn open(launcher: &Launcher, prompt: &Prompt) -> Result<Self, String> {
        let (mut process, events) = launcher.launch()?;
        let failed = |error| format!("cannot set up the agent's folder: {error}");
        let folder = tempfile::tempdir().map_err(failed)?;
        let work = folder.path().join("work");
        std::fs::create_dir(&work).map_err(failed)?;
        let servers = match prompt.tools.as_slice() {
            [] => json!([]),
            tools => offer::serve(folder.path(), tools.to_vec(), events, &mut process.tasks)
                .map_err(failed)?,
        };
        let client = json!({"name": "doorkeep", "version": env!("CARGO_PKG_VERSION")});
        let hello = json!({"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": {}, "clientInfo": client});
        process.call("initialize", &hello).await?;
        let id = process.call("session/new", &json!({"cwd": work, "mcpServers": servers})).await?["sessionId"].take();
        let mut session = Self { process, id, told: told(prompt), question: None, _folder: folder };
        session.tell(&replay(prompt));
        Ok(session)
    }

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
                news.filter(|_| self.clear_the_queue()).inspect(|news| self.tell(news)).is_some()
            }
            (Some(_), _) => false,
        }
    }

    /// What it asked between turns must not be done in the next speaker's name. False if it has exited.
    fn clear_the_queue(&mut self) -> bool {
        while let Ok(event) = self.process.events.try_recv() {
            match event {
                Event::Asks(question) => question.answer(OUT_OF_TURN, true),
                Event::Gone => return false,
                _ => {}
            }
        }
        true
    }

    fn tell(&mut self, text: &str) {
        self.process.request(
            "session/prompt",
            &json!({"sessionId": self.id, "prompt": [{"type": "text", "text": text}]}),
        );
    }

    /// Until the agent ends its turn, or asks something.
    pub async fn listen(&mut self, progress: Progress<'_>) -> Result<Completion, String> {
        let mut completion = Completion::default();
        loop {
            match self.process.next().await? {
                Event::Words(_) if completion.text.len() > ANSWER_BYTES => {
                    return Err("the agent's answer is over 1 MiB".into());
                }
                Event::Words(words) => {
                    completion.text.push_str(&words);
                    progress(&completion.text);
                }
                Event::Asks(question) => {
                    completion.calls.push(question.call.clone());
                    completion.given_up = Some(question.given_up.clone());
                    self.question = Some(question);
                    return Ok(completion);
                }
                Event::Response(result) => {
                    completion.cut_short = result
                        .map_err(|error| format!("the agent failed: {error}"))?["stopReason"]
                        == "max_tokens";
                    return Ok(completion);
                }
                Event::Busy | Event::Gone => {}
            }
        }
    }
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
            Message::User { text, .. } => text.clone(),
            Message::Assistant { text, .. } => past("you answered", text),
            Message::Tool { text, .. } => past("a call of yours returned", text),
        });
    std::iter::once(prompt.system.clone()).chain(messages).collect::<Vec<_>>().join("\n\n")
}
