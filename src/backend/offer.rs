//! The tools as one model is offered them. One tool that its server dislikes would fail every
//! request, so each is fitted, and what cannot be is left out with a warning.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::config::{Api, ModelConfig};
use crate::context::ToolSpec;
use crate::schema;

/// A tool that a model is not offered.
#[derive(Clone, Debug, PartialEq)]
pub struct LeftOut {
    pub tool: String,
    pub why: String,
}

/// Which names a server takes for a tool's arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyRule {
    Any,
    /// Claude's: up to 64 letters, digits, `_`, `.` and `-`.
    Plain,
}

impl KeyRule {
    /// Claude has its rule behind any API.
    pub fn of(config: &ModelConfig) -> Self {
        let is_claude =
            config.api == Api::Anthropic || config.name.to_lowercase().contains("claude");
        if is_claude { Self::Plain } else { Self::Any }
    }

    fn takes(self, key: &str) -> bool {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        self == Self::Any || ((1..=64).contains(&key.len()) && key.chars().all(is_plain))
    }
}

/// A tool as it was last seen, and as it is sent, if it is.
struct Fitting {
    original: Arc<ToolSpec>,
    sent: Option<Arc<ToolSpec>>,
}

/// What is known of the tools that one model takes.
pub struct Offer {
    model: String,
    keys: KeyRule,
    most_tools: usize,
    fittings: HashMap<String, Fitting>,
    /// Why each tool is left out, so that the warning comes once.
    left_out: BTreeMap<String, String>,
}

impl Offer {
    /// An offer to `model` that has left nothing out yet.
    pub fn new(model: &str, keys: KeyRule) -> Self {
        Self {
            model: model.to_owned(),
            keys,
            most_tools: usize::MAX,
            fittings: HashMap::new(),
            left_out: BTreeMap::new(),
        }
    }

    /// The tools to send in place of `tools`, or `None` if those will do.
    pub fn fit(&mut self, tools: &[Arc<ToolSpec>]) -> Option<Vec<Arc<ToolSpec>>> {
        let mut sent: Vec<_> = tools.iter().filter_map(|tool| self.fit_one(tool)).collect();
        let most = self.most_tools;
        for tool in sent.drain(most.min(sent.len())..) {
            let why = format!("the server takes only {most} tools; name fewer in the rules");
            self.leave_out(&tool.name, why);
        }
        let is_same =
            sent.len() == tools.len() && sent.iter().zip(tools).all(|(a, b)| Arc::ptr_eq(a, b));
        (!is_same).then_some(sent)
    }

    /// The server takes no more tools than `most`. The last are left out, which are MCP servers'.
    pub fn limit_to(&mut self, most: usize) {
        self.most_tools = self.most_tools.min(most);
    }

    /// The server refuses `tool`, which is left out until its description changes.
    pub fn refuse(&mut self, tool: &str, why: &str) {
        if let Some(fitting) = self.fittings.get_mut(tool) {
            fitting.sent = None;
        }
        self.leave_out(tool, why.to_owned());
    }

    /// The tools that the model is not offered, each with the reason.
    pub fn left_out(&self) -> Vec<LeftOut> {
        let each =
            |(tool, why): (&String, &String)| LeftOut { tool: tool.clone(), why: why.clone() };
        self.left_out.iter().map(each).collect()
    }

    fn fit_one(&mut self, tool: &Arc<ToolSpec>) -> Option<Arc<ToolSpec>> {
        let is_unchanged = |it: &&Fitting| Arc::ptr_eq(&it.original, tool) || it.original == *tool;
        if let Some(known) = self.fittings.get(&tool.name).filter(is_unchanged) {
            return known.sent.clone();
        }
        self.left_out.remove(&tool.name);
        let sent = match self.fitted_schema(tool) {
            Ok(schema) if schema == *tool.schema => Some(tool.clone()),
            Ok(schema) => {
                Some(Arc::new(ToolSpec { schema: schema.into(), ..ToolSpec::clone(tool) }))
            }
            Err(unfit) => {
                self.leave_out(&tool.name, unfit.to_string());
                None
            }
        };
        self.fittings
            .insert(tool.name.clone(), Fitting { original: tool.clone(), sent: sent.clone() });
        sent
    }

    /// The gate still checks arguments against the whole of the original.
    fn fitted_schema(&self, tool: &ToolSpec) -> Result<Value, Unfit> {
        let mut schema = schema::portable(&tool.schema)?;
        let required =
            schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        if let Some(key) = required.into_iter().find(|key| !self.keys.takes(key)) {
            return Err(Unfit::RequiredKey(key.to_owned()));
        }
        if let Some(properties) = schema["properties"].as_object_mut() {
            for key in properties.keys().filter(|key| !self.keys.takes(key)) {
                tracing::warn!(
                    model = self.model,
                    tool = tool.name,
                    "the optional argument {key:?} is not offered, since the model takes no such name"
                );
            }
            properties.retain(|key, _| self.keys.takes(key));
        }
        Ok(schema)
    }

    fn leave_out(&mut self, tool: &str, why: String) {
        if !self.left_out.contains_key(tool) {
            tracing::warn!(model = self.model, tool, "the model is not offered this tool: {why}");
            self.left_out.insert(tool.to_owned(), why);
        }
    }
}

#[derive(Debug, thiserror::Error)]
enum Unfit {
    #[error(transparent)]
    Schema(#[from] schema::Unusable),
    #[error("it needs the argument {0:?}, and the model takes no such name")]
    RequiredKey(String),
}

/// A tool that every server takes, if it takes tools at all.
pub fn plain_tool() -> Arc<ToolSpec> {
    Arc::new(ToolSpec {
        name: "get_time".into(),
        description: "Tells the current time.".into(),
        schema: json!({"type": "object", "properties": {}}).into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(name: &str, schema: Value) -> Arc<ToolSpec> {
        Arc::new(ToolSpec { name: name.into(), description: String::new(), schema: schema.into() })
    }

    fn names(tools: &[Arc<ToolSpec>]) -> Vec<&str> {
        tools.iter().map(|tool| tool.name.as_str()).collect()
    }

    #[test]
    fn claude_is_offered_no_argument_with_an_odd_name() {
        let properties = json!({"$top": {"type": "integer"}, "query": {"type": "string"}});
        let tools = [
            tool("optional", json!({"type": "object", "properties": properties})),
            tool(
                "needed",
                json!({"type": "object", "properties": properties, "required": ["$top"]}),
            ),
        ];
        assert_eq!(Offer::new("m", KeyRule::Any).fit(&tools), None);
        let mut offer = Offer::new("m", KeyRule::Plain);
        let sent = offer.fit(&tools).unwrap();
        assert_eq!(names(&sent), ["optional"]);
        assert_eq!(sent[0].schema["properties"], json!({"query": {"type": "string"}}));
        assert_eq!(offer.left_out()[0].tool, "needed");
    }

    #[test]
    fn a_refused_tool_is_offered_again_once_it_has_changed() {
        let mut offer = Offer::new("m", KeyRule::Any);
        let old = [tool("a", json!({}))];
        offer.fit(&old);
        offer.refuse("a", "no");
        assert_eq!(offer.fit(&old), Some(Vec::new()));
        assert_eq!(names(&offer.fit(&[tool("a", json!({"title": "A"}))]).unwrap()), ["a"]);
        assert_eq!(offer.left_out(), []);
    }
}
