//! Every tool that is loaded, and the way from a name and arguments to a call.

use std::sync::Arc;

use serde_json::Value;

use super::{McpServer, Output, Tool, ToolContext, ToolError, is_permission, pictures};
use crate::config::{Config, PlaceSettings};
use crate::context::ToolSpec;
use crate::domain::Capacity;
use crate::gate::{Arguments, Permit, Proposal, Refusal, schema_errors};
use crate::i18n::Phrase;
use crate::json::tidy_numbers;
use crate::schema;

/// The built-in tools and the MCP servers of one config.
pub struct Registry {
    config: Arc<Config>,
    built_in: Vec<Arc<dyn Tool>>,
    servers: Vec<Arc<McpServer>>,
}

impl Registry {
    /// With `built_in` offered first.
    pub fn new(
        config: Arc<Config>,
        built_in: Vec<Arc<dyn Tool>>,
        servers: Vec<Arc<McpServer>>,
    ) -> Self {
        Self { config, built_in, servers }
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

    /// Those that `capacity` allows and that some rule could permit in a place, whoever speaks.
    pub async fn offered(
        &self,
        settings: PlaceSettings<'_>,
        capacity: &Capacity,
    ) -> Vec<Arc<ToolSpec>> {
        self.specs(|tool| {
            capacity.allows(tool.effects())
                && settings.rules.could_permit(settings.address, &tool.spec().name)
        })
        .await
    }

    /// Those that some rule could permit in some chat.
    pub async fn offered_anywhere(&self) -> Vec<Arc<ToolSpec>> {
        self.specs(|tool| self.config.may_permit_somewhere(&tool.spec().name)).await
    }

    /// An outside agent's permissions are never offered: it asks for them in its own way.
    async fn specs(&self, is_wanted: impl Fn(&dyn Tool) -> bool) -> Vec<Arc<ToolSpec>> {
        let mut tools = self.all().await;
        tools.retain(|tool| is_wanted(tool.as_ref()) && !is_permission(&tool.spec().name));
        tools.iter().map(|tool| tool.spec().clone()).collect()
    }

    /// The MCP servers.
    pub fn servers(&self) -> &[Arc<McpServer>] {
        &self.servers
    }

    /// Why servers are down, for the operator.
    pub fn faults(&self) -> impl Iterator<Item = String> {
        self.servers.iter().filter_map(|server| server.fault())
    }

    /// The tool with this name.
    pub async fn find(&self, name: &str) -> Option<Arc<dyn Tool>> {
        self.all().await.into_iter().find(|tool| tool.spec().name == name)
    }

    /// Checks `arguments` against the tool's schema, and puts them in normal form.
    pub async fn propose(&self, name: &str, mut arguments: Arguments) -> Result<Proposal, Refusal> {
        let Some(tool) = self.find(name).await else {
            return Err(Refusal::invalid(Phrase::ErrorNoTool));
        };
        fit(&tool.spec().schema, &mut arguments)?;
        arguments.values_mut().for_each(tidy_numbers);
        tool.normalise(&mut arguments, &self.config)?;
        let server = self.servers.iter().find(|server| server.owns(name));
        Ok(Proposal {
            tool: name.to_owned(),
            source: server.map(|server| (server.name().to_owned(), tool.spec().clone())),
            target: tool.target(&arguments),
            effects: tool.effects(),
            arguments,
        })
    }

    /// Runs the call that `permit` holds.
    pub async fn run(
        &self,
        permit: Permit,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        match self.find(permit.tool()).await {
            Some(tool) => {
                let call = permit.call().clone();
                let output = tool.run(permit, context).await?;
                Ok(pictures::keep_for_sending(context.config, &call, output).await)
            }
            None => Err(ToolError::new("find", "the tool is gone", "Try another way.")),
        }
    }
}

/// Converts numbers that came as strings, so that rules and cards see what the tool will get.
fn fit(schema: &Value, arguments: &mut Arguments) -> Result<(), Refusal> {
    let validator = schema::validator(schema).map_err(|_| {
        Refusal::Invalid(
            "the tool's own schema is not valid, so no arguments can be checked.".into(),
        )
    })?;
    if validator.is_valid(&arguments.clone().into()) {
        return Ok(());
    }
    schema::coerce(schema, arguments);
    match schema_errors(&validator, &arguments.clone().into()) {
        None => Ok(()),
        Some(errors) => Err(Refusal::invalid(Phrase::ErrorSchema { errors: &errors })),
    }
}
