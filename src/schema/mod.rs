//! The JSON Schemas of tools, which their servers write in many dialects. No I/O.

mod coerce;
mod dialect;
mod portable;
#[cfg(test)]
mod tests;

use serde_json::{Map, Value};

pub use coerce::coerce;
pub use portable::portable;

/// Why a tool's schema can neither be offered nor check arguments.
#[derive(Debug, thiserror::Error)]
#[error("its schema is not valid JSON Schema ({0})")]
pub struct Unusable(String);

/// Checks arguments against `schema`, in whichever dialect it is.
pub fn validator(schema: &Value) -> Result<jsonschema::Validator, Unusable> {
    compile(&dialect::modern(schema))
}

fn compile(modern: &Value) -> Result<jsonschema::Validator, Unusable> {
    jsonschema::draft202012::new(modern).map_err(|error| {
        Unusable(format!("{} {}", error.instance_path(), error.masked()).trim().to_owned())
    })
}

/// The keywords whose value is a schema, a list of schemas, or schemas by name.
const NESTED: [&str; 11] = [
    "additionalProperties",
    "contains",
    "contentSchema",
    "else",
    "if",
    "items",
    "not",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];
const LISTED: [&str; 4] = ["allOf", "anyOf", "oneOf", "prefixItems"];
const NAMED: [&str; 5] =
    ["$defs", "definitions", "dependentSchemas", "patternProperties", "properties"];

/// The schemas directly within one, each with its keyword. A property that is itself called `items`
/// or `required`, and a default value, are not mistaken for keywords.
fn children(schema: &mut Map<String, Value>) -> Vec<(&str, &mut Value)> {
    let mut found = Vec::new();
    for (keyword, value) in schema {
        let keyword = keyword.as_str();
        if NESTED.contains(&keyword) {
            found.push((keyword, value));
        } else if LISTED.contains(&keyword) {
            found.extend(value.as_array_mut().into_iter().flatten().map(|it| (keyword, it)));
        } else if NAMED.contains(&keyword) {
            found.extend(value.as_object_mut().into_iter().flatten().map(|(_, it)| (keyword, it)));
        }
    }
    found
}

/// What a `$ref` within `root` points to.
fn target<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    let pointer = reference.strip_prefix('#')?;
    root.pointer(pointer).or_else(|| {
        let (decoded, _) = url::form_urlencoded::parse(pointer.as_bytes()).next()?;
        root.pointer(&decoded)
    })
}

/// The names under `type`.
fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let listed = schema["type"].as_array().into_iter().flatten();
    listed.chain([&schema["type"]]).filter_map(Value::as_str)
}
