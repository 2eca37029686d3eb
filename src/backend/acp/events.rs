//! What an agent says and asks, in the order that it arrives.

use futures_util::StreamExt;
use serde_json::Value;
use tokio::io::AsyncRead;
use tokio::sync::mpsc::Sender;
use tokio_util::sync::DropGuard;

use super::announced::{Announced, Details};
use super::incoming::{
    CancelRequest, MessageChunk, PermissionRequest, ResponseError, SessionNotification,
    SessionUpdate, UpdateKind,
};
use super::payload::Payload;
use super::question::{Question, Reply, ReplyKind};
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
    Response(Result<Payload, ResponseError>),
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
                Some(Event::Response(error.map_or(Ok(result), |it| Err(it.read()))))
            }
            (Some("session/update"), _) => {
                Some(self.update(params.read::<SessionNotification>().update()))
            }
            (Some("session/request_permission"), Some(id)) => {
                Some(self.permission(id, params.read()))
            }
            (Some("$/cancel_request"), _) => {
                let CancelRequest { request_id } = params.read();
                self.waiting.retain(|it| it.request != request_id);
                None
            }
            (Some(_), id) => {
                id.iter().for_each(|id| self.link.decline(id));
                None
            }
        }
    }

    fn update(&mut self, update: SessionUpdate) -> Event {
        match update {
            SessionUpdate::Message(chunk) => self.words(chunk),
            SessionUpdate::Call(call) => {
                self.has_acted |= call.session_update == UpdateKind::ToolCall;
                let now = self.announced.merge(&call);
                // A card must not approve a call that has changed since it was shown.
                self.waiting.retain(|it| it.call != call.tool_call_id || it.shown.acts_like(&now));
                Event::Busy
            }
            SessionUpdate::Other => Event::Busy,
        }
    }

    /// Where an agent gives its messages no ids, a call is what parts them.
    fn words(&mut self, chunk: MessageChunk) -> Event {
        let Some(text) = chunk.content.text else { return Event::Busy };
        let has_acted = std::mem::take(&mut self.has_acted);
        let begins_message = match chunk.message_id {
            Some(id) => self.message.replace(id.clone()) != Some(id),
            None => has_acted,
        };
        Event::Words { text, begins_message }
    }

    fn permission(&mut self, request: Value, params: PermissionRequest) -> Event {
        let PermissionRequest { tool_call, options } = params;
        let reply = Reply::new(self.link.clone(), request.clone(), ReplyKind::Permission(options));
        let shown = self.announced.merge(&tool_call);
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
            call: tool_call.tool_call_id,
            shown,
            _given_up: question.given_up.clone().drop_guard(),
        });
        Event::Asks(question)
    }
}
