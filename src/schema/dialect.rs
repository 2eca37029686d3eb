//! Rewrites older drafts, OpenAPI 3.0 and common slips as draft 2020-12, with the same meaning.

use serde_json::{Map, Value, json};

use super::keywords::{children, types};

/// `schema` in draft 2020-12.
pub fn modern(schema: &Value) -> Value {
    let mut schema = schema.clone();
    modernise(&mut schema);
    schema
}

fn modernise(schema: &mut Value) {
    let Some(fields) = schema.as_object_mut() else { return };
    fields.retain(|keyword, value| match keyword.as_str() {
        "$schema" | "$id" | "id" => false,
        "const" | "default" => true,
        _ => !value.is_null(),
    });
    exclusive_bounds(fields);
    required_flags(fields);
    tuples(fields);
    dependencies(fields);
    type_names(fields);
    if let Some(example) = fields.get_mut("examples").filter(|it| !it.is_array()) {
        *example = json!([example]);
    }
    children(fields).into_iter().for_each(|(_, child)| modernise(child));
}

/// In draft 4, `exclusiveMinimum` is a flag on `minimum`.
fn exclusive_bounds(fields: &mut Map<String, Value>) {
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        let Some(is_exclusive) = fields.get(flag).and_then(Value::as_bool) else { continue };
        fields.remove(flag);
        if is_exclusive && let Some(bound) = fields.remove(bound) {
            fields.insert(flag.into(), bound);
        }
    }
}

/// In draft 3, each property says whether it is required.
fn required_flags(fields: &mut Map<String, Value>) {
    let had_list = fields.get("required").is_some_and(Value::is_array);
    let mut required = match fields.remove("required") {
        Some(Value::Array(names)) => names,
        _ => Vec::new(),
    };
    let properties = fields.get("properties").and_then(Value::as_object).into_iter().flatten();
    required
        .extend(properties.filter(|(_, it)| it["required"] == true).map(|(name, _)| json!(name)));
    let mut seen = std::collections::HashSet::new();
    required.retain(|name| seen.insert(name.clone()));
    if had_list || !required.is_empty() {
        fields.insert("required".into(), required.into());
    }
}

/// Before 2020-12, a list under `items` describes a tuple.
fn tuples(fields: &mut Map<String, Value>) {
    let rest = fields.remove("additionalItems");
    if fields.get("items").is_some_and(Value::is_array) {
        let first = fields.remove("items").filter(|it| it[0] != Value::Null);
        fields.extend(first.map(|it| ("prefixItems".to_owned(), it)));
        fields.extend(rest.map(|it| ("items".to_owned(), it)));
    }
}

/// `dependencies` has become two keywords.
fn dependencies(fields: &mut Map<String, Value>) {
    let Some(Value::Object(dependencies)) = fields.remove("dependencies") else { return };
    let (names, schemas): (Map<_, _>, Map<_, _>) =
        dependencies.into_iter().partition(|(_, it)| it.is_array());
    for (keyword, some) in [("dependentRequired", names), ("dependentSchemas", schemas)] {
        if !some.is_empty() {
            fields.insert(keyword.into(), some.into());
        }
    }
}

/// OpenAPI's `nullable`, and the names that types have in programming languages.
fn type_names(fields: &mut Map<String, Value>) {
    let is_nullable = fields.remove("nullable").is_some_and(|it| it == true);
    let written = json!({"type": fields.get("type")});
    let mut names: Vec<_> = types(&written).map(standard_name).collect();
    if names.is_empty() {
        return;
    }
    if is_nullable && !names.iter().any(|name| name == "null") {
        names.push("null".into());
    }
    match names.as_slice() {
        _ if names.iter().any(|name| name == "any") => fields.remove("type"),
        [one] => fields.insert("type".into(), json!(one)),
        _ => fields.insert("type".into(), json!(names)),
    };
}

fn standard_name(name: &str) -> String {
    match name.to_lowercase().as_str() {
        "int" | "long" => "integer",
        "float" | "double" => "number",
        "bool" => "boolean",
        "str" => "string",
        "list" => "array",
        "dict" => "object",
        other => other,
    }
    .to_owned()
}
