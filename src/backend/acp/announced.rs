//! What an agent has said of the calls that it means to make.
//!
//! A request for permission need hold nothing but a call's id. The rest came in earlier updates.

use hashlink::LruCache;
use serde_json::{Map, Value};

use super::incoming::{CallStatus, CallUpdate, UpdateKind};
use crate::tools::permission_tool;

/// A request about a call that was pushed out is judged by what it says itself.
const REMEMBERED: usize = 256;
/// The kind of a call that is announced without one.
const DEFAULT_KIND: &str = "other";

/// The unfinished calls of one turn, by id.
pub struct Announced(LruCache<String, Details>);

/// All that is known of one call. A field is null until the agent gives it.
#[derive(Clone, Default)]
pub struct Details {
    kind: Value,
    input: Value,
    title: Value,
    content: Value,
    locations: Value,
    is_announced: bool,
}

impl Announced {
    /// One that knows of no call.
    pub fn new() -> Self {
        Self(LruCache::new(REMEMBERED))
    }

    /// Lays a `tool_call`, a `tool_call_update` or a request's `toolCall` over what came before.
    pub fn merge(&mut self, update: &CallUpdate) -> Details {
        let id = update.tool_call_id.as_str();
        let mut details = id.and_then(|id| self.0.remove(id)).unwrap_or_default();
        if update.session_update == UpdateKind::ToolCall {
            details = Details { is_announced: true, ..Details::default() };
        }
        let is_vaguer = update.kind == DEFAULT_KIND && !details.kind.is_null();
        if !is_vaguer {
            overwrite(&mut details.kind, &update.kind);
        }
        overwrite(&mut details.input, &update.raw_input);
        overwrite(&mut details.title, &update.title);
        overwrite(&mut details.content, &update.content);
        overwrite(&mut details.locations, &update.locations);
        let is_over = update.status != CallStatus::Unfinished;
        if let Some(id) = id.filter(|_| !is_over) {
            self.0.insert(id.into(), details.clone());
        }
        details
    }
}

impl Details {
    /// The tool and the arguments for the gate. `None` if no rule or person could tell what the
    /// call would do.
    pub fn for_the_gate(&self) -> Option<(String, Value)> {
        let tool = permission_tool(Some(self.kind()?));
        let arguments = self.arguments();
        (!arguments.is_empty()).then(|| (tool, arguments.into()))
    }

    /// Whether the call would do the same, however it is described by now.
    pub fn acts_like(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.input == other.input
    }

    /// A command or a diff without a kind must not slip past the rules for its kind.
    fn kind(&self) -> Option<&str> {
        let mut content = self.content.as_array().into_iter().flatten();
        match self.kind.as_str() {
            Some(kind) => Some(kind),
            None if self.input.get("command").is_some_and(|it| !it.is_null()) => Some("execute"),
            None if content.any(|it| it.get("type").is_some_and(|kind| kind == "diff")) => {
                Some("edit")
            }
            None => self.is_announced.then_some(DEFAULT_KIND),
        }
    }

    /// They hold all that the agent says, so that a card shows all and rules can match any of it.
    fn arguments(&self) -> Map<String, Value> {
        let mut arguments = match &self.input {
            Value::Object(input) => input.clone(),
            Value::Null => Map::new(),
            other => Map::from_iter([("input".to_owned(), other.clone())]),
        };
        let descriptions =
            [("title", &self.title), ("content", &self.content), ("locations", &self.locations)];
        for (key, value) in descriptions.into_iter().filter(|(_, value)| !value.is_null()) {
            let mut free = key.to_owned();
            while arguments.contains_key(&free) {
                free.insert_str(0, "call_");
            }
            arguments.insert(free, value.clone());
        }
        arguments
    }
}

fn overwrite(known: &mut Value, news: &Value) {
    if !is_blank(news) {
        known.clone_from(news);
    }
}

/// Some agents send every field each time, and leave empty those that they have no news of.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The last of `updates` is the request. Each is about the call `a`, unless it names another.
    #[track_caller]
    fn check(updates: Value, expected: Value) {
        let mut announced = Announced::new();
        let mut details = Details::default();
        for mut update in updates.as_array().unwrap().clone() {
            update.as_object_mut().unwrap().entry("toolCallId").or_insert("a".into());
            details = announced.merge(&serde_json::from_str(&update.to_string()).unwrap());
        }
        assert_eq!(json!(details.for_the_gate()), expected);
    }

    fn listing() -> Value {
        json!({"sessionUpdate": "tool_call", "kind": "execute", "title": "Run", "rawInput": {"command": "ls"}})
    }

    #[test]
    fn later_fields_replace_earlier_ones() {
        check(
            json!([listing(), {"rawInput": {"command": "rm x"}}, {"title": "Remove"}]),
            json!(["agent_execute", {"command": "rm x", "title": "Remove"}]),
        );
    }

    #[test]
    fn a_blank_or_vague_field_hides_nothing() {
        check(
            json!([listing(), {"kind": "other", "title": null, "rawInput": {}, "content": []}]),
            json!(["agent_execute", {"command": "ls", "title": "Run"}]),
        );
    }

    #[test]
    fn an_id_that_is_announced_again_starts_afresh() {
        check(
            json!([listing(), {"sessionUpdate": "tool_call", "title": "Ponder"}, {}]),
            json!(["agent_other", {"title": "Ponder"}]),
        );
    }

    #[test]
    fn a_command_or_a_diff_gives_a_missing_kind() {
        check(
            json!([{"rawInput": {"command": "ls"}}]),
            json!(["agent_execute", {"command": "ls"}]),
        );
        let diff = json!({"content": [{"type": "diff", "path": "/a"}]});
        check(json!([diff]), json!(["agent_edit", diff]));
    }

    #[test]
    fn what_cannot_be_known_does_not_reach_the_gate() {
        check(json!([listing(), {"toolCallId": "b"}]), Value::Null);
        check(json!([listing(), {"status": "completed"}, {}]), Value::Null);
        check(json!([{"title": "Something"}]), Value::Null);
        check(json!([{"kind": "edit"}]), Value::Null);
    }

    #[test]
    fn a_description_never_replaces_an_input() {
        check(
            json!([{"kind": "edit", "title": "c", "rawInput": {"title": "a", "call_title": "b"}}]),
            json!(["agent_edit", {"title": "a", "call_title": "b", "call_call_title": "c"}]),
        );
    }
}
