//! JSON that a model or a member wrote.

use serde_json::{Map, Value};

/// Such JSON is stored within more JSON, which could not be read back if it nested too deep.
pub const MOST_DEPTH: usize = 32;

pub fn is_too_deep(value: &Value) -> bool {
    nests_beyond(value, MOST_DEPTH)
}

fn nests_beyond(value: &Value, depth: usize) -> bool {
    let too_deep = |inner| depth == 0 || nests_beyond(inner, depth - 1);
    match value {
        Value::Array(items) => items.iter().any(too_deep),
        Value::Object(fields) => fields.values().any(too_deep),
        _ => false,
    }
}

/// The one object in an answer, whatever words or fences stand around it.
pub fn object_in(answer: &str) -> Option<Value> {
    serde_json::from_str(answer.get(answer.find('{')?..=answer.rfind('}')?)?).ok()
}

/// Reads the arguments of a call, once they fit its schema.
pub trait Fields {
    fn text(&self, key: &str) -> Option<&str>;

    /// To JSON Schema `3.0` is an integer too.
    fn integer(&self, key: &str) -> Option<i64>;
}

impl Fields for Map<String, Value> {
    fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    fn integer(&self, key: &str) -> Option<i64> {
        let value = self.get(key)?;
        value.as_i64().or_else(|| Some(value.as_f64()? as i64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integer_may_have_a_decimal_point() {
        let fields: Map<_, _> = serde_json::from_str(r#"{"a": 3.0, "b": "3"}"#).unwrap();
        assert_eq!((fields.integer("a"), fields.integer("b")), (Some(3), None));
    }
}
