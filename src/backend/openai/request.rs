//! A prompt on the wire. It borrows, so a long transcript is copied only into the body.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use super::answer::CALL_EXTRAS;
use crate::backend::calls::{valid_arguments, valid_name};
use crate::backend::data_url;
use crate::backend::quirks::{Quirk, Quirks};
use crate::config::ModelConfig;
use crate::context::{Image, Message, Prompt, Schema, Text, ToolCall, ToolSpec};

/// Said for the model where a server lets no user follow a tool's result.
static BRIDGE: LazyLock<Text> = LazyLock::new(|| "Understood.".into());
/// What Gemini takes in place of a signature.
const UNSIGNED: &str = "skip_thought_signature_validator";
const REASONING: &str = "reasoning_content";

/// What is the same in every request to one model.
pub struct Settings {
    pub origin: String,
    /// The server is OpenAI's own, or Azure's.
    pub is_openai: bool,
    model: String,
    cap: Option<u32>,
    /// The cap for a server that must have one.
    answer_tokens: u32,
    temperature: Option<f64>,
    effort: Option<String>,
    cache_mark: Option<CacheMark>,
}

/// Where OpenRouter wants to be asked to cache, for the models that do not by themselves.
#[derive(Clone, Copy, PartialEq)]
enum CacheMark {
    OnRequest,
    OnSystemPrompt,
}

impl Settings {
    /// The settings of `config`. `origin` marks the opaque fields that are this model's.
    pub fn new(config: &ModelConfig, origin: String) -> Self {
        let host = config.url.as_ref().and_then(|url| url.as_url().host_str()).unwrap_or_default();
        let is_within = |domain| host == domain || host.ends_with(&format!(".{domain}"));
        // Claude under OpenRouter's name for it is taken to be there, also behind a proxy.
        let cache_mark = match config.name.trim_start_matches('~').split_once('/') {
            Some(("anthropic", _)) => Some(CacheMark::OnRequest),
            Some(("qwen", _)) if is_within("openrouter.ai") => Some(CacheMark::OnSystemPrompt),
            _ => None,
        };
        Self {
            origin,
            is_openai: is_within("api.openai.com") || is_within("openai.azure.com"),
            model: config.name.clone(),
            cap: config.output_cap(),
            answer_tokens: config.answer_tokens(),
            temperature: config.temperature,
            effort: config.reasoning_effort.clone(),
            cache_mark,
        }
    }
}

/// The body of a request.
#[derive(Serialize)]
pub struct Request<'a> {
    model: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_completion_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_effort: Option<&'a str>,
    /// Left out, OpenAI may keep the conversation where `/forget` cannot reach it.
    #[serde(skip_serializing_if = "Option::is_none")]
    store: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cache_control: Option<Value>,
    stream: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stream_options: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Offer<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<Value>,
    messages: Vec<Turn<'a>>,
}

impl<'a> Request<'a> {
    /// The request for `prompt`, to a server with `quirks`.
    pub fn new(settings: &'a Settings, quirks: Quirks, prompt: &'a Prompt) -> Self {
        let cache_mark = |place| {
            let wanted = settings.cache_mark == Some(place) && !quirks.has(Quirk::NoCacheMark);
            wanted.then(|| json!({"type": "ephemeral"}))
        };
        let content = match cache_mark(CacheMark::OnSystemPrompt) {
            Some(mark) => Content::Parts(vec![
                json!({"type": "text", "text": prompt.system, "cache_control": mark}),
            ]),
            None => Content::System(&prompt.system),
        };
        let mut messages =
            Vec::from_iter((!prompt.system.is_empty()).then_some(Turn::System { content }));
        for message in &prompt.messages {
            if quirks.has(Quirk::AnswerAfterTools)
                && let (Some(Turn::Tool { .. }), Message::User { .. }) = (messages.last(), message)
            {
                messages.push(Turn::assistant(&BRIDGE, &[], None, quirks));
            }
            messages.push(Turn::new(message, &settings.origin, quirks));
        }
        let newer_field = quirks.has(Quirk::NewerCapField);
        let needed_cap = quirks.has(Quirk::AlwaysCap).then_some(settings.answer_tokens);
        let cap = prompt.output_cap.or(settings.cap).or(needed_cap);
        Self {
            model: &settings.model,
            max_tokens: cap.filter(|_| !newer_field),
            max_completion_tokens: cap.filter(|_| newer_field),
            temperature: settings.temperature.filter(|_| !quirks.has(Quirk::NoTemperature)),
            reasoning_effort: settings.effort.as_deref(),
            store: settings.is_openai.then_some(false),
            cache_control: cache_mark(CacheMark::OnRequest),
            stream: true,
            stream_options: (!quirks.has(Quirk::NoStreamOptions))
                .then(|| json!({"include_usage": true})),
            response_format: (prompt.answer_schema.as_ref().filter(|_| !quirks.has(Quirk::NoAnswerSchema)))
                .map(|schema| json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}})),
            tools: prompt.tools.iter().map(|spec| Offer::new(spec)).collect(),
            messages,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", content = "function")]
