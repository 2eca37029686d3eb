//! Reads the keywords that give a schema its structure.

use serde_json::{Map, Value};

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
pub fn children(schema: &mut Map<String, Value>) -> Vec<(&str, &mut Value)> {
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
pub fn target<'a>(root: &'a Value, reference: &str) -> Option<&'a Value> {
    let pointer = reference.strip_prefix('#')?;
    root.pointer(pointer).or_else(|| {
        let (decoded, _) = url::form_urlencoded::parse(pointer.as_bytes()).next()?;
        root.pointer(&decoded)
    })
}

/// The names under `type`.
pub fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let listed = schema["type"].as_array().into_iter().flatten();
    listed.chain([&schema["type"]]).filter_map(Value::as_str)
}
