//! A schema in the form that every model server takes. It may allow more than the original, against
//! which the gate checks a call.

use serde_json::{Map, Value, json};

use super::keywords::{children, target, types};
use super::{Unusable, compile, dialect};

/// References that use one another can multiply, so only this many are written out.
const MOST_REFERENCES: usize = 200;
/// What OpenAI and Anthropic refuse at the top of a schema.
const NOT_AT_THE_TOP: [&str; 9] =
    ["allOf", "anyOf", "oneOf", "enum", "const", "not", "if", "then", "else"];

/// `schema` as one plain object, in draft 2020-12 and without references.
pub fn portable(schema: &Value) -> Result<Value, Unusable> {
    let root = dialect::modern(schema);
    compile(&root)?;
    let mut schema = root.clone();
    Inliner { root: &root, open: Vec::new(), left: MOST_REFERENCES }.visit(&mut schema);
    let mut top = schema.as_object().cloned().unwrap_or_default();
    flatten(&mut top);
    top.insert("type".into(), "object".into());
    top.entry("properties").or_insert_with(|| json!({}));
    Ok(top.into())
}

/// Writes references out, since Ollama drops them.
struct Inliner<'a> {
    root: &'a Value,
    /// The references that are being written out. One that leads back to itself allows anything.
    open: Vec<String>,
    left: usize,
}

impl Inliner<'_> {
    fn visit(&mut self, schema: &mut Value) {
        let Some(fields) = schema.as_object_mut() else { return };
        fields.remove("$defs");
        fields.remove("definitions");
        let reference = fields.remove("$ref");
        for (keyword, child) in children(fields) {
            // Ollama refuses `true` for a schema.
            if *child == true && keyword != "additionalProperties" {
                *child = json!({});
            }
            self.visit(child);
        }
        let written_out = reference.as_ref().and_then(Value::as_str).and_then(|it| self.follow(it));
        for (keyword, value) in written_out.into_iter().flatten() {
            fields.entry(keyword).or_insert(value);
        }
        if let Some(Value::Object(properties)) = fields.get_mut("properties") {
            properties.retain(|_, property| *property != false);
        }
        // OpenAI refuses an array that does not say what it holds.
        if types(schema).any(|name| name == "array") && !schema["items"].is_object() {
            schema["items"] = json!({});
        }
    }

    fn follow(&mut self, reference: &str) -> Option<Map<String, Value>> {
        if self.open.iter().any(|open| open == reference) {
            return None;
        }
        self.left = self.left.checked_sub(1)?;
        let mut schema = dialect::modern(target(self.root, reference)?);
        self.open.push(reference.to_owned());
        self.visit(&mut schema);
        self.open.pop();
        schema.as_object_mut().map(std::mem::take)
    }
}

/// Takes the alternatives out of the top, and keeps the arguments that they describe.
fn flatten(top: &mut Map<String, Value>) {
    for keyword in NOT_AT_THE_TOP {
        let Some(Value::Array(branches)) = top.remove(keyword) else { continue };
        for mut branch in branches.into_iter().filter_map(|it| it.as_object().cloned()) {
            flatten(&mut branch);
            if let Some(Value::Object(properties)) = branch.remove("properties") {
                add_properties(top, properties);
            }
            if let ("allOf", Some(Value::Array(names))) = (keyword, branch.remove("required"))
                && let Value::Array(required) = top.entry("required").or_insert_with(|| json!([]))
            {
                let new: Vec<_> = names.into_iter().filter(|it| !required.contains(it)).collect();
                required.extend(new);
            }
        }
    }
}

/// An argument that two alternatives describe differently may be either.
fn add_properties(top: &mut Map<String, Value>, more: Map<String, Value>) {
    let Value::Object(properties) = top.entry("properties").or_insert_with(|| json!({})) else {
        return;
    };
    for (name, schema) in more {
        let known = properties.entry(name).or_insert_with(|| schema.clone());
        match known.get_mut("anyOf") {
            Some(Value::Array(options)) if options.contains(&schema) => {}
            Some(Value::Array(options)) => options.push(schema),
            _ => {
                if *known != schema {
                    *known = json!({"anyOf": [known, schema]});
                }
            }
        }
    }
}
