//! Everything that is made from the config. A turn keeps the one that it began with.

use std::sync::Arc;

use tokio::sync::Semaphore;

use super::send_message::SendMessage;
use super::throttle::Throttle;
use crate::backend::{Model, ModelError};
use crate::config::Config;
use crate::store::{Store, StoreError};
use crate::tools::{McpServer, Registry, Workspaces, file_tools};

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Model(#[from] ModelError),
}

pub struct Setup {
    pub config: Arc<Config>,
    pub model: Model,
    pub tools: Registry,
    pub(super) throttle: Throttle,
    /// One for each turn that may run at once, handed out in order of arrival.
    pub(super) slots: Semaphore,
}

impl Setup {
    pub fn new(config: Config, store: &Arc<Store>) -> Result<Self, StartError> {
        let config = Arc::new(config);
        let model = Model::new(&config.model, &config.secrets)?;
        let workspaces = Arc::new(Workspaces::new(config.data_dir.join("workspaces")));
        let servers = (config.mcp.iter())
            .map(|(name, server)| McpServer::start(name, server, &config.secrets, &config.folder));
        let mut built_in = file_tools(workspaces);
        built_in.push(Arc::new(SendMessage::new(config.clone(), store.clone())));
        let tools = Registry::new(built_in, servers.collect());
        let slots = config.limits.concurrent_turns.get().map(|most| most.get() as usize);
        Ok(Self {
            model,
            tools,
            throttle: Throttle::new(&config.limits),
            slots: Semaphore::new(slots.unwrap_or(usize::MAX).min(Semaphore::MAX_PERMITS)),
            config,
        })
    }
}
