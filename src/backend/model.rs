//! A configured model, and the retries that every back end shares.

use std::time::Duration;

#[cfg(feature = "builtin-model")]
use super::builtin::{self, Builtin};
use super::openai::OpenAi;
use super::{Backend, Completion, ModelError, Progress};
use crate::config::{Api, ModelConfig, Secrets};
use crate::context::Prompt;

const PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(9)];
/// A session waits for its turn, so a server may not hold it for longer than this at a time.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// Room kept for an answer whose length the config does not limit.
const ANSWER_TOKENS: u32 = 8192;

pub struct Model {
    name: String,
    context_tokens: u32,
    max_tokens: Option<u32>,
    backend: Box<dyn Backend>,
}

impl Model {
    /// Does no I/O.
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        match config.api {
            Api::Openai => Ok(Self {
                name: config.name.clone(),
                context_tokens: config.context_tokens,
                max_tokens: config.max_tokens,
                backend: Box::new(OpenAi::new(config, secrets)?),
            }),
            #[cfg(feature = "builtin-model")]
            Api::Builtin => Ok(Self {
                name: builtin::NAME.into(),
                context_tokens: config.context_tokens.min(builtin::CONTEXT_TOKENS),
                max_tokens: config.max_tokens,
                backend: Box::new(Builtin::new(config)),
            }),
            #[cfg(not(feature = "builtin-model"))]
            Api::Builtin => Err(ModelError::Permanent(
                "this build has no built-in model; build it with `cargo build --release \
                 --features builtin-model`, or give the address of a model server"
                    .into(),
            )),
        }
    }

    #[cfg(test)]
    pub fn scripted(backend: impl Backend + 'static) -> Self {
        let backend = Box::new(backend);
        Self { name: "scripted".into(), context_tokens: 32_768, max_tokens: None, backend }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn context_tokens(&self) -> u32 {
        self.context_tokens
    }

    /// The most that a prompt may take, so that the answer has room.
    pub fn prompt_budget(&self) -> usize {
        let answer = self.max_tokens.unwrap_or(ANSWER_TOKENS.min(self.context_tokens / 8));
        self.context_tokens.saturating_sub(answer) as usize
    }

    /// Downloads and loads whatever the first turn would otherwise wait for.
    pub async fn prepare(&self) -> Result<(), ModelError> {
        self.backend.prepare().await
    }

    /// Tries again after a transient failure, three times at most.
    pub async fn complete(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError> {
        for usual in PAUSES {
            match self.backend.complete(prompt, progress).await {
                Err(ModelError::Transient { reason, retry_after }) => {
                    let pause = retry_after.map_or(usual, |asked| asked.min(LONGEST_PAUSE));
                    tracing::warn!(model = self.name, "{reason}; trying again in {pause:?}");
                    tokio::time::sleep(pause).await;
                }
                settled => return settled,
            }
        }
        self.backend.complete(prompt, progress).await
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    struct Failing(Arc<AtomicUsize>, fn() -> ModelError);

    #[async_trait::async_trait]
    impl Backend for Failing {
        async fn complete(&self, _: &Prompt, _: Progress<'_>) -> Result<Completion, ModelError> {
            self.0.fetch_add(1, Ordering::Relaxed);
            Err(self.1())
        }
    }

    async fn attempts(error: fn() -> ModelError) -> usize {
        let count = Arc::<AtomicUsize>::default();
        let backend = Box::new(Failing(count.clone(), error));
        let model = Model { name: "m".into(), context_tokens: 1, max_tokens: None, backend };
        model.complete(&Prompt::default(), &mut |_| ()).await.unwrap_err();
        count.load(Ordering::Relaxed)
    }

    #[tokio::test]
    async fn only_transient_failures_are_retried() {
        let busy =
            || ModelError::Transient { reason: "".into(), retry_after: Some(Duration::ZERO) };
        assert_eq!(attempts(busy).await, 4);
        assert_eq!(attempts(|| ModelError::Overflow("".into())).await, 1);
        assert_eq!(attempts(|| ModelError::Permanent("".into())).await, 1);
    }
}
