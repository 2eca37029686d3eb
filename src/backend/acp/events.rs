//! What an agent says and asks, in the order that it arrives.

use futures_util::StreamExt;
use serde_json::Value;
use tokio::io::AsyncRead;
use tokio::sync::mpsc::Sender;
use tokio_util::sync::DropGuard;

use super::announced::{Announced, Details};
use super::question::{Form, Question, Reply};
use super::rpc::{Frame, Link, frames};

/// One thing that the agent did.
pub enum Event {
    Words {
        text: String,
        begins_message: bool,
    },
    /// It is at work, on something that the chat is not shown.
    Busy,
    Asks(Box<Question>),
    /// The result or the error of our one open request.
    Response(Result<Value, Value>),
    Gone,
}

/// Reads the agent's output until it ends.
pub async fn read(output: impl AsyncRead + Unpin, link: Link, events: Sender<Event>) {
    let mut frames = frames(output);
    let mut reader = Reader::new(link);
    while let Some(frame) = frames.next().await {
        match reader.take(frame) {
            None => {}
            // Nobody reads while a card waits, and these must not hold up what comes after them.
            Some(Event::Busy) => drop(events.try_send(Event::Busy)),
            Some(event) => {
                // An agent that speaks on, or ends its turn, has stopped waiting.
                reader.waiting.retain(|_| matches!(event, Event::Asks(_)));
                let _ = events.send(event).await;
            }
        }
    }
    drop(reader);
    let _ = events.send(Event::Gone).await;
}

/// Turns frames into events, by what came before them.
struct Reader {
    link: Link,
    announced: Announced,
    waiting: Vec<Waiting>,
    /// The `messageId` of the last words.
    message: Option<String>,
    /// Whether a call was announced since the last words.
    has_acted: bool,
}

/// A request for permission. Dropping this takes its card down.
struct Waiting {
    request: Value,
    call: Value,
    shown: Details,
    _given_up: DropGuard,
}

impl Reader {
    fn new(link: Link) -> Self {
        let announced = Announced::new();
        Self { link, announced, waiting: Vec::new(), message: None, has_acted: false }
    }

    fn take(&mut self, Frame { id, method, params, result, error }: Frame) -> Option<Event> {
        match (method.as_deref(), id) {
            // A line of the agent's log, in JSON.
            (None, None) if error.is_none() => None,
            (None, _) => {
                self.announced = Announced::new();
                Some(Event::Response(error.map_or(Ok(result), Err)))
            }
            (Some("session/update"), _) => Some(self.update(&params["update"])),
            (Some("session/request_permission"), Some(id)) => Some(self.permission(id, &params)),
            (Some("$/cancel_request"), _) => {
                self.waiting.retain(|it| it.request != params["requestId"]);
                None
            }
            (Some(_), id) => {
                id.iter().for_each(|id| self.link.decline(id));
                None
            }
        }
    }

    fn update(&mut self, update: &Value) -> Event {
        match (update["sessionUpdate"].as_str(), update["content"]["text"].as_str()) {
            (Some("agent_message_chunk"), Some(text)) => self.words(text, &update["messageId"]),
            (Some(kind @ ("tool_call" | "tool_call_update")), _) => {
                self.has_acted |= kind == "tool_call";
                let now = self.announced.merge(update);
                // A card must not approve a call that has changed since it was shown.
                self.waiting
                    .retain(|it| it.call != update["toolCallId"] || it.shown.acts_like(&now));
                Event::Busy
            }
            _ => Event::Busy,
        }
    }

    /// Where an agent gives its messages no ids, a call is what parts them.
    fn words(&mut self, text: &str, message: &Value) -> Event {
        let has_acted = std::mem::take(&mut self.has_acted);
        let begins_message = match message.as_str() {
            Some(id) => self.message.replace(id.to_owned()).as_deref() != Some(id),
            None => has_acted,
        };
        Event::Words { text: text.to_owned(), begins_message }
    }

    fn permission(&mut self, request: Value, params: &Value) -> Event {
        let options = params["options"].as_array().cloned().unwrap_or_default();
        let reply = Reply::new(self.link.clone(), request.clone(), Form::Permission(options));
        let shown = self.announced.merge(&params["toolCall"]);
        let Some((tool, arguments)) = shown.for_the_gate() else {
            tracing::warn!(
                "the agent asked for permission without saying for what, and was refused"
            );
            reply.send("", true);
            return Event::Busy;
        };
        let question = Question::new(tool, &arguments, reply);
        self.waiting.push(Waiting {
            request,
            call: params["toolCall"]["toolCallId"].clone(),
            shown,
            _given_up: question.given_up.clone().drop_guard(),
        });
        Event::Asks(question)
    }
}
