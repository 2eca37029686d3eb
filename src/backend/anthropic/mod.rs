//! Anthropic's Messages API, streamed.

mod answer;
mod request;
#[cfg(test)]
mod tests;

use async_trait::async_trait;

pub(super) use self::answer::Answer;
use self::request::{Request, Settings, Thinking};
use super::http::{Endpoint, Failure, KeyStyle, Reader};
use super::{Backend, Completion, Miss, ModelError, Progress};
use crate::config::{ModelConfig, Secrets, WebUrl};
use crate::context::Prompt;

const DEFAULT_URL: &str = "https://api.anthropic.com";
const VERSION: &str = "2023-06-01";

/// The opaque fields: the thinking blocks, and a digest of all that came before them.
const THINKING: &str = "thinking";
const BOUND_TO: &str = "bound_to";

pub struct Anthropic {
    endpoint: Endpoint,
    settings: Settings,
}

impl Anthropic {
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        let base = config.url.clone().map_or_else(|| DEFAULT_URL.parse(), Ok);
        let base: WebUrl = base.map_err(ModelError::Permanent)?;
        // Anthropic's own clients take the address without `/v1`, and most others with it.
        let versioned = base.as_url().path().trim_end_matches('/').ends_with("/v1");
        let url = base.join(if versioned { "messages" } else { "v1/messages" });
        let endpoint = Endpoint::new(url, config.timeout)
            .with_header("anthropic-version", VERSION)
            .with_key(KeyStyle::Header("x-api-key"), config.key_env.as_deref(), secrets)?;
        Ok(Self { settings: Settings::new(config, endpoint.origin(&config.name)), endpoint })
    }

    async fn ask(
        &self,
        prompt: &Prompt,
        thinking: Thinking,
        progress: Progress<'_>,
    ) -> Result<Completion, Failure> {
        let request = Request::new(&self.settings, prompt, thinking);
        let answer: Answer = self.endpoint.ask(&request, progress).await?;
        let mut completion = answer.finish(&self.settings.origin)?;
        if let Some(opaque) = &mut completion.opaque {
            opaque.fields.insert(BOUND_TO.into(), request.digest.into());
        }
        Ok(completion)
    }
}

#[async_trait]
impl Backend for Anthropic {
    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Miss> {
        let outcome = match self.ask(prompt, Thinking::WhereValid, progress).await {
            // A signature can fail for reasons that no digest shows, such as another account's key.
            Err(failure) if failure.complains_of(&["thinking", "block"]) => {
                self.ask(prompt, Thinking::LeftOut, progress).await
            }
            settled => settled,
        };
        outcome.map_err(|failure| self.endpoint.miss(failure, prompt))
    }
}
