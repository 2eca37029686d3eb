//! What a model is sent, before any wire format.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::escape::{NOTE, defused, defused_json};
use super::{Image, Schema, Text};

/// User messages are never adjacent, and each tool call is followed by its result.
#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub tools: Vec<Arc<ToolSpec>>,
    pub system: String,
    pub messages: Vec<Message>,
    /// A JSON Schema for the answer, which a back end passes on where it can.
    pub answer_schema: Option<Value>,
    /// A cap on the answer's tokens, for a request whose answer is not needed.
    pub output_cap: Option<u32>,
    /// The same for every prompt of one transcript, for a back end that keeps state.
    pub conversation: Option<i64>,
}

/// The least `output_cap` that every server takes.
const TRIAL_TOKENS: u32 = 16;

impl Prompt {
    /// A prompt with nobody's words, sent only to see whether a server takes it.
    pub fn trial(system: &str) -> Self {
        Self {
            system: system.to_owned(),
            messages: vec![Message::user("Say OK.".into())],
            output_cap: Some(TRIAL_TOKENS),
            ..Self::default()
        }
    }

    /// Whether any message has a picture.
    pub fn has_images(&self) -> bool {
        self.messages
            .iter()
            .any(|it| matches!(it, Message::User { images, .. } if !images.is_empty()))
    }

    /// The same prompt for a model that takes no pictures.
    pub fn without_images(&self) -> Self {
        let mut prompt = self.clone();
        prompt.messages.iter_mut().for_each(Message::leave_out_images);
        prompt
    }

    /// Keeps only the newest message's pictures, or none if there are no others.
    pub fn leave_out_oldest_images(&mut self) {
        let has_images =
            |it: &&mut Message| matches!(it, Message::User { images, .. } if !images.is_empty());
        let mut with_images: Vec<_> = self.messages.iter_mut().filter(has_images).collect();
        if with_images.len() > 1 {
            with_images.pop();
        }
        with_images.into_iter().for_each(Message::leave_out_images);
    }

    /// Merges adjacent user messages, which strict chat templates refuse.
    pub fn push(&mut self, message: Message) {
        let last = self.messages.len().saturating_sub(1);
        match (self.messages.last_mut(), message) {
            (
                Some(Message::User { text, images }),
                Message::User { text: more, images: others },
            ) => {
                images.extend(others);
                text.add_paragraph(&more);
            }
            // A card may be settled while a job's other calls still run, and its note must wait.
            (Some(Message::User { .. }), result @ Message::Tool { .. }) if last > 0 => {
                self.messages.insert(last, result);
            }
            (_, message) => self.messages.push(message),
        }
    }
}

/// One message of a prompt.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "role", rename_all = "lowercase")]
pub enum Message {
    User { text: Text, images: Vec<Image> },
    Assistant { text: Text, calls: Vec<ToolCall>, opaque: Option<Opaque> },
    Tool { call_id: String, text: Text, failed: bool },
}

impl Message {
    /// A message on the user's side, with no pictures.
    pub fn user(text: String) -> Self {
        Self::User { text: text.into(), images: Vec::new() }
    }

    /// The model is told, or it would make up what the pictures show.
    fn leave_out_images(&mut self) {
        if let Self::User { text, images } = self
            && !std::mem::take(images).is_empty()
        {
            *text = format!("{NOTE}: you cannot see the pictures named below.\n\n{text}").into();
        }
    }
}

/// A tool as a model is told of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ToolSpec {
    /// Letters, digits, `_` and `-`, 64 at most.
    pub name: String,
    pub description: String,
    /// A JSON Schema for an object.
    pub schema: Schema,
}

/// A call as a model wrote it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Minted by the back end: nine letters and digits, which every provider accepts.
    pub id: String,
    pub name: String,
    /// As the model wrote them, so perhaps not JSON.
    pub arguments: String,
}

/// What a provider wants back with its tool calls, such as reasoning or a signature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opaque {
    /// The model that made it. No other is shown it.
    pub origin: String,
    pub fields: Map<String, Value>,
}

impl ToolCall {
    /// The call as it goes back to a model. Whoever steered the model chose its arguments, and a local
    /// server writes them into the prompt as they are.
    pub(super) fn defused(&self) -> Self {
        let arguments = match serde_json::from_str::<Value>(&self.arguments) {
            Ok(written) => match defused_json(&written) {
                harmless if harmless == written => self.arguments.clone(),
                harmless => harmless.to_string(),
            },
            Err(_) => defused(&self.arguments),
        };
        Self { id: self.id.clone(), name: defused(&self.name), arguments }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_never_parts_a_call_from_its_result() {
        let calls = Message::Assistant { text: "calls".into(), calls: Vec::new(), opaque: None };
        let result = Message::Tool { call_id: "a".into(), text: "result".into(), failed: false };
        let mut prompt = Prompt::default();
        for message in [Message::user("task".into()), calls, Message::user("note".into()), result] {
            prompt.push(message);
        }
        let texts: Vec<_> = prompt.messages.iter().map(Message::text).collect();
        assert_eq!(texts, ["task", "calls", "result", "note"]);
    }
}