enum Offer<'a> {
    #[serde(rename = "function")]
    Function { name: &'a str, description: &'a str, parameters: &'a Schema },
}

impl<'a> Offer<'a> {
    fn new(ToolSpec { name, description, schema }: &'a ToolSpec) -> Self {
        Self::Function { name, description, parameters: schema }
    }
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "lowercase")]
enum Turn<'a> {
    System {
        content: Content<'a>,
    },
    User {
        content: Content<'a>,
    },
    Assistant {
        content: Option<&'a Text>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<Call<'a>>,
        #[serde(flatten)]
        echo: Echo<'a>,
    },
    Tool {
        tool_call_id: &'a str,
        content: &'a Text,
    },
}

impl<'a> Turn<'a> {
    fn new(message: &'a Message, origin: &str, quirks: Quirks) -> Self {
        match message {
            Message::User { text, images } => Self::User { content: Content::new(text, images) },
            Message::Tool { call_id, text, .. } => {
                Self::Tool { tool_call_id: call_id, content: text }
            }
            Message::Assistant { text, calls, opaque } => {
                let own = opaque.as_ref().filter(|it| it.origin == origin).map(|it| &it.fields);
                Self::assistant(text, calls, own, quirks)
            }
        }
    }

    fn assistant(
        text: &'a Text,
        calls: &'a [ToolCall],
        own: Option<&'a Map<String, Value>>,
        quirks: Quirks,
    ) -> Self {
        let extras = own.and_then(|fields| fields.get(CALL_EXTRAS));
        let mut tool_calls: Vec<_> = calls.iter().map(|call| Call::new(call, extras)).collect();
        // Of parallel calls, Gemini signs only the first.
        if let Some(first) = tool_calls.first_mut().filter(|it| it.extra_content.is_none())
            && quirks.has(Quirk::SignatureOnEveryCall)
        {
            let unsigned = json!({"google": {"thought_signature": UNSIGNED}});
            first.extra_content = Some(Cow::Owned(unsigned));
        }
        Self::Assistant {
            content: (!text.is_empty() || calls.is_empty()).then_some(text),
            tool_calls,
            echo: Echo { own, needs_reasoning: quirks.has(Quirk::ReasoningInEveryTurn) },
        }
    }
}

/// Servers without vision often take nothing but a string.
#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    System(&'a str),
    Text(&'a Text),
    Parts(Vec<Value>),
}

impl<'a> Content<'a> {
    fn new(text: &'a Text, images: &[Image]) -> Self {
        if images.is_empty() {
            return Self::Text(text);
        }
        let images = images
            .iter()
            .map(|image| json!({"type": "image_url", "image_url": {"url": data_url(image)}}));
        Self::Parts(std::iter::once(json!({"type": "text", "text": text})).chain(images).collect())
    }
}

/// The opaque fields that belong to the message rather than to one of its calls.
struct Echo<'a> {
    own: Option<&'a Map<String, Value>>,
    needs_reasoning: bool,
}

impl Serialize for Echo<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        for (name, value) in self.own.into_iter().flatten().filter(|it| it.0 != CALL_EXTRAS) {
            map.serialize_entry(name, value)?;
        }
        if self.needs_reasoning && !self.own.is_some_and(|own| own.contains_key(REASONING)) {
            map.serialize_entry(REASONING, " ")?;
        }
        map.end()
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Call<'a> {
    id: &'a str,
    function: Function<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extra_content: Option<Cow<'a, Value>>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    arguments: &'a str,
}

impl<'a> Call<'a> {
    fn new(call: &'a ToolCall, extras: Option<&'a Value>) -> Self {
        let arguments = if valid_arguments(call).is_some() { &call.arguments } else { "{}" };
        Self {
            id: &call.id,
            function: Function { name: valid_name(call), arguments },
            extra_content: extras.and_then(|extras| extras.get(&call.id)).map(Cow::Borrowed),
        }
    }
}
