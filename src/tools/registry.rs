//! Every tool that is loaded, and the way from a name and arguments to a call.

use std::sync::Arc;

use serde_json::Value;

use super::{McpServer, Output, Tool, ToolError, is_permission};
use crate::chat::Address;
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit, Proposal, Refusal, schema_errors};
use crate::policy::{Action, Policy};
use crate::schema;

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
        specs
            .filter(|spec| policy.could_permit(chat, &spec.name) && !is_permission(&spec.name))
            .cloned()
            .collect()
    }

    /// Those that some rule could permit in some chat.
    pub async fn named_by(&self, policy: &Policy) -> Vec<Arc<ToolSpec>> {
        let permits = |name: &str| {
            policy.rules().iter().any(|rule| rule.action != Action::Deny && rule.names_tool(name))
        };
        let tools = self.all().await;
        let specs = tools.iter().map(|tool| tool.spec());
        specs.filter(|spec| permits(&spec.name) && !is_permission(&spec.name)).cloned().collect()
    }

    pub fn servers(&self) -> &[Arc<McpServer>] {
        &self.servers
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
        fit(&tool.spec().schema, &mut arguments).map_err(Refusal::Invalid)?;
        tool.normalise(&mut arguments)
            .map_err(|error| Refusal::Invalid(format!("{}. {}", error.cause.raw(), error.hint)))?;
        let server = self.servers.iter().find(|server| server.owns(name));
        Ok(Proposal {
            tool: name.to_owned(),
            source: server.map(|server| (server.name().to_owned(), tool.spec().clone())),
            destination: tool.destination(&arguments),
            arguments,
        })
    }

    pub async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        match self.find(permit.tool()).await {
            Some(tool) => tool.run(permit).await,
            None => Err(ToolError::new("find", "the tool is gone", "Try another way.")),
        }
    }
}

/// Converts numbers that came as strings, so that rules and cards see what the tool will get.
fn fit(schema: &Value, arguments: &mut Arguments) -> Result<(), String> {
    let validator = schema::validator(schema)
        .map_err(|_| "the tool's own schema is not valid, so no arguments can be checked.")?;
    if validator.is_valid(&arguments.clone().into()) {
        return Ok(());
    }
    schema::coerce(schema, arguments);
    match schema_errors(&validator, &arguments.clone().into()) {
        None => Ok(()),
        Some(errors) => Err(format!("the arguments do not fit the tool's schema: {errors}.")),
    }
}
