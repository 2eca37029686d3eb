//! A prompt on the wire, marked for the cache.

use serde::Serialize;
use serde_json::{Value, json};

use super::opaque::{BOUND_TO, THINKING};
use crate::backend::calls::{valid_arguments, valid_name};
use crate::backend::quirks::{Quirk, Quirks};
use crate::backend::settings::Settings;
use crate::context::{Message, Opaque, Prompt, ToolSpec};
use crate::token::digest;

/// What may differ between two requests for one prompt.
#[derive(Clone, Copy)]
pub struct Attempt {
    pub cap: u32,
    pub quirks: Quirks,
    pub thinking: Thinking,
}

/// Whether earlier thinking blocks are sent back.
#[derive(Clone, Copy, PartialEq)]
pub enum Thinking {
    /// A block is signed together with all that came before it, and refused once that has changed.
    WhereValid,
    LeftOut,
}

/// The body of a request.
#[derive(Serialize)]
pub struct Request<'a> {
    model: &'a str,
    max_tokens: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_config: Option<Value>,
    stream: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    system: Vec<Value>,
    messages: Vec<Turn>,
    /// Of the tools, the system prompt and the messages so far, without cache marks.
    #[serde(skip)]
    pub digest: String,
}

#[derive(Serialize)]
struct Turn {
    role: &'static str,
    content: Vec<Value>,
}

impl<'a> Request<'a> {
    /// The request for one attempt at `prompt`.
    pub fn new(settings: &'a Settings, prompt: &Prompt, attempt: Attempt) -> Self {
        let Attempt { cap, quirks, thinking } = attempt;
        let tools: Vec<_> = prompt.tools.iter().map(|spec| offer(spec)).collect();
        let mut request = Self {
            model: &settings.model,
            max_tokens: cap,
            temperature: settings.temperature.filter(|_| !quirks.has(Quirk::NoTemperature)),
            output_config: settings.effort.as_ref().map(|effort| json!({"effort": effort})),
            stream: true,
            digest: digest(&[&json!(tools).to_string(), &prompt.system]),
            tools,
            system: text_block(&prompt.system).into_iter().collect(),
            messages: Vec::new(),
        };
        let origin = (thinking == Thinking::WhereValid).then_some(settings.origin.as_str());
        for message in &prompt.messages {
            request.push(turn(message, |opaque| {
                Some(opaque.origin.as_str()) == origin
                    && opaque.fields.get(BOUND_TO).is_some_and(|it| *it == request.digest)
            }));
        }
        request.mark_for_cache();
        request
    }

    /// All results of one round, and whatever was said after them, make one user turn.
    fn push(&mut self, turn: Turn) {
        for block in &turn.content {
            self.digest = digest(&[&self.digest, turn.role, &block.to_string()]);
        }
        match self.messages.last_mut() {
            Some(last) if last.role == turn.role => last.content.extend(turn.content),
            _ if turn.content.is_empty() => {}
            _ => self.messages.push(turn),
        }
    }

    /// Marks what all sessions share, the newest message, and where the request before this one
    /// ended: the server looks only 20 blocks back from a mark.
    fn mark_for_cache(&mut self) {
        let shared = self.system.last_mut().or(self.tools.last_mut());
        let users = self.messages.iter_mut().rev().filter(|turn| turn.role == "user");
        for block in users.take(2).filter_map(|turn| turn.content.last_mut()).chain(shared) {
            block["cache_control"] = json!({"type": "ephemeral"});
        }
    }
}

fn offer(ToolSpec { name, description, schema }: &ToolSpec) -> Value {
    json!({"name": name, "description": description, "input_schema": schema})
}

fn turn(message: &Message, still_valid: impl Fn(&Opaque) -> bool) -> Turn {
    match message {
        Message::User { text, images } => {
            let images = images.iter().map(|image| {
                let kind = image.media_type;
                let data = image.to_base64();
                json!({"type": "image", "source": {"type": "base64", "media_type": kind, "data": data}})
            });
            Turn { role: "user", content: text_block(text).into_iter().chain(images).collect() }
        }
        Message::Tool { call_id, text, failed } => {
            let text = if text.trim().is_empty() { "(no output)" } else { text };
            let result = json!({
                "type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": failed,
            });
            Turn { role: "user", content: vec![result] }
        }
        Message::Assistant { text, calls, opaque } => {
            let own = opaque.as_ref().filter(|it| still_valid(it));
            let thinking = own.and_then(|it| it.fields.get(THINKING)?.as_array());
            let calls = calls.iter().map(|call| {
                let name = valid_name(call);
                let input = valid_arguments(call).unwrap_or_default();
                json!({"type": "tool_use", "id": call.id, "name": name, "input": input})
            });
            let blocks = thinking.into_iter().flatten().cloned().chain(text_block(text));
            Turn { role: "assistant", content: blocks.chain(calls).collect() }
        }
    }
}

/// A blank one is refused.
fn text_block(text: &str) -> Option<Value> {
    (!text.trim().is_empty()).then(|| json!({"type": "text", "text": text}))
}
