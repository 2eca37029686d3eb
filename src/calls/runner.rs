//! Takes a call to the gate, and runs it if it gets a permit.

use std::sync::Arc;

use async_trait::async_trait;
use tracing::Instrument;

use super::outcome::Outcome;
use super::review::review_call;
use crate::chat::Untrusted;
use crate::domain::{Call, Detail, Turn};
use crate::gate::{Directory, Gate, Inspector, Permit, Refusal, Submission, Verdict};
use crate::services::{CurrentServices, Services};
use crate::store::{Result, Store};
use crate::tools::{Output, Subtasks, ToolContext, ToolError};

/// Submits and executes tool calls, whoever made them.
pub struct CallRunner {
    pub store: Arc<Store>,
    /// The gate judges by these, and not by those that a turn began with.
    pub services: Arc<CurrentServices>,
    pub gate: Arc<Gate>,
    pub directory: Arc<Directory>,
}

impl CallRunner {
    /// Reviews a call, if a rule asks for that, and has the gate decide it. One that comes with a
    /// `refusal` is only logged.
    pub async fn submit(
        &self,
        services: &Services,
        turn: &Turn,
        submission: Submission,
        refusal: Option<Refusal>,
    ) -> Result<Verdict> {
        let refusal = match refusal {
            None => review_call(&self.store, services, turn, &submission.proposal).await?,
            refused => refused,
        };
        match refusal {
            None => {
                self.gate
                    .submit(
                        &*self.services,
                        turn,
                        submission,
                        &Inspection { runner: self, services },
                    )
                    .await
            }
            Some(why) => self.gate.turn_away(
                &services.config,
                turn,
                submission.origin,
                submission.proposal,
                why,
            ),
        }
    }

    /// Runs a permitted call. `subtasks` does the work if it is one that delegates.
    pub async fn execute(
        &self,
        services: &Services,
        permit: Permit,
        subtasks: &dyn Subtasks,
    ) -> Outcome {
        let call = permit.call().clone();
        let context = self.context(services, &call, subtasks);
        let result = services.tools.run(permit, &context).instrument(call.span()).await;
        Outcome::new(services, call, result)
    }

    fn context<'a>(
        &'a self,
        services: &'a Services,
        call: &Call,
        subtasks: &'a dyn Subtasks,
    ) -> ToolContext<'a> {
        ToolContext {
            config: &services.config,
            store: &self.store,
            platforms: self.directory.platforms(),
            subtasks,
            directory: &self.directory,
            result_tokens: services.window(call.address()).result(),
        }
    }
}

/// Has a call's own tool look it over.
struct Inspection<'a> {
    runner: &'a CallRunner,
    services: &'a Services,
}

#[async_trait]
impl Inspector for Inspection<'_> {
    async fn inspect(&self, call: &Call) -> Result<Vec<Detail>, Refusal> {
        let tool = self.services.tools.find(&call.tool).await.ok_or(Refusal::ToolChanged)?;
        Ok(tool.inspect(call, &self.runner.context(self.services, call, self)).await?)
    }
}

#[async_trait]
impl Subtasks for Inspection<'_> {
    async fn run(&self, _: &Call, _: Untrusted) -> Result<Output, ToolError> {
        Err(ToolError::new(
            "check",
            "no model works for a call that has no permit",
            "tell the operator",
        ))
    }
}
