//! A result's `structuredContent`: whether it adds anything, and its text without encoded files.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::ContentBlock;
use serde_json::{Value, json};

use crate::context::Image;

/// What stands in place of an encoded file.
pub const LEFT_OUT: &str = "[base64 left out]";
/// Enough characters of base64 to tell a picture's format, in whole groups of four.
const SNIFFED_CHARS: usize = 24;

/// Whether `text` is `value`, written as JSON or as the string itself.
pub fn is_written_as(value: &Value, text: &str) -> bool {
    value.as_str() == Some(text) || serde_json::from_str(text).is_ok_and(|it: Value| it == *value)
}

/// Whether the blocks already say all that `value` does.
pub fn is_repeated(value: &Value, blocks: &[ContentBlock]) -> bool {
    let texts: Vec<_> = blocks.iter().filter_map(|it| Some(it.as_text()?.text.as_str())).collect();
    let repeated = |value: &Value| {
        let item_by_item = value.as_array().is_some_and(|items| {
            !items.is_empty()
                && items.len() == texts.len()
                && items.iter().zip(&texts).all(|(item, text)| is_written_as(item, text))
        });
        item_by_item
            || texts.iter().any(|text| is_written_as(value, text))
            || (!blocks.is_empty() && value.is_array() && *value == json!(blocks))
    };
    // SDKs wrap what is not an object under one key.
    let wrapped = value.as_object().filter(|fields| fields.len() == 1);
    let inner = wrapped.and_then(|fields| fields.get("result").or(fields.get("content")));
    repeated(value) || inner.is_some_and(repeated)
}

/// Puts a note in place of each encoded file in `value`, and returns the base64 of each.
pub fn take_files(value: &mut Value) -> Vec<String> {
    let take = |text: &mut String| std::mem::replace(text, LEFT_OUT.to_owned());
    match value {
        Value::String(text) => match text.split_once(";base64,") {
            Some((kind, data)) if kind.starts_with("data:") && is_base64(data) => {
                let data = data.to_owned();
                take(text);
                vec![data]
            }
            _ if is_picture(text) => vec![take(text)],
            _ => Vec::new(),
        },
        Value::Array(items) => items.iter_mut().flat_map(take_files).collect(),
        Value::Object(fields) => {
            let kind = fields.get("type").and_then(Value::as_str);
            let is_media = matches!(kind, Some("image" | "audio" | "blob"));
            let is_resource = fields.contains_key("uri");
            let files = fields.iter_mut().flat_map(|(key, field)| match (key.as_str(), field) {
                ("data", Value::String(text)) if is_media && is_base64(text) => vec![take(text)],
                ("blob", Value::String(text)) if is_resource && is_base64(text) => vec![take(text)],
                (_, field) => take_files(field),
            });
            files.collect()
        }
        _ => Vec::new(),
    }
}

/// Whether `text` could be an encoded file, and is too long to be a word.
pub fn is_base64(text: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte);
    text.len() >= SNIFFED_CHARS && text.bytes().all(is_digit)
}

fn is_picture(text: &str) -> bool {
    let head = text.get(..SNIFFED_CHARS).and_then(|head| BASE64_STANDARD.decode(head).ok());
    head.is_some_and(|bytes| Image::sniff(&bytes).is_some())
}
