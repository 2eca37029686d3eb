//! What is the same in every request to one model, whatever its API.

use crate::config::ModelConfig;

/// The part of a model's config that goes into the body of a request.
pub struct Settings {
    /// Marks the opaque fields that are this model's.
    pub origin: String,
    pub model: String,
    pub cap: Option<u32>,
    pub temperature: Option<f64>,
    pub effort: Option<String>,
}

impl Settings {
    /// The settings of `config`.
    pub fn new(config: &ModelConfig, origin: String) -> Self {
        Self {
            origin,
            model: config.name.clone(),
            cap: config.output_cap(),
            temperature: config.temperature,
            effort: config.reasoning_effort.clone(),
        }
    }
}
