//! Everything that is made from the config, and the way that it is replaced while the gateway runs.

use std::sync::Arc;

use parking_lot::RwLock;

use super::throttle::Throttle;
use crate::backend::{Model, ModelError, Models, Transcriber};
use crate::chat::Address;
use crate::config::Config;
use crate::context::compaction::Window;
use crate::gate::CurrentConfig;
use crate::store::{Store, StoreError};
use crate::tools::Registry;

/// Why the gateway cannot start, or cannot take a new config.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// One config and what is made from it. A turn keeps the services that it began with.
pub struct Services {
    pub config: Arc<Config>,
    pub models: Models,
    pub transcriber: Option<Transcriber>,
    pub tools: Registry,
    pub throttle: Arc<Throttle>,
}

impl Services {
    /// The model that `[model]` describes.
    pub fn model(&self) -> &Model {
        self.models.get(None)
    }

    /// The model that answers in `at`.
    pub fn model_for(&self, at: Address) -> &Model {
        self.models.get(self.config.at(at).model())
    }

    /// The sizes that follow from the window of the model in `at`.
    pub fn window(&self, at: Address) -> Window {
        Window(self.model_for(at).context_tokens() as usize)
    }
}

/// Makes services from a config, taking over what it can from those that ran before.
pub type Assemble = fn(Option<&Services>, Config, &Store) -> Result<Services, StartError>;

/// The services in force now.
pub struct CurrentServices {
    services: RwLock<Arc<Services>>,
    assemble: Assemble,
}

impl CurrentConfig for CurrentServices {
    fn config(&self) -> Arc<Config> {
        self.services.read().config.clone()
    }
}

impl CurrentServices {
    /// Begins with `first`, and makes later ones with `assemble`.
    pub fn new(first: Services, assemble: Assemble) -> Self {
        Self { services: RwLock::new(Arc::new(first)), assemble }
    }

    /// The services for work that begins now.
    pub fn get(&self) -> Arc<Services> {
        self.services.read().clone()
    }

    /// Puts `services` in force, for tests that bring their own model and tools.
    #[cfg(test)]
    pub fn replace_for_test(&self, services: Services) {
        *self.services.write() = Arc::new(services);
    }

    /// Puts `config` in force, as amended by what `store` holds. On an error the old one stays.
    pub fn replace(&self, config: Config, store: &Store) -> Result<Arc<Services>, StartError> {
        let services = Arc::new((self.assemble)(Some(&self.get()), config, store)?);
        *self.services.write() = services.clone();
        Ok(services)
    }
}
