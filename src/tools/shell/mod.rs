//! `shell`: one bash line in the audience's workspace, inside a sandbox.

mod mounts;
mod run;
mod sandbox;

use std::sync::Arc;

pub use sandbox::Sandbox;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BuiltIn, Output, Tool, ToolContext, ToolError, Workspaces};
use crate::config::Config;
use crate::domain::{Call, Effect, Effects};
use crate::policy::SHELL_TOOL;

const COMMAND_CHARS: usize = 16_000;

/// The shell tool. `None` unless a rule could permit the tool and the sandbox works.
pub fn shell_tool(config: &Config, workspaces: Arc<Workspaces>) -> Option<Arc<dyn Tool>> {
    if !config.may_permit_somewhere(SHELL_TOOL) {
        return None;
    }
    let sandbox = Sandbox::probe(config)
        .inspect_err(|fault| tracing::warn!("the shell tool is off: {fault}"))
        .ok()?;
    Some(Shell { sandbox, workspaces, timeout: config.shell.timeout }.into_tool())
}

struct Shell {
    sandbox: Sandbox,
    workspaces: Arc<Workspaces>,
    timeout: std::time::Duration,
}

/// The rules know the line by the name of its field.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ShellLine {
    #[schemars(length(max = COMMAND_CHARS))]
    command: String,
}

impl BuiltIn for Shell {
    type Arguments = ShellLine;
    const NAME: &str = SHELL_TOOL;
    const EFFECTS: Effects = Effects::of(&[Effect::Writes]);

    fn description(&self) -> String {
        format!(
            "Run a bash command in this chat's workspace, which is the only place that keeps files. \
             There is no network, and it is stopped after {:?}.",
            self.timeout
        )
    }

    fn normalise(&self, arguments: &mut ShellLine, _: &Config) -> Result<(), ToolError> {
        if arguments.command.trim().is_empty() || arguments.command.contains('\0') {
            return Err(ToolError::new(
                "check",
                "the command is empty or holds a NUL",
                "give a line of bash",
            ));
        }
        Ok(())
    }

    async fn run(
        &self,
        arguments: ShellLine,
        call: &Call,
        _: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let workspace = self.workspaces.create(call.place.audience()).map_err(|error| {
            ToolError::of_machine("open", error, "the operator must check the data folder")
        })?;
        let command = self.sandbox.command(&workspace, &arguments.command);
        run::to_the_end(command, self.sandbox.limits()).await
    }
}
