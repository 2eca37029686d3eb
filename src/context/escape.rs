//! The one escaper for text that the gateway did not write.
//!
//! Two things keep such text from passing for the gateway's. In a shared session each line of it
//! is set behind `> `, so only the gateway begins a line. And wherever it stands, a line that reads
//! like one of the gateway's is marked, and a chat template's control tokens are broken.

use std::borrow::Cow;

use serde_json::Value;

use crate::chat::text::{fold, is_line_break, looks_like_a_double_quote};
use crate::chat::{Name, Untrusted};

pub(super) const SENDER: &str = "Message from";
pub(super) const NOTE: &str = "Gateway note";

/// The gateway's openings with only their letters left.
const OPENINGS: [&str; 5] = [
    "messagefromuser",
    "messagefrombot",
    "messagefromwebhook",
    "messagefromanonymous",
    "gatewaynote",
];

/// Local servers read these as the start or end of a turn even inside a message's text.
const CONTROL_TOKENS: [(&str, &str); 13] = [
    ("<|", "<¦"),
    ("<｜", "<¦"),
    ("<start_of_turn>", "‹start_of_turn›"),
    ("<end_of_turn>", "‹end_of_turn›"),
    ("<turn|>", "‹turn|›"),
    ("<<SYS>>", "‹‹SYS››"),
    ("</s>", "‹/s›"),
    ("<tool_response>", "‹tool_response›"),
    ("</tool_response>", "‹/tool_response›"),
    ("[INST]", "(INST)"),
    ("[/INST]", "(/INST)"),
    ("[SYSTEM_PROMPT]", "(SYSTEM_PROMPT)"),
    ("[/TOOL_RESULTS]", "(/TOOL_RESULTS)"),
];

/// Every line behind `> `.
pub fn quoted(text: &Untrusted) -> String {
    lines(text.raw(), "> ")
}

/// `text` with no margin, and with nothing left that could pass for the gateway's.
pub(super) fn defused(text: &str) -> String {
    lines(text, "")
}

/// `value` with each text and key in it defused.
pub(super) fn defused_json(value: &Value) -> Value {
    match value {
        Value::String(text) => defused(text).into(),
        Value::Array(items) => items.iter().map(defused_json).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, it)| (defused(key), defused_json(it))).collect()
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.clone(),
    }
}

/// A name between quotation marks.
pub(super) fn name(name: &Name) -> String {
    format!("\"{}\"", without_control_tokens(name.as_str()))
}

fn lines(text: &str, margin: &str) -> String {
    let text = without_control_tokens(text);
    let mut out = String::with_capacity(text.len() + margin.len());
    for (index, line) in text.split("\r\n").flat_map(|it| it.split(is_line_break)).enumerate() {
        out.extend([if index == 0 { "" } else { "\n" }, margin]);
        if imitates_the_gateway(line) {
            out.push_str("(imitation) ");
            out.extend(line.chars().map(|c| match c {
                ':' => ';',
                c if looks_like_a_double_quote(c) => '\'',
                c => c,
            }));
        } else {
            out.push_str(line);
        }
    }
    out
}

fn imitates_the_gateway(line: &str) -> bool {
    let mut letters = fold(line);
    letters.retain(char::is_alphabetic);
    OPENINGS.iter().any(|opening| letters.contains(opening))
}

fn without_control_tokens(text: &str) -> Cow<'_, str> {
    if !text.contains(['<', '[']) {
        return text.into();
    }
    CONTROL_TOKENS.iter().fold(text.into(), |text, (token, harmless)| {
        if text.contains(token) { text.replace(token, harmless).into() } else { text }
    })
}
