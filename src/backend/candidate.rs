//! One model at one server, and what its answers have taught about it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::acp::Acp;
use super::anthropic::Anthropic;
#[cfg(feature = "builtin-model")]
use super::builtin::{self, Builtin};
use super::habit::Habit;
use super::openai::OpenAi;
use super::{Backend, Completion, ImageFault, Miss, ModelError, Progress};
use crate::config::{Api, ModelConfig, Secrets};
use crate::context::Prompt;

/// For this long after an outage it is asked last, so that not every turn waits for it to fail.
const REST: Duration = Duration::from_secs(60);

pub struct Candidate {
    pub name: String,
    pub context_tokens: u32,
    pub prompt_budget: u32,
    backend: Box<dyn Backend>,
    vision: Option<bool>,
    refuses_images: AtomicBool,
    stream: bool,
    habit: Mutex<Habit>,
    failed_at: Mutex<Option<Instant>>,
}

impl Candidate {
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        match config.api {
            Api::Openai => Ok(Self::with(config, Box::new(OpenAi::new(config, secrets)?))),
            Api::Anthropic => Ok(Self::with(config, Box::new(Anthropic::new(config, secrets)?))),
            Api::Acp => {
                let name =
                    Some(&config.name).filter(|it| !it.is_empty()).or(config.command.first());
                let facts = ModelConfig {
                    name: name.cloned().unwrap_or_default(),
                    vision: Some(false),
                    ..config.clone()
                };
                Ok(Self::with(&facts, Box::new(Acp::new(config, secrets))))
            }
            #[cfg(feature = "builtin-model")]
            Api::Builtin => {
                let facts = ModelConfig {
                    name: builtin::NAME.into(),
                    context_tokens: config.context_tokens.min(builtin::CONTEXT_TOKENS),
                    vision: Some(false),
                    ..config.clone()
                };
                Ok(Self::with(&facts, Box::new(Builtin::new(config))))
            }
            #[cfg(not(feature = "builtin-model"))]
            Api::Builtin => Err(ModelError::Permanent(
                "this build has no built-in model; build it with `cargo build --release \
                 --features builtin-model`, or give the address of a model server"
                    .into(),
            )),
        }
    }

    pub(super) fn with(config: &ModelConfig, backend: Box<dyn Backend>) -> Self {
        Self {
            name: config.name.clone(),
            context_tokens: config.context_tokens,
            prompt_budget: config.context_tokens.saturating_sub(config.answer_tokens()),
            backend,
            vision: config.vision,
            refuses_images: AtomicBool::new(false),
            stream: config.stream,
            habit: Mutex::new(Habit::guess(&config.name)),
            failed_at: Mutex::new(None),
        }
    }

    pub fn sees_images(&self) -> bool {
        self.vision.unwrap_or_else(|| !self.refuses_images.load(Relaxed))
    }

    pub fn may_stream(&self) -> bool {
        self.stream && self.habit.lock().allows_streaming()
    }

    pub fn failed_lately(&self) -> bool {
        self.failed_at.lock().is_some_and(|at| at.elapsed() < REST)
    }

    pub async fn prepare(&self) -> Result<(), ModelError> {
        self.backend.prepare().await
    }

    pub fn end_turn(&self, conversation: i64) {
        self.backend.end_turn(conversation);
    }

    pub async fn attempt(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError> {
        let mut unseen = |_: &str| ();
        let progress: Progress<'_> = if self.may_stream() { progress } else { &mut unseen };
        let outcome = self.with_images_if_taken(prompt, progress).await.map_err(|miss| miss.error);
        let is_outage = matches!(outcome, Err(ModelError::Transient { .. }));
        *self.failed_at.lock() = is_outage.then(Instant::now);
        let mut completion = outcome?;
        self.habit.lock().review(&mut completion);
        Ok(Completion { model: self.name.clone(), ..completion })
    }

    async fn with_images_if_taken(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, Miss> {
        if !self.sees_images() && prompt.has_images() {
            return self.backend.complete(&prompt.without_images(), progress).await;
        }
        let (fault, error) = match self.backend.complete(prompt, progress).await {
            Err(Miss { images: Some(fault), error }) => (fault, error),
            settled => return settled,
        };
        let takes_none = fault == ImageFault::NoneTaken;
        if takes_none && self.vision.is_some() {
            let remedy = "it takes no images, so remove `vision = true`";
            return Err(ModelError::Permanent(format!("{error}; {remedy}")).into());
        }
        tracing::warn!(model = self.name, "{error}; asking again without images");
        let completion = self.backend.complete(&prompt.without_images(), progress).await?;
        // One member's broken picture must not blind the model for everyone.
        self.refuses_images.fetch_or(takes_none, Relaxed);
        Ok(completion)
    }
}
