//! Takes a call to the gate, and runs it if it gets a permit.

use std::sync::Arc;

use tracing::Instrument;

use super::outcome::Outcome;
use super::review::review_call;
use crate::domain::{Origin, Turn};
use crate::gate::{Directory, Gate, Permit, Proposal, Refusal, Verdict};
use crate::services::{CurrentServices, Services};
use crate::store::{Result, Store};
use crate::tools::{Subtasks, ToolContext};

/// A call as it is put to the gate.
pub struct Submission {
    pub origin: Origin,
    pub proposal: Proposal,
    /// Set if the call is already known to be refused, and is only to be logged.
    pub refusal: Option<Refusal>,
}

/// Submits and executes tool calls, whoever made them.
pub struct CallRunner {
    pub store: Arc<Store>,
    /// The gate judges by these, and not by those that a turn began with.
    pub services: Arc<CurrentServices>,
    pub gate: Arc<Gate>,
    pub directory: Arc<Directory>,
}

impl CallRunner {
    /// Reviews a call, if a rule asks for that, and has the gate decide it.
    pub async fn submit(
        &self,
        services: &Services,
        turn: &Turn,
        submission: Submission,
    ) -> Result<Verdict> {
        let Submission { origin, proposal, refusal } = submission;
        let refusal = match refusal {
            None => review_call(&self.store, services, turn, &proposal).await?,
            refused => refused,
        };
        match refusal {
            None => self.gate.submit(&*self.services, turn, origin, proposal).await,
            Some(why) => self.gate.turn_away(&services.config, turn, origin, proposal, why),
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
        let context = ToolContext {
            config: &services.config,
            store: &self.store,
            platforms: self.directory.platforms(),
            subtasks,
        };
        let result = services.tools.run(permit, &context).instrument(call.span()).await;
        Outcome::new(services, call, result)
    }
}
