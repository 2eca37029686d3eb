//! Streamed chat completions, as OpenAI and the many servers that imitate it speak them.

mod answer;
#[cfg(test)]
mod dialects;
mod reasoning;
mod request;
#[cfg(test)]
mod tests;

use async_trait::async_trait;

pub(super) use self::answer::Answer;
use self::request::{Request, Settings};
use super::http::{Endpoint, Failure, KeyStyle, Reader};
use super::quirks::{Complaints, Dialect, Quirk, Quirks};
use super::responses::Responses;
use super::{Backend, Completion, Miss, ModelError, Progress, base_url};
use crate::config::{ModelConfig, Secrets};
use crate::context::Prompt;

const COMPLAINTS: Complaints = &[
    (Quirk::ResponsesOnly, &["v1/responses"]),
    (Quirk::ResponsesOnly, &["responses api"]),
    (Quirk::ResponsesOnly, &["not supported in the v1/chat/completions"]),
    (Quirk::NewerCapField, &["unsupported", "max_completion_tokens"]),
    (Quirk::AlwaysCap, &["more credits", "max_tokens"]),
    (Quirk::NoStreamOptions, &["stream_options"]),
    (Quirk::NoAnswerSchema, &["response_format"]),
    (Quirk::NoAnswerSchema, &["json_schema"]),
    (Quirk::NoTemperature, &["temperature", "support"]),
    (Quirk::NoTemperature, &["temperature", "deprecated"]),
    (Quirk::NoCacheMark, &["cache_control"]),
    (Quirk::AnswerAfterTools, &["role 'user' after role 'tool'"]),
    (Quirk::AnswerAfterTools, &["roles must alternate"]),
    (Quirk::ReasoningInEveryTurn, &["reasoning_content", "passed back"]),
    (Quirk::ReasoningInEveryTurn, &["reasoning_content", "missing"]),
    (Quirk::SignatureOnEveryCall, &["thought_signature", "missing"]),
];

/// A model behind `/chat/completions`.
pub struct OpenAi {
    endpoint: Endpoint,
    settings: Settings,
    dialect: Dialect,
    /// Takes over once the server demands it.
    responses: Responses,
}

impl OpenAi {
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        let endpoint = Endpoint::new(base_url(config)?.join("chat/completions"), config.timeout);
        let settings = Settings::new(config, endpoint.origin(&config.name));
        let mut known = Quirks::default();
        if settings.is_openai {
            known.add(Quirk::NewerCapField);
        }
        Ok(Self {
            settings,
            endpoint: endpoint.configured(KeyStyle::Bearer, config, secrets)?,
            dialect: Dialect::new(COMPLAINTS, known),
            responses: Responses::new(config, secrets)?,
        })
    }

    async fn ask(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Failure> {
        loop {
            let quirks = self.dialect.quirks();
            if quirks.has(Quirk::ResponsesOnly) {
                return self.responses.ask(prompt, progress).await;
            }
            let request = Request::new(&self.settings, quirks, prompt);
            match self.endpoint.ask::<Answer>(&request, progress).await {
                Ok(answer) => return answer.finish(&self.settings.origin),
                Err(failure) => self.dialect.adapt(&self.settings.origin, quirks, failure)?,
            }
        }
    }
}

#[async_trait]
impl Backend for OpenAi {
    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Miss> {
        self.ask(prompt, progress).await.map_err(|failure| self.endpoint.miss(failure, prompt))
    }
}
