//! `shell`: one bash line in the audience's workspace, inside a sandbox.

mod mounts;
mod run;
mod sandbox;

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::json;

pub use sandbox::Sandbox;

use super::{Output, Tool, ToolError, Workspaces};
use crate::config::Config;
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit};
use crate::json::Fields;
use crate::policy::{Action, SHELL_ARGUMENT, SHELL_TOOL};

const COMMAND_CHARS: usize = 16_000;

/// `None` unless a rule could permit the tool and the sandbox works.
pub fn shell_tool(config: &Config, workspaces: Arc<Workspaces>) -> Option<Arc<dyn Tool>> {
    let mut rules = config.rules.rules().iter();
    rules.find(|rule| rule.action != Action::Deny && rule.names_tool(SHELL_TOOL))?;
    let sandbox = Sandbox::probe(config)
        .inspect_err(|fault| tracing::warn!("the shell tool is off: {fault}"))
        .ok()?;
    let description = format!(
        "Run a bash command in this chat's workspace, which is the only place that keeps files. \
         There is no network, and it is stopped after {:?}.",
        config.shell.timeout
    );
    let schema = json!({
        "type": "object",
        "properties": {SHELL_ARGUMENT: {"type": "string", "maxLength": COMMAND_CHARS}},
        "required": [SHELL_ARGUMENT],
        "additionalProperties": false,
    });
    let spec = Arc::new(ToolSpec { name: SHELL_TOOL.into(), description, schema });
    Some(Arc::new(Shell { spec, sandbox, workspaces }))
}

struct Shell {
    spec: Arc<ToolSpec>,
    sandbox: Sandbox,
    workspaces: Arc<Workspaces>,
}

#[async_trait]
impl Tool for Shell {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn normalise(&self, arguments: &mut Arguments) -> Result<(), ToolError> {
        line_in(arguments).map(drop)
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        let workspace = self.workspaces.create(permit.place().audience()).map_err(|error| {
            ToolError::new("open", error, "the operator must check the data folder")
        })?;
        let command = self.sandbox.command(&workspace, line_in(permit.arguments())?);
        run::to_the_end(command, self.sandbox.limits()).await
    }
}

fn line_in(arguments: &Arguments) -> Result<&str, ToolError> {
    let line = arguments.text(SHELL_ARGUMENT);
    line.filter(|line| !line.trim().is_empty() && !line.contains('\0')).ok_or_else(|| {
        ToolError::new("check", "the command is empty or holds a NUL", "give a line of bash")
    })
}
