//! One tool of a server, as the registry sees it.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use super::call::Caller;
use crate::chat::text::shorten;
use crate::context::ToolSpec;
use crate::domain::{Effect, Effects};
use crate::gate::Permit;
use crate::tools::{Output, Tool, ToolContext, ToolError};

const DESCRIPTION_CHARS: usize = 2000;

/// A tool that a server has listed.
pub struct McpTool {
    spec: Arc<ToolSpec>,
    own_name: String,
    only_reads: bool,
    caller: Arc<Caller>,
}

impl McpTool {
    /// Takes a listed tool under `name`. Its spec must not change form, since pins record it.
    pub fn new(name: String, listed: rmcp::model::Tool, caller: Arc<Caller>) -> Self {
        // A server's own word for it counts only if the operator trusts that server.
        let config = &caller.endpoint.config;
        let claims = listed.annotations.as_ref().is_some_and(|it| it.read_only_hint == Some(true));
        let only_reads = config.read_only.contains(&name) || (config.trusted && claims);
        let description = caller.endpoint.hide_tokens(&listed.description.unwrap_or_default());
        let description = shorten(&description, DESCRIPTION_CHARS).into_owned();
        let mut schema = Arc::unwrap_or_clone(listed.input_schema);
        // Providers refuse the whole request if one schema lacks these.
        schema.entry("type").or_insert_with(|| json!("object"));
        schema.entry("properties").or_insert_with(|| json!({}));
        let spec = Arc::new(ToolSpec { name, description, schema: Value::Object(schema).into() });
        Self { spec, own_name: listed.name.into_owned(), only_reads, caller }
    }
}

#[async_trait]
impl Tool for McpTool {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn effects(&self) -> Effects {
        if self.only_reads { Effects::READS } else { Effects::of(&[Effect::Writes]) }
    }

    async fn run(&self, permit: Permit, _: &ToolContext<'_>) -> Result<Output, ToolError> {
        self.caller.call(&self.own_name, permit.arguments().clone()).await
    }
}
