//! A tool of our own declares itself: one struct gives its schema, its normal form, and what both
//! the gate and the tool read.

use std::sync::Arc;

use async_trait::async_trait;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Output, Tool, ToolContext, ToolError};
use crate::config::Config;
use crate::context::ToolSpec;
use crate::domain::{Call, Detail, Effects};
use crate::gate::{Arguments, Permit, Target};
use crate::i18n::Phrase;

/// A tool with typed arguments.
pub trait BuiltIn: Send + Sync + Sized + 'static {
    /// The doc comment of each field is its description for the model.
    type Arguments: DeserializeOwned + Serialize + JsonSchema + Send;
    const NAME: &str;
    const EFFECTS: Effects;

    /// What the model is told that it does.
    fn description(&self) -> String;

    /// Puts `arguments` in the one form that rules and cards see, or refuses them.
    fn normalise(
        &self,
        _arguments: &mut Self::Arguments,
        _config: &Config,
    ) -> Result<(), ToolError> {
        Ok(())
    }

    /// What a call would write to, where the gate must look at that.
    fn target(&self, _arguments: &Self::Arguments) -> Option<Target> {
        None
    }

    /// Looks a call over before anyone is asked to approve it. It changes nothing, and returns what
    /// the arguments name or why the call could only fail.
    fn inspect(
        &self,
        _arguments: Self::Arguments,
        _call: &Call,
        _context: &ToolContext<'_>,
    ) -> impl Future<Output = Result<Vec<Detail>, ToolError>> + Send {
        async { Ok(Vec::new()) }
    }

    /// Makes `call`, which the gate has permitted.
    fn run(
        &self,
        arguments: Self::Arguments,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> impl Future<Output = Result<Output, ToolError>> + Send;

    /// The tool as the registry holds it. From here on it runs only with a permit.
    fn into_tool(self) -> Arc<dyn Tool> {
        let spec = ToolSpec {
            name: Self::NAME.into(),
            description: self.description(),
            schema: schema_of::<Self::Arguments>().into(),
        };
        Arc::new(Typed { spec: Arc::new(spec), tool: self })
    }
}

struct Typed<T> {
    spec: Arc<ToolSpec>,
    tool: T,
}

#[async_trait]
impl<T: BuiltIn> Tool for Typed<T> {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn effects(&self) -> Effects {
        T::EFFECTS
    }

    fn normalise(&self, arguments: &mut Arguments, config: &Config) -> Result<(), ToolError> {
        let mut typed = read(arguments)?;
        self.tool.normalise(&mut typed, config)?;
        if let Ok(Value::Object(normal)) = serde_json::to_value(typed) {
            *arguments = normal;
            arguments.retain(|_, value| !value.is_null());
        }
        Ok(())
    }

    fn target(&self, arguments: &Arguments) -> Option<Target> {
        self.tool.target(&read(arguments).ok()?)
    }

    async fn inspect(
        &self,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        self.tool.inspect(read(&call.arguments)?, call, context).await
    }

    async fn run(&self, permit: Permit, context: &ToolContext<'_>) -> Result<Output, ToolError> {
        self.tool.run(read(permit.arguments())?, permit.call(), context).await
    }
}

fn read<A: DeserializeOwned>(arguments: &Arguments) -> Result<A, ToolError> {
    serde_json::from_value(Value::Object(arguments.clone())).map_err(|error| {
        ToolError::new("check", error, "give the arguments as the schema says")
            .phrased(Phrase::ErrorBadValue)
    })
}

/// Without what only Rust cares about. An argument that may be left out is not thereby nullable.
fn schema_of<A: JsonSchema>() -> Value {
    let plain = |schema: &mut Schema| {
        schema.remove("format");
        if let Some(kind) = schema.get("type").and_then(|types| types.get(0)).cloned() {
            schema.insert("type".into(), kind);
        }
    };
    let settings = SchemaSettings::draft2020_12().with(|it| it.meta_schema = None);
    let generator = settings.with_transform(RecursiveTransform(plain)).into_generator();
    let mut schema = generator.into_root_schema_for::<A>();
    schema.remove("title");
    schema.remove("description");
    schema.ensure_object().entry("required").or_insert_with(|| Value::Array(Vec::new()));
    schema.to_value()
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        /// Which one
        id: i64,
        skip: Option<u64>,
    }

    #[test]
    fn one_struct_gives_the_schema_and_the_arguments() {
        let properties = json!({
            "id": {"type": "integer", "description": "Which one"},
            "skip": {"type": "integer", "minimum": 0},
        });
        let expected = json!({"type": "object", "properties": properties, "required": ["id"], "additionalProperties": false});
        assert_eq!(schema_of::<Sample>(), expected);
        let arguments = Arguments::from_iter([("id".to_owned(), json!(3))]);
        assert_eq!(read::<Sample>(&arguments).unwrap(), Sample { id: 3, skip: None });
    }
}
