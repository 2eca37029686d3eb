//! Converts what a model wrote as a string, where the schema takes no string.

use serde_json::{Map, Value};

use super::keywords::types;
use super::portable;
use crate::json::is_too_deep;

/// Turns `"12"` into `12`, and likewise a flag, a list or an object that was written as JSON text.
/// A string that the schema allows is never touched.
pub fn coerce(schema: &Value, arguments: &mut Map<String, Value>) {
    if let Ok(schema) = portable(schema) {
        coerce_fields(&[&schema], arguments);
    }
}

fn coerce_fields(options: &[&Value], fields: &mut Map<String, Value>) {
    for (name, value) in fields {
        let described = options.iter().filter_map(|it| {
            it["properties"]
                .get(name)
                .or(it.get("additionalProperties").filter(|it| it.is_object()))
        });
        coerce_value(&described.flat_map(alternatives).collect::<Vec<_>>(), value);
    }
}

fn coerce_value(options: &[&Value], value: &mut Value) {
    if let Value::String(text) = &*value
        && !options.iter().any(|option| takes(option, value))
        && let Ok(read) = serde_json::from_str::<Value>(text)
        && !is_too_deep(&read)
        && !has_lost_digits(text, &read)
        && options.iter().any(|option| takes(option, &read))
    {
        *value = read;
    }
    match value {
        Value::Object(fields) => coerce_fields(options, fields),
        Value::Array(items) => {
            let described = options.iter().filter_map(|it| it.get("items"));
            let described: Vec<_> = described.flat_map(alternatives).collect();
            items.iter_mut().for_each(|item| coerce_value(&described, item));
        }
        _ => {}
    }
}

/// A whole number beyond 64 bits would be rounded, and so name something else.
fn has_lost_digits(text: &str, read: &Value) -> bool {
    read.is_f64() && !text.contains(['.', 'e', 'E'])
}

fn alternatives(schema: &Value) -> Vec<&Value> {
    let lists = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|it| schema[it].as_array());
    let inner: Vec<_> = lists.flatten().flat_map(alternatives).collect();
    if inner.is_empty() || schema.get("type").is_some() { vec![schema] } else { inner }
}

/// Whether `value` is of a type that `schema` allows.
fn takes(schema: &Value, value: &Value) -> bool {
    if schema.get("type").is_none() {
        return schema["enum"].as_array().is_none_or(|allowed| allowed.contains(value));
    }
    types(schema).any(|name| match name {
        "string" => value.is_string(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        _ => value.is_null(),
    })
}
