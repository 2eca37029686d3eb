//! Anthropic's Messages API, streamed.

mod answer;
mod opaque;
mod request;
#[cfg(test)]
mod tests;

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use async_trait::async_trait;

pub(super) use self::answer::Answer;
use self::opaque::BOUND_TO;
use self::request::{Attempt, Request, Thinking};
use super::http::{Endpoint, Failure, KeyStyle, Reader};
use super::quirks::{Complaints, Dialect, Quirk, Quirks};
use super::settings::Settings;
use super::{Backend, Completion, Miss, ModelError, Progress};
use crate::config::{ModelConfig, Secrets, WebUrl};
use crate::context::Prompt;

const DEFAULT_URL: &str = "https://api.anthropic.com";
const VERSION: &str = "2023-06-01";

const COMPLAINTS: Complaints = &[
    (Quirk::NoTemperature, &["temperature", "deprecated"]),
    (Quirk::NoTemperature, &["temperature", "support"]),
];

/// The cap for a model that has shown that it thinks, where the operator set none. Thinking
/// counts against it, and every model that thinks allows this much.
const THINKING_CAP: u32 = 32_000;

/// A model behind `/v1/messages`.
pub struct Anthropic {
    endpoint: Endpoint,
    settings: Settings,
    dialect: Dialect,
    /// The `max_tokens` that is sent, since this API must have one.
    cap: AtomicU32,
    may_raise_cap: bool,
}

impl Anthropic {
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        let base = config.url.clone().map_or_else(|| DEFAULT_URL.parse(), Ok);
        let base: WebUrl = base.map_err(|error| ModelError::Permanent(format!("{error}")))?;
        // Anthropic's own clients take the address without `/v1`, and most others with it.
        let versioned = base.as_url().path().trim_end_matches('/').ends_with("/v1");
        let url = base.join(if versioned { "messages" } else { "v1/messages" });
        let endpoint = Endpoint::new(url, config.timeout)
            .with_header("anthropic-version", VERSION)
            .configured(KeyStyle::Header("x-api-key"), config, secrets)?;
        Ok(Self {
            settings: Settings::new(config, endpoint.origin(&config.name)),
            endpoint,
            dialect: Dialect::new(COMPLAINTS, Quirks::default()),
            cap: config.answer_tokens().into(),
            may_raise_cap: config.max_tokens.is_none(),
        })
    }

    /// Asks once more, with more room, if thinking used up a cap that doorkeep chose.
    async fn ask(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Failure> {
        let cap = prompt.output_cap.unwrap_or(self.cap.load(Relaxed));
        let (first, has_thought) = self.ask_within(cap, prompt, progress).await?;
        let may_raise = self.may_raise_cap && prompt.output_cap.is_none() && cap < THINKING_CAP;
        if !(may_raise && has_thought && first.cut_short) {
            return Ok(first);
        }
        tracing::info!(
            model = self.settings.origin,
            "thinking used up the default `max_tokens` of {cap}; asking again with {THINKING_CAP}"
        );
        let Ok((mut second, _)) = self.ask_within(THINKING_CAP, prompt, progress).await else {
            return Ok(first);
        };
        self.cap.store(THINKING_CAP, Relaxed);
        second.discarded = first.usage;
        Ok(second)
    }

    /// The answer, and whether the model thought before it.
    async fn ask_within(
        &self,
        cap: u32,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<(Completion, bool), Failure> {
        let mut thinking = Thinking::WhereValid;
        loop {
            let quirks = self.dialect.quirks();
            let request = Request::new(&self.settings, prompt, Attempt { cap, quirks, thinking });
            match self.endpoint.ask::<Answer>(&request, progress).await {
                Ok(answer) => {
                    let has_thought = answer.has_thinking();
                    let mut completion = answer.finish(&self.settings.origin)?;
                    if let Some(opaque) = &mut completion.opaque {
                        opaque.fields.insert(BOUND_TO.into(), request.digest.into());
                    }
                    return Ok((completion, has_thought));
                }
                // A signature can fail for reasons that no digest shows, such as another account's key.
                Err(failure)
                    if thinking == Thinking::WhereValid
                        && failure.complains_of(&["thinking", "block"]) =>
                {
                    thinking = Thinking::LeftOut;
                }
                Err(failure) => self.dialect.adapt(&self.settings.origin, quirks, failure)?,
            }
        }
    }
}

#[async_trait]
impl Backend for Anthropic {
    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Miss> {
        self.ask(prompt, progress).await.map_err(|failure| self.endpoint.miss(failure, prompt))
    }
}
