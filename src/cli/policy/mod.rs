//! `doorkeep policy explain` and `coverage`, and the `[[policy_tests]]` that `check` runs.

mod coverage;
mod expectations;
mod explain;

use std::sync::Arc;

use clap::Subcommand;

use super::Failure;
use crate::app::assemble;
use crate::config::{Config, Situation};
use crate::gate::{Arguments, Forecast, Proposal};
use crate::services::Services;
use crate::store::{Store, StoreError};

pub use self::expectations::run_tests;

/// The subcommands of `doorkeep policy`.
#[derive(Subcommand)]
pub enum Action {
    /// Say which rules match a call and what becomes of it, without running it
    Explain(explain::Options),
    /// Show every loaded tool against every role, and flag rules that match nothing. Starts the MCP servers
    Coverage(coverage::Options),
}

/// Does what the subcommand asks for.
pub async fn run(action: Action) -> Result<(), Failure> {
    match action {
        Action::Explain(options) => explain::run(options).await,
        Action::Coverage(options) => coverage::run(&options).await,
    }
}

/// Whether `tool` would belong to the MCP server of this name.
fn is_from(server: &str, tool: &str) -> bool {
    tool.split_once("__").is_some_and(|(prefix, _)| prefix == server)
}

/// The tools of a config, and the state that the gate would judge their calls in.
struct Bench {
    services: Services,
    store: Arc<Store>,
}

impl Bench {
    /// Starts only the MCP servers that `wanted` picks.
    fn new(config: &Config, store: Store, wanted: impl Fn(&str) -> bool) -> Result<Self, Failure> {
        let mut narrowed = config.clone();
        let store = Arc::new(store);
        narrowed.settings.mcp.retain(|name, _| wanted(name));
        let services = assemble(None, narrowed, &store)
            .map_err(|cause| Failure::mistake(cause).masked(&config.masker))?;
        Ok(Self { services, store })
    }

    /// What the policy would say of a call. A tool that is loaded checks and normalises
    /// `arguments`. Any other's stand as written.
    async fn forecast(
        &self,
        at: &Situation,
        tool: &str,
        arguments: Arguments,
    ) -> Result<Forecast, StoreError> {
        let Services { tools, config, .. } = &self.services;
        let proposed = match tools.find(tool).await {
            Some(_) => tools.propose(tool, arguments.clone()).await,
            None => Ok(Proposal::attempt(tool, arguments.clone())),
        };
        match proposed {
            Ok(proposal) => self.store.read(|db| Forecast::of(config, db, at, proposal)),
            Err(why) => Ok(Forecast::invalid(at, arguments, &why)),
        }
    }
}
