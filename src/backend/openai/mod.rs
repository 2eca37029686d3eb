//! Streamed chat completions, as OpenAI and the many servers that imitate it speak them.

mod answer;
#[cfg(test)]
mod dialects;
mod quirks;
mod reasoning;
mod request;
#[cfg(test)]
mod tests;

use async_trait::async_trait;
use parking_lot::Mutex;

pub(super) use self::answer::Answer;
use self::quirks::Quirks;
use self::request::{Request, Settings};
use super::http::{Endpoint, Failure, KeyStyle, Reader};
use super::{Backend, Completion, Miss, ModelError, Progress};
use crate::config::{ModelConfig, Secrets};
use crate::context::Prompt;

pub struct OpenAi {
    endpoint: Endpoint,
    settings: Settings,
    quirks: Mutex<Quirks>,
}

impl OpenAi {
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        let base = config.url.as_ref().ok_or_else(|| {
            ModelError::Permanent(
                "the model has no `url`; set one, such as \"http://127.0.0.1:8080/v1\"".into(),
            )
        })?;
        let endpoint = Endpoint::new(base.join("chat/completions"), config.timeout);
        Ok(Self {
            settings: Settings::new(config, endpoint.origin(&config.name)),
            endpoint: endpoint.with_key(KeyStyle::Bearer, config.key_env.as_deref(), secrets)?,
            quirks: Mutex::new(Quirks::known_of(base.as_url())),
        })
    }

    /// Each further request has one more quirk, so they come to an end.
    async fn ask(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Failure> {
        loop {
            let quirks = *self.quirks.lock();
            let request = Request::new(&self.settings, quirks, prompt);
            let failure = match self.endpoint.ask::<Answer>(&request, progress).await {
                Ok(answer) => return answer.finish(&self.settings.origin),
                Err(failure) => failure,
            };
            let Some(quirk) = quirks.missing_for(&failure) else { return Err(failure) };
            tracing::info!(model = self.settings.origin, ?quirk, "adapting to the server");
            self.quirks.lock().add(quirk);
        }
    }
}

#[async_trait]
impl Backend for OpenAi {
    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Miss> {
        self.ask(prompt, progress).await.map_err(|failure| self.endpoint.miss(failure, prompt))
    }
}
