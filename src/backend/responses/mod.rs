//! OpenAI's Responses API, streamed, with nothing stored at the server.

mod answer;
mod opaque;
mod request;
#[cfg(test)]
mod tests;

use async_trait::async_trait;

pub(super) use self::answer::Answer;
use self::request::{Reasoning, Request};
use super::http::{Endpoint, Failure, KeyStyle, Reader};
use super::quirks::{Complaints, Dialect, Quirk, Quirks};
use super::settings::Settings;
use super::{Backend, Completion, Miss, ModelError, Progress, base_url};
use crate::config::{ModelConfig, Secrets};
use crate::context::Prompt;

const COMPLAINTS: Complaints = &[
    (Quirk::NoEncryptedReasoning, &["encrypted content is not supported"]),
    (Quirk::NoEncryptedReasoning, &["include", "support"]),
    (Quirk::NoAnswerSchema, &["text.format"]),
    (Quirk::NoAnswerSchema, &["json_schema"]),
    (Quirk::NoTemperature, &["temperature", "support"]),
];

/// A model behind `/responses`.
pub struct Responses {
    endpoint: Endpoint,
    settings: Settings,
    dialect: Dialect,
}

impl Responses {
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        let endpoint = Endpoint::new(base_url(config)?.join("responses"), config.timeout);
        // Chat completions of the same model must not be sent these opaque fields.
        let origin = format!("{} by responses", endpoint.origin(&config.name));
        Ok(Self {
            settings: Settings::new(config, origin),
            endpoint: endpoint.configured(KeyStyle::Bearer, config, secrets)?,
            dialect: Dialect::new(COMPLAINTS, Quirks::default()),
        })
    }

    pub(super) async fn ask(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, Failure> {
        let mut reasoning = Reasoning::SentBack;
        loop {
            let quirks = self.dialect.quirks();
            let request = Request::new(&self.settings, quirks, reasoning, prompt);
            match self.endpoint.ask::<Answer>(&request, progress).await {
                Ok(answer) => return answer.finish(&self.settings.origin),
                Err(failure) if reasoning == Reasoning::SentBack && refuses_reasoning(&failure) => {
                    reasoning = Reasoning::LeftOut;
                }
                Err(failure) => self.dialect.adapt(&self.settings.origin, quirks, failure)?,
            }
        }
    }
}

/// Reasoning is sealed for one account, so a new key can make the stored items useless.
fn refuses_reasoning(failure: &Failure) -> bool {
    failure.complains_of(&["invalid_encrypted_content"])
        || failure.complains_of(&["item", "rs_"])
        || failure.complains_of(&["item", "'reasoning'"])
}

#[async_trait]
impl Backend for Responses {
    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Miss> {
        self.ask(prompt, progress).await.map_err(|failure| self.endpoint.miss(failure, prompt))
    }
}
