//! Every tool that is loaded, and the way from a name and arguments to a call.

use std::sync::Arc;

use serde_json::Value;

use super::{McpServer, Output, Tool, ToolError};
use crate::chat::Address;
use crate::chat::text::shorten;
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit, Proposal, Refusal};
use crate::policy::Policy;

const SCHEMA_ERRORS: usize = 3;
const SCHEMA_ERROR_CHARS: usize = 200;

pub struct Registry {
    built_in: Vec<Arc<dyn Tool>>,
    servers: Vec<Arc<McpServer>>,
}

impl Registry {
    pub fn new(built_in: Vec<Arc<dyn Tool>>, servers: Vec<Arc<McpServer>>) -> Self {
        Self { built_in, servers }
    }

    /// In an order that does not change, for the sake of the prefix cache.
    pub async fn all(&self) -> Vec<Arc<dyn Tool>> {
        let mut tools = self.built_in.clone();
        for server in &self.servers {
            server.settled().await;
            tools.extend(server.tools());
        }
        tools
    }

    /// Those that some rule could permit in `chat`, whoever speaks.
    pub async fn offered(&self, policy: &Policy, chat: Address) -> Vec<Arc<ToolSpec>> {
        let tools = self.all().await;
        let specs = tools.iter().map(|tool| tool.spec());
        specs.filter(|spec| policy.could_permit(chat, &spec.name)).cloned().collect()
    }

    /// Why servers are down, for the operator.
    pub fn faults(&self) -> impl Iterator<Item = String> {
        self.servers.iter().filter_map(|server| server.fault())
    }

    pub async fn find(&self, name: &str) -> Option<Arc<dyn Tool>> {
        self.all().await.into_iter().find(|tool| tool.spec().name == name)
    }

    /// Checks `arguments` against the tool's schema, and puts them in normal form.
    pub async fn propose(&self, name: &str, mut arguments: Arguments) -> Result<Proposal, Refusal> {
        let Some(tool) = self.find(name).await else {
            return Err(Refusal::Invalid("there is no such tool.".into()));
        };
        fit(&tool.spec().schema, &arguments).map_err(Refusal::Invalid)?;
        tool.normalise(&mut arguments)
            .map_err(|error| Refusal::Invalid(format!("{}. {}", error.cause.raw(), error.hint)))?;
        Ok(Proposal { tool: name.to_owned(), arguments })
    }

    pub async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        match self.find(permit.tool()).await {
            Some(tool) => tool.run(permit).await,
            None => Err(ToolError::new("find", "the tool is gone", "Try another way.")),
        }
    }
}

fn fit(schema: &Value, arguments: &Arguments) -> Result<(), String> {
    let validator = jsonschema::validator_for(schema)
        .map_err(|_| "the tool's own schema is not valid, so no arguments can be checked.")?;
    let arguments = Value::from(arguments.clone());
    let errors = validator.iter_errors(&arguments).take(SCHEMA_ERRORS).map(|error| {
        let text = format!("{} {}", error.instance_path(), error.masked());
        shorten(text.trim(), SCHEMA_ERROR_CHARS).into_owned()
    });
    match errors.collect::<Vec<_>>().join("; ") {
        errors if errors.is_empty() => Ok(()),
        errors => Err(format!("the arguments do not fit the tool's schema: {errors}.")),
    }
}
