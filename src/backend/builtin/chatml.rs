//! A prompt as ChatML turns, and tool calls as tags within them.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::backend::calls::mint_call;
use crate::context::{Message, Prompt, ToolCall};

const OPEN: &str = "<tool_call>";
const CLOSE: &str = "</tool_call>";

/// What one role says, in ChatML.
pub struct Turn {
    pub role: &'static str,
    pub text: String,
}

/// A prompt's turns.
pub struct Turns {
    /// The system's and the examples, which are the same for every prompt with these tools.
    pub opening: Vec<Turn>,
    pub conversation: Vec<Turn>,
}

/// `prompt` as ChatML turns.
pub fn turns(prompt: &Prompt) -> Turns {
    let mut opening = vec![Turn { role: "system", text: system_text(prompt) }];
    opening.extend(super::examples::messages(prompt).iter().map(turn));
    Turns { opening, conversation: prompt.messages.iter().map(turn).collect() }
}

fn system_text(Prompt { system, tools, .. }: &Prompt) -> String {
    if tools.is_empty() {
        return system.clone();
    }
    let offers = tools.iter().map(|tool| {
        let name = &tool.name;
        let description = json!(tool.description);
        format!(
            r#"{{"name": "{name}", "description": {description}, "parameters": {}}}"#,
            *tool.schema
        )
    });
    format!(
        "{system}\n\nYou have access to the following tools:\n<tools>[{}]</tools>\n\n\
         To use a tool, answer in exactly this format:\n\
         {OPEN}[{{\"name\": \"tool_name\", \"arguments\": {{\"argument\": \"value\"}}}}]{CLOSE}\n\
         If no tool is needed, answer in plain words.",
        offers.collect::<Vec<_>>().join(", ")
    )
}

fn turn(message: &Message) -> Turn {
    match message {
        Message::User { text, .. } => Turn { role: "user", text: text.to_string() },
        Message::Tool { text, .. } => {
            Turn { role: "user", text: format!("<tool_response>\n{text}\n</tool_response>") }
        }
        Message::Assistant { text, calls, .. } => {
            let tags = calls.iter().map(|ToolCall { name, arguments, .. }| {
                format!(r#"{OPEN}[{{"name": {}, "arguments": {arguments}}}]{CLOSE}"#, json!(name))
            });
            Turn { role: "assistant", text: format!("{text}{}", tags.collect::<String>()) }
        }
    }
}

/// What comes before any tool call, or before what may turn out to be one.
pub fn visible(raw: &str) -> &str {
    let before = raw.split_once(OPEN).map(|(before, _)| before);
    let held_back = || (1..OPEN.len()).find_map(|length| raw.strip_suffix(OPEN.get(..length)?));
    before.or_else(held_back).unwrap_or(raw)
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Many(Vec<WrittenCall>),
    One(WrittenCall),
}

#[derive(Deserialize)]
struct WrittenCall {
    name: String,
    arguments: Option<Value>,
}

/// The words and the calls. A tag that cannot be read stays in the words, so the miss is seen.
pub fn parse(raw: &str) -> (String, Vec<ToolCall>) {
    let mut pieces = raw.split(OPEN);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    let mut calls = Vec::new();
    for piece in pieces {
        let (inside, after) = piece.split_once(CLOSE).unwrap_or((piece, ""));
        let written = match serde_json::from_str(inside) {
            Ok(Written::Many(many)) => many,
            Ok(Written::One(one)) => vec![one],
            Err(_) => {
                text.extend([OPEN, piece]);
                continue;
            }
        };
        calls.extend(written.into_iter().map(|WrittenCall { name, arguments }| {
            let arguments = match arguments.unwrap_or_else(|| json!({})) {
                Value::String(text) => text,
                other => other.to_string(),
            };
            mint_call(name, arguments)
        }));
        text.push_str(after);
    }
    (text.trim().to_owned(), calls)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_are_read_alone_or_in_a_list() {
        let call = r#"{"name": "a", "arguments": {"n": 1}}"#;
        for raw in [format!("So {OPEN}{call}{CLOSE}"), format!("So {OPEN}\n[{call}]")] {
            let (text, calls) = parse(&raw);
            assert_eq!((&*text, &*calls[0].name, &*calls[0].arguments), ("So", "a", r#"{"n":1}"#));
        }
    }

    #[test]
    fn a_garbled_call_is_no_call() {
        let raw = format!("{OPEN}{{\"name\": {CLOSE}");
        assert_eq!(parse(&raw), (raw, Vec::new()));
    }

    #[test]
    fn no_part_of_a_call_is_streamed() {
        for raw in ["So ", "So <", "So <tool_c", "So <tool_call>[{"] {
            assert_eq!(visible(raw), "So ");
        }
    }
}
