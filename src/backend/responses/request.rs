//! A prompt on the wire. It borrows, so a long transcript is copied only into the body.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::opaque::{PHASE, REASONING};
use crate::backend::calls::{valid_arguments, valid_name};
use crate::backend::data_url;
use crate::backend::quirks::{Quirk, Quirks};
use crate::backend::settings::Settings;
use crate::context::{Message, Prompt, Schema, Text, ToolCall};

/// What becomes of the reasoning items that came with earlier calls.
#[derive(Clone, Copy, PartialEq)]
pub enum Reasoning {
    SentBack,
    LeftOut,
}

/// The body of a request.
#[derive(Serialize)]
pub struct Request<'a> {
    model: &'a str,
    /// By default OpenAI keeps the conversation for 30 days, where `/forget` cannot reach it.
    store: bool,
    stream: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    include: Option<[&'static str; 1]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_output_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Function<'a>>,
    #[serde(skip_serializing_if = "str::is_empty")]
    instructions: &'a str,
    input: Vec<Item<'a>>,
}

impl<'a> Request<'a> {
    /// The request for `prompt`, to a server with `quirks`.
    pub fn new(
        settings: &'a Settings,
        quirks: Quirks,
        reasoning: Reasoning,
        prompt: &'a Prompt,
    ) -> Self {
        let format = prompt.answer_schema.as_ref().map(|schema| {
            json!({"type": "json_schema", "name": "answer", "schema": schema, "strict": false})
        });
        let tools = prompt.tools.iter().map(|spec| Function {
            name: &spec.name,
            description: &spec.description,
            parameters: &spec.schema,
            strict: false,
        });
        let items = prompt.messages.iter().flat_map(|it| items(it, &settings.origin, reasoning));
        Self {
            model: &settings.model,
            store: false,
            stream: true,
            include: (!quirks.has(Quirk::NoEncryptedReasoning))
                .then_some(["reasoning.encrypted_content"]),
            max_output_tokens: prompt.output_cap.or(settings.cap),
            temperature: settings.temperature.filter(|_| !quirks.has(Quirk::NoTemperature)),
            reasoning: settings.effort.as_ref().map(|effort| json!({"effort": effort})),
            text: format
                .filter(|_| !quirks.has(Quirk::NoAnswerSchema))
                .map(|it| json!({"format": it})),
            tools: tools.collect(),
            instructions: &prompt.system,
            input: items.collect(),
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Function<'a> {
    name: &'a str,
    description: &'a str,
    parameters: &'a Schema,
    /// MCP schemas seldom meet the rules of strict mode, which is the default.
    strict: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Item<'a> {
    Message {
        role: &'static str,
        content: Vec<Part<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        phase: Option<&'a Value>,
    },
    FunctionCall {
        call_id: &'a str,
        name: &'a str,
        arguments: &'a str,
    },
    FunctionCallOutput {
        call_id: &'a str,
        output: &'a Text,
    },
    #[serde(untagged)]
    Reasoning(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Part<'a> {
    InputText { text: &'a Text },
    InputImage { image_url: String, detail: &'static str },
    OutputText { text: &'a Text },
}

fn items<'a>(message: &'a Message, origin: &str, reasoning: Reasoning) -> Vec<Item<'a>> {
    match message {
        Message::User { text, images } => {
            let images = images
                .iter()
                .map(|it| Part::InputImage { image_url: data_url(it), detail: "auto" });
            let content = std::iter::once(Part::InputText { text }).chain(images).collect();
            vec![Item::Message { role: "user", content, phase: None }]
        }
        Message::Tool { call_id, text, .. } => {
            vec![Item::FunctionCallOutput { call_id, output: text }]
        }
        Message::Assistant { text, calls, opaque } => {
            let own = opaque.as_ref().filter(|it| it.origin == origin).map(|it| &it.fields);
            assistant_items(text, calls, own, reasoning)
        }
    }
}

/// Each reasoning item goes back in front of what it led to.
fn assistant_items<'a>(
    text: &'a Text,
    calls: &'a [ToolCall],
    own: Option<&'a Map<String, Value>>,
    reasoning: Reasoning,
) -> Vec<Item<'a>> {
    let kept = own.and_then(|fields| fields.get(REASONING)?.as_array());
    let kept = kept.filter(|_| reasoning == Reasoning::SentBack);
    let before_call = |index: usize| {
        let due = kept.into_iter().flatten().filter(move |pair| pair[0] == index);
        due.map(|pair| Item::Reasoning(&pair[1]))
    };
    let mut items: Vec<_> = before_call(0).collect();
    if !text.is_empty() {
        let phase = own.and_then(|fields| fields.get(PHASE));
        items.push(Item::Message {
            role: "assistant",
            content: vec![Part::OutputText { text }],
            phase,
        });
    }
    for (index, call) in calls.iter().enumerate() {
        if index > 0 {
            items.extend(before_call(index));
        }
        let arguments = if valid_arguments(call).is_some() { &call.arguments } else { "{}" };
        items.push(Item::FunctionCall { call_id: &call.id, name: valid_name(call), arguments });
    }
    items
}
