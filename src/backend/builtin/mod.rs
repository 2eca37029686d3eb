//! A small model that runs in this process, so that doorkeep can be tried with no account.

mod chatml;
mod download;
mod engine;
mod examples;

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::{Mutex, OnceCell, watch};
use tokio::task::spawn_blocking;

use self::engine::{Engine, Limits, failed};
use super::{Backend, Completion, Miss, ModelError, Progress};
use crate::config::ModelConfig;
use crate::context::Prompt;

pub const NAME: &str = "HuggingFaceTB/SmolLM2-360M-Instruct";
pub const CONTEXT_TOKENS: u32 = 8192;
/// A model this small tends to ramble, at a few tokens a second.
const ANSWER_TOKENS: u32 = 256;
const TEMPERATURE: f64 = 0.2;

/// The back end for the built-in model.
pub struct Builtin {
    limits: Limits,
    /// One generation at a time, since each uses every core.
    engine: OnceCell<Arc<Mutex<Engine>>>,
}

impl Builtin {
    /// The back end with the limits of `config`. The model is loaded later.
    pub fn new(config: &ModelConfig) -> Self {
        let window = config.context_tokens.min(CONTEXT_TOKENS);
        let limits = Limits {
            window: window as usize,
            answer: config.max_tokens.unwrap_or(ANSWER_TOKENS).min(window / 2) as usize,
            temperature: config.temperature.unwrap_or(TEMPERATURE),
        };
        Self { limits, engine: OnceCell::new() }
    }

    async fn engine(&self) -> Result<&Arc<Mutex<Engine>>, ModelError> {
        let load = || async {
            let folder = download::ensure(NAME, &engine::FILES).await?;
            let remedy = format!("delete {} to download it again", folder.display());
            let loaded = spawn_blocking(move || Engine::load(&folder)).await.map_err(failed)?;
            let engine = loaded.map_err(|error| {
                ModelError::Permanent(format!("cannot load the built-in model ({error}); {remedy}"))
            })?;
            Ok(Arc::new(Mutex::new(engine)))
        };
        self.engine.get_or_try_init(load).await
    }
}

#[async_trait]
impl Backend for Builtin {
    async fn prepare(&self) -> Result<(), ModelError> {
        self.engine().await.map(drop)
    }

    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Miss> {
        let mut engine = self.engine().await?.clone().lock_owned().await;
        let turns = chatml::turns(prompt);
        let limits = self.limits;
        // Dropping this future drops the receiver, which stops the thread.
        let (sender, mut so_far) = watch::channel(String::new());
        let work = spawn_blocking(move || engine.generate(&turns, limits, &sender));
        while so_far.changed().await.is_ok() {
            let raw = so_far.borrow_and_update().clone();
            progress(chatml::visible(&raw));
        }
        let generated = work.await.map_err(failed)??;
        let (text, mut calls) = chatml::parse(&generated.text);
        if generated.cut_short {
            calls.clear();
        }
        let usage = Some(generated.usage);
        let cut_short = generated.cut_short;
        Ok(Completion { text, calls, usage, cut_short, ..Completion::default() })
    }
}
