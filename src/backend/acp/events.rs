//! What an agent says and asks, in the order that it arrives.

use futures_util::StreamExt;
use serde_json::{Value, json};
use tokio::io::AsyncRead;
use tokio::sync::mpsc::Sender;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::rpc::{Frame, Link, frames};
use crate::context::ToolCall;
use crate::tools::permission_tool;

pub enum Event {
    Words(String),
    /// It is at work, on something that the chat is not shown.
    Busy,
    Asks(Box<Question>),
    /// To our one open request.
    Response(Result<Value, String>),
    Gone,
}

/// A request of the agent's that the gate must decide.
pub struct Question {
    pub call: ToolCall,
    /// Cancelled when the agent no longer waits for the answer.
    pub given_up: CancellationToken,
    link: Link,
    id: Value,
    /// The choices of a request for permission. `None` for a call to one of our tools.
    options: Option<Vec<Value>>,
}

impl Question {
    pub fn new(
        link: Link,
        id: Value,
        name: String,
        arguments: &Value,
        options: Option<Vec<Value>>,
    ) -> Box<Self> {
        let call = ToolCall { id: crate::token::random(9), name, arguments: arguments.to_string() };
        Box::new(Self { call, given_up: CancellationToken::new(), link, id, options })
    }

    /// Permission is only ever given once, or refused.
    pub fn answer(&self, text: &str, failed: bool) {
        let Some(options) = &self.options else {
            let result = json!({"content": [{"type": "text", "text": text}], "isError": failed});
            return self.link.respond(&self.id, &result);
        };
        let of_kind = |kind| options.iter().find(|option| option["kind"] == kind);
        let outcome = match of_kind("allow_once").filter(|_| !failed).or(of_kind("reject_once")) {
            Some(option) => json!({"outcome": "selected", "optionId": option["optionId"]}),
            None => json!({"outcome": "cancelled"}),
        };
        self.link.respond(&self.id, &json!({"outcome": outcome}));
    }
}

/// Reads the agent's output until it ends.
pub async fn read(output: impl AsyncRead + Unpin, link: Link, events: Sender<Event>) {
    let (mut frames, mut open) = (frames(output), Vec::<(Value, DropGuard)>::new());
    while let Some(Frame { id, method, params, result, error }) = frames.next().await {
        let event = match (method.as_deref(), id) {
            (None, _) => {
                Event::Response(error.map_or(Ok(result), |error| Err(error["message"].to_string())))
            }
            (Some("session/update"), _) => {
                words(&params["update"]).map_or(Event::Busy, Event::Words)
            }
            (Some("session/request_permission"), Some(id)) => {
                let question = permission(link.clone(), id.clone(), &params);
                open.push((id, question.given_up.clone().drop_guard()));
                Event::Asks(question)
            }
            (Some("$/cancel_request"), _) => {
                open.retain(|(id, _)| *id != params["requestId"]);
                continue;
            }
            (Some(_), id) => {
                id.iter().for_each(|id| link.decline(id));
                continue;
            }
        };
        match event {
            // Nobody reads while a card waits, and these must not hold up what comes after them.
            Event::Busy => drop(events.try_send(event)),
            _ => {
                // An agent that speaks on, or ends its turn, has stopped waiting.
                open.retain(|_| matches!(event, Event::Asks(_)));
                let _ = events.send(event).await;
            }
        }
    }
    drop(open);
    let _ = events.send(Event::Gone).await;
}

fn words(update: &Value) -> Option<String> {
    let text = update["content"]["text"]
        .as_str()
        .filter(|_| update["sessionUpdate"] == "agent_message_chunk");
    text.map(str::to_owned)
}

/// The call holds all that the agent says of it, so that a card shows all and rules can match any of it.
fn permission(link: Link, id: Value, params: &Value) -> Box<Question> {
    let call = &params["toolCall"];
    let mut arguments = match &call["rawInput"] {
        Value::Object(input) => input.clone(),
        Value::Null => serde_json::Map::new(),
        other => serde_json::Map::from_iter([("input".to_owned(), other.clone())]),
    };
    for key in ["title", "content", "locations"].into_iter().filter(|key| !call[key].is_null()) {
        let free = if arguments.contains_key(key) { format!("call_{key}") } else { key.to_owned() };
        arguments.insert(free, call[key].clone());
    }
    let options = params["options"].as_array().cloned().unwrap_or_default();
    Question::new(
        link,
        id,
        permission_tool(call["kind"].as_str()),
        &arguments.into(),
        Some(options),
    )
}
