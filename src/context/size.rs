//! Sizes in tokens, estimated, since each model counts its own way.

use serde_json::Value;

use super::{Message, Prompt, ToolSpec};
use crate::chat::text::first_chars;

/// The weights of an ASCII character and of a whole token.
const ASCII: usize = 2;
const TOKEN: usize = 7;
/// What a chat template adds to each message.
const MESSAGE_OVERHEAD: usize = 4;
/// About the most that providers charge for a picture.
pub(super) const IMAGE_TOKENS: usize = 1600;

/// Errs on the high side: 3.5 ASCII characters to a token, and a token for any other character.
pub fn estimate_tokens(text: &str) -> usize {
    weight(text).div_ceil(TOKEN)
}

fn weight(text: &str) -> usize {
    if text.is_ascii() {
        return text.len() * ASCII;
    }
    text.chars().map(|c| if c.is_ascii() { ASCII } else { TOKEN }).sum()
}

/// The weight of `value` as JSON, without writing it out. Each turn needs that of every tool.
fn json_weight(value: &Value) -> usize {
    let string = |text: &str| weight(text) + 2 * ASCII;
    // An opening bracket, and after each item a comma or the closing one.
    let list = |count: usize, items: usize| items + (1 + count.max(1)) * ASCII;
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => list(items.len(), items.iter().map(json_weight).sum()),
        Value::Object(fields) => list(
            fields.len(),
            fields.iter().map(|(key, value)| string(key) + ASCII + json_weight(value)).sum(),
        ),
        Value::Null | Value::Bool(true) => 4 * ASCII,
        Value::Bool(false) => 5 * ASCII,
        Value::Number(number) => weight(&number.to_string()),
    }
}

/// A count that no tokenizer goes under: nearly a token a word, and one for every four characters of
/// a script without spaces. Runs of one sign count for nothing, since they pack without limit.
fn least_tokens(text: &str) -> usize {
    if text.is_ascii() {
        let words = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
        return words.filter(|word| !word.is_empty()).count() * 9 / 10;
    }
    let is_unspaced = |c: char| ('\u{3040}'..='\u{9FFF}').contains(&c);
    let words = text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c));
    let words = words.filter(|word| !word.is_empty()).count();
    words * 9 / 10 + text.chars().filter(|&c| is_unspaced(c)).count() / 4
}

/// The start of `text`, in about `most_tokens`, with a line that says so if it was cut.
pub fn cut(text: &str, most_tokens: usize) -> String {
    let tokens = estimate_tokens(text);
    if tokens <= most_tokens {
        return text.to_owned();
    }
    let all = text.chars().count();
    let kept = all.saturating_mul(most_tokens) / tokens;
    format!("{}\n[cut: the first {kept} of {all} characters]", first_chars(text, kept))
}

impl Message {
    /// Its words, without any calls.
    pub fn text(&self) -> &str {
        match self {
            Self::User { text, .. } | Self::Assistant { text, .. } | Self::Tool { text, .. } => {
                text
            }
        }
    }

    /// An estimate of what the message takes in a prompt.
    pub fn tokens(&self) -> usize {
        let calls = match self {
            Self::Assistant { calls, .. } => calls.as_slice(),
            Self::User { text, images } => {
                return MESSAGE_OVERHEAD + estimate_tokens(text) + images.len() * IMAGE_TOKENS;
            }
            Self::Tool { .. } => &[],
        };
        let call_tokens = calls.iter().map(|call| {
            MESSAGE_OVERHEAD + estimate_tokens(&call.name) + estimate_tokens(&call.arguments)
        });
        MESSAGE_OVERHEAD + estimate_tokens(self.text()) + call_tokens.sum::<usize>()
    }
}

impl ToolSpec {
    /// An estimate of what the tool's description and schema take in a prompt.
    pub fn tokens(&self) -> usize {
        let words = estimate_tokens(&self.name) + estimate_tokens(&self.description);
        MESSAGE_OVERHEAD + words + json_weight(&self.schema).div_ceil(TOKEN)
    }
}

impl Prompt {
    /// A server that counts fewer tokens than this has dropped part of the prompt.
    pub fn least_tokens(&self) -> usize {
        let texts = self.messages.iter().map(Message::text).chain([self.system.as_str()]);
        texts.map(least_tokens).sum()
    }

    /// An estimate of the whole prompt.
    pub fn tokens(&self) -> usize {
        estimate_tokens(&self.system)
            + self.tools.iter().map(|tool| tool.tokens()).sum::<usize>()
            + self.messages.iter().map(Message::tokens).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_schema_weighs_as_much_as_its_text() {
        let schema =
            serde_json::json!({"a": [1.5, true, false, null, []], "名": {"b": "é", "c": {}}});
        assert_eq!(json_weight(&schema), weight(&schema.to_string()));
    }
}
