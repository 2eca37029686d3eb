//! Reads a call as a person types it: `TOOL key=value`, `TOOL {json}`, or `TOOL text`.

use serde_json::Value;

use crate::gate::Arguments;
use crate::i18n::{Language, OwnedPhrase, Phrase};
use crate::json::{MOST_DEPTH, is_too_deep};

/// Phones curl quotes as they are typed.
const QUOTES: [&[char]; 2] = [&['"', '“', '”'], &['\'', '‘', '’']];

/// Why typed text cannot be read as arguments.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.phrase().said_in(Language::English))]
pub enum BadArguments {
    TooDeep,
    Json(#[from] serde_json::Error),
    NoPair,
    OpenQuote,
    RepeatedKey,
}

impl BadArguments {
    pub(super) fn phrase(&self) -> OwnedPhrase {
        match self {
            Self::TooDeep => Phrase::ErrorTooDeep { count: &MOST_DEPTH.to_string() }.into(),
            Self::Json(error) => Phrase::ErrorJson { why: &error.to_string() }.into(),
            Self::NoPair => Phrase::ErrorNoPair.into(),
            Self::OpenQuote => Phrase::ErrorOpenQuote.into(),
            Self::RepeatedKey => Phrase::ErrorRepeatedKey.into(),
        }
    }
}

/// The tool's name, and the rest.
pub(super) fn split(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_once(char::is_whitespace).map_or((line, ""), |(name, rest)| (name, rest.trim()))
}

/// Reads `text` as the arguments of a tool with `schema`.
pub(super) fn arguments(text: &str, schema: &Value) -> Result<Arguments, BadArguments> {
    let arguments = in_any_form(text, schema)?;
    if arguments.values().any(is_too_deep) {
        return Err(BadArguments::TooDeep);
    }
    Ok(arguments)
}

fn in_any_form(text: &str, schema: &Value) -> Result<Arguments, BadArguments> {
    if text.starts_with('{') {
        return serde_json::from_str(text)
            .or_else(|_| serde_json::from_str(&text.replace(['“', '”'], "\"")))
            .map_err(BadArguments::Json);
    }
    let is_key = |key: &str| schema["properties"].get(key).is_some();
    match sole_key(schema) {
        Some(key) if !text.is_empty() && !text.split_once('=').is_some_and(|it| is_key(it.0)) => {
            Ok(Arguments::from_iter([(key.to_owned(), typed(text, key, schema))]))
        }
        _ => pairs(text, schema),
    }
}

/// As `arguments`, for words that a shell has already split and unquoted.
pub fn typed_arguments(words: &[String], schema: &Value) -> Result<Arguments, BadArguments> {
    let pair = |word: &String| {
        let (key, value) = word.split_once('=')?;
        schema["properties"].get(key).map(|_| (key.to_owned(), typed(value, key, schema)))
    };
    let pairs = words.iter().map(pair).collect::<Option<Arguments>>();
    let whole = pairs.filter(|pairs| pairs.len() == words.len());
    whole.map_or_else(|| arguments(words.join(" ").trim(), schema), Ok)
}

fn sole_key(schema: &Value) -> Option<&str> {
    match schema["required"].as_array()?.as_slice() {
        [key] => key.as_str(),
        _ => None,
    }
}

fn pairs(mut text: &str, schema: &Value) -> Result<Arguments, BadArguments> {
    let mut arguments = Arguments::new();
    while !text.is_empty() {
        let pair = text.split_once('=').filter(|(key, _)| !key.contains(char::is_whitespace));
        let (key, rest) = pair.ok_or(BadArguments::NoPair)?;
        let quoted = QUOTES.iter().find_map(|&marks| Some((rest.strip_prefix(marks)?, marks)));
        let (value, rest) = match quoted {
            Some((inner, marks)) => inner.split_once(marks).ok_or(BadArguments::OpenQuote)?,
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        if arguments.insert(key.to_owned(), typed(value, key, schema)).is_some() {
            return Err(BadArguments::RepeatedKey);
        }
        text = rest.trim_start();
    }
    Ok(arguments)
}

/// Text stays text where the schema takes that, so that `door=7` names a door.
fn typed(text: &str, key: &str, schema: &Value) -> Value {
    let takes_text = |schema: &Value| {
        let kind = &schema["type"];
        kind == "string" || kind.as_array().is_some_and(|kinds| kinds.contains(&"string".into()))
    };
    let property = &schema["properties"][key];
    let options = property["anyOf"].as_array().into_iter().flatten();
    if std::iter::once(property).chain(options).any(takes_text) {
        return text.into();
    }
    serde_json::from_str(text).unwrap_or_else(|_| text.into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> Option<Value> {
        let properties = json!({"door": {"type": "string"}, "times": {"type": "integer"}});
        arguments(text, &json!({"properties": properties, "required": ["door"]}))
            .ok()
            .map(Value::from)
    }

    #[test]
    fn every_form_gives_the_same_call() {
        for text in ["a=b 7", "door='a=b 7'", "door=“a=b 7”", "{“door”: “a=b 7”}"] {
            assert_eq!(read(text), Some(json!({"door": "a=b 7"})), "{text}");
        }
    }

    #[test]
    fn the_schema_decides_what_is_a_number() {
        assert_eq!(read("door=7  times=7"), Some(json!({"door": "7", "times": 7})));
    }

    #[test]
    fn nothing_is_dropped_in_silence() {
        for text in ["door=a b", "door='a", "door=a door=b", "{\"door\""] {
            assert!(read(text).is_none(), "{text}");
        }
    }
}
