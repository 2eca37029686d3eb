//! What the policy subcommands work on: a config with its tools, and no platform.

use std::sync::Arc;

use crate::app::assemble;
use crate::cli::Failure;
use crate::config::Config;
use crate::services::Services;
use crate::store::Store;

/// Whether `tool` would belong to the MCP server of this name.
pub(super) fn is_from(server: &str, tool: &str) -> bool {
    tool.split_once("__").is_some_and(|(prefix, _)| prefix == server)
}

/// The tools of a config, and the state that the gate would judge their calls in.
pub struct Bench {
    pub services: Services,
    pub store: Arc<Store>,
}

impl Bench {
    /// Starts only the MCP servers that `wanted` picks.
    pub fn new(
        config: &Config,
        store: Store,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Self, Failure> {
        let mut narrowed = config.clone();
        let store = Arc::new(store);
        narrowed.settings.mcp.retain(|name, _| wanted(name));
        let services = assemble(None, narrowed, &store)
            .map_err(|cause| Failure::mistake(cause).masked(&config.masker))?;
        Ok(Self { services, store })
    }
}
