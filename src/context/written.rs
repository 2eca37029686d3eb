//! The parts of a prompt that come again at every turn. Each is measured and written as JSON once.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use super::tokens::{estimate_tokens, least_tokens};

/// The words of one message. A clone shares them.
#[derive(Clone, Default)]
pub struct Text(Arc<Words>);

#[derive(Clone, Default)]
struct Words {
    text: String,
    tokens: OnceLock<usize>,
    least_tokens: OnceLock<usize>,
    json: OnceLock<Box<RawValue>>,
}

impl Text {
    /// An estimate of what it takes in a prompt.
    pub fn tokens(&self) -> usize {
        *self.0.tokens.get_or_init(|| estimate_tokens(self))
    }

    /// A count that no tokenizer goes under.
    pub fn least_tokens(&self) -> usize {
        *self.0.least_tokens.get_or_init(|| least_tokens(self))
    }

    /// Adds `more` after a blank line.
    pub fn add_paragraph(&mut self, more: &str) {
        let words = Arc::make_mut(&mut self.0);
        let mut text = std::mem::take(&mut words.text);
        text.extend(["\n\n", more]);
        *words = Words { text, ..Words::default() };
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(Arc::new(Words { text, ..Words::default() }))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.text
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.0.text == other.0.text
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.text.fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.text.fmt(f)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        write_once(&self.0.text, &self.0.json).map_err(S::Error::custom)?.serialize(to)
    }
}

/// The JSON Schema of a tool's arguments.
#[derive(Clone, Debug)]
pub struct Schema {
    value: Value,
    tokens: usize,
    json: OnceLock<Box<RawValue>>,
}

impl Schema {
    /// An estimate of what it takes in a prompt.
    pub fn tokens(&self) -> usize {
        self.tokens
    }
}

impl From<Value> for Schema {
    fn from(value: Value) -> Self {
        Self { tokens: estimate_tokens(&value.to_string()), value, json: OnceLock::new() }
    }
}

impl Deref for Schema {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.value
    }
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Serialize for Schema {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        write_once(&self.value, &self.json).map_err(S::Error::custom)?.serialize(to)
    }
}

fn write_once<'a>(
    value: &impl Serialize,
    kept: &'a OnceLock<Box<RawValue>>,
) -> serde_json::Result<&'a RawValue> {
    match kept.get() {
        Some(json) => Ok(json),
        None => to_raw_value(value).map(|json| &**kept.get_or_init(|| json)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_text_that_grows_is_measured_and_written_anew_and_its_clones_stay_as_they_were() {
        let first = Text::from("\"One\"");
        let facts = |text: &Text| (json!(text), text.tokens(), text.least_tokens());
        let before = facts(&first);
        let mut both = first.clone();
        both.add_paragraph("two three");
        assert_eq!(facts(&both), facts(&"\"One\"\n\ntwo three".into()));
        assert_ne!(facts(&both), before);
        assert_eq!(facts(&first), (json!("\"One\""), 2, 0));
    }
}
