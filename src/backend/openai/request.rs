//! A prompt on the wire. It borrows, so a long transcript is copied only into the body.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::{Map, Value};
use url::Url;

use super::answer::CALL_EXTRAS;
use crate::config::ModelConfig;
use crate::context::{Message, Prompt, ToolCall, ToolSpec};

#[derive(Serialize)]
pub struct Settings {
    /// Names this model at this server, for `Opaque`.
    #[serde(skip)]
    pub origin: String,
    model: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_completion_tokens: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    temperature: Option<f64>,
}

impl Settings {
    pub fn new(config: &ModelConfig, url: &Url) -> Self {
        // Servers count the cap against the window, so a large one overflows by itself.
        let cap = config.max_tokens.map(|cap| cap.min(config.context_tokens / 2));
        // OpenAI's reasoning models refuse the older field, which is all that most others know.
        let newer_field = url
            .host_str()
            .is_some_and(|host| host == "api.openai.com" || host.ends_with(".openai.azure.com"));
        Self {
            origin: format!("{} at {}", config.name, url.origin().ascii_serialization()),
            model: config.name.clone(),
            max_tokens: cap.filter(|_| !newer_field),
            max_completion_tokens: cap.filter(|_| newer_field),
            temperature: config.temperature,
        }
    }
}

#[derive(Serialize)]
pub struct Request<'a> {
    #[serde(flatten)]
    settings: &'a Settings,
    stream: bool,
    stream_options: StreamOptions,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tools: Vec<Offer<'a>>,
    messages: Vec<Turn<'a>>,
}

impl<'a> Request<'a> {
    pub fn new(settings: &'a Settings, prompt: &'a Prompt) -> Self {
        let system = (!prompt.system.is_empty()).then(|| Turn::System { content: &prompt.system });
        let rest = prompt.messages.iter().map(|message| Turn::new(message, &settings.origin));
        Self {
            settings,
            stream: true,
            stream_options: StreamOptions { include_usage: true },
            tools: prompt.tools.iter().map(|spec| Offer::new(spec)).collect(),
            messages: system.into_iter().chain(rest).collect(),
        }
    }
}

#[derive(Serialize)]
struct StreamOptions {
    include_usage: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "function")]
enum Offer<'a> {
    #[serde(rename = "function")]
    Function { name: &'a str, description: &'a str, parameters: &'a Value },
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
        content: &'a str,
    },
    User {
        content: &'a str,
    },
    Assistant {
        content: Option<&'a str>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tool_calls: Vec<Call<'a>>,
        #[serde(flatten)]
        echo: Option<Echo<'a>>,
    },
    Tool {
        tool_call_id: &'a str,
        content: &'a str,
    },
}

impl<'a> Turn<'a> {
    fn new(message: &'a Message, origin: &str) -> Self {
        match message {
            Message::User { text, .. } => Self::User { content: text },
            Message::Tool { call_id, text, .. } => {
                Self::Tool { tool_call_id: call_id, content: text }
            }
            Message::Assistant { text, calls, opaque } => {
                let own = opaque.as_ref().filter(|it| it.origin == origin).map(|it| &it.fields);
                let extras = own.and_then(|fields| fields.get(CALL_EXTRAS));
                Self::Assistant {
                    content: (!text.is_empty() || calls.is_empty()).then_some(text),
                    tool_calls: calls.iter().map(|call| Call::new(call, extras)).collect(),
                    echo: own.map(Echo),
                }
            }
        }
    }
}

/// The opaque fields that belong to the message rather than to one of its calls.
struct Echo<'a>(&'a Map<String, Value>);

impl Serialize for Echo<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(None)?;
        for (name, value) in self.0.iter().filter(|(name, _)| *name != CALL_EXTRAS) {
            map.serialize_entry(name, value)?;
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
    extra_content: Option<&'a Value>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    arguments: &'a str,
}

impl<'a> Call<'a> {
    /// Servers check the history too, so one garbled call would fail every later request.
    fn new(ToolCall { id, name, arguments }: &'a ToolCall, extras: Option<&'a Value>) -> Self {
        let is_name = (1..=64).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        let is_object = serde_json::from_str::<Map<String, Value>>(arguments).is_ok();
        let function = Function {
            name: if is_name { name } else { "invalid_name" },
            arguments: if is_object { arguments } else { "{}" },
        };
        Self { id, function, extra_content: extras.and_then(|extras| extras.get(id)) }
    }
}
