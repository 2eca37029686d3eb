//! Every model of the config, each with its fallbacks.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::candidate::Candidate;
use super::{Model, ModelError};
use crate::config::{Config, ModelConfig};

/// The default model, and the others by name.
pub struct Models {
    default: Model,
    named: BTreeMap<String, Model>,
}

impl Models {
    /// Does no I/O.
    pub fn new(config: &Config) -> Result<Self, ModelError> {
        let candidate = |table: &str, model: &ModelConfig| {
            let named = |cause| ModelError::Permanent(format!("[{table}]: {cause}"));
            let model = ModelConfig { folder: config.folder.clone(), ..ModelConfig::clone(model) };
            Candidate::new(&model, &config.secrets).map(Arc::new).map_err(named)
        };
        // Shared, so that what is learnt of a server holds in every chain that it is in.
        let mut shared = BTreeMap::new();
        for (name, model) in &config.models {
            shared.insert(name.as_str(), candidate(&format!("models.{name}"), model)?);
        }
        let chain = |first, model: &ModelConfig| {
            let names = config.fallbacks(model).into_iter();
            Model::new(first, names.filter_map(|name| shared.get(name).cloned()).collect())
        };
        let named = (config.models.iter().zip(shared.values()))
            .map(|((name, model), first)| (name.clone(), chain(first.clone(), model)));
        let default = chain(candidate("model", &config.model)?, &config.model);
        Ok(Self { default, named: named.collect() })
    }

    /// For tests: a default model that `backend` plays.
    #[cfg(test)]
    pub fn scripted(backend: impl super::Backend + 'static) -> Self {
        let config = ModelConfig { name: "scripted".into(), ..ModelConfig::default() };
        let first = Arc::new(Candidate::with(&config, Box::new(backend)));
        Self { default: Model::new(first, Vec::new()), named: BTreeMap::new() }
    }

    /// Each model once, with the name of its table. That is `None` for `[model]`.
    pub fn all(&self) -> impl Iterator<Item = (Option<&str>, &Arc<Candidate>)> {
        let named = self.named.iter().map(|(name, model)| (Some(name.as_str()), model.first()));
        std::iter::once((None, self.default.first())).chain(named)
    }

    /// `[models.NAME]`, or else `[model]`.
    pub fn get(&self, name: Option<&str>) -> &Model {
        name.and_then(|name| self.named.get(name)).unwrap_or(&self.default)
    }
}
