//! Models, one wire format a folder.

mod acp;
mod anthropic;
#[cfg(feature = "builtin-model")]
mod builtin;
mod calls;
mod candidate;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzzing;
mod habit;
mod http;
mod model;
mod models;
mod openai;
#[cfg(test)]
mod tests;
mod transcriber;

use std::time::Duration;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use tokio_util::sync::CancellationToken;

use crate::context::{Image, Opaque, Prompt, ToolCall};

pub use model::Model;
pub use models::Models;
pub use transcriber::Transcriber;

/// Told the whole text so far each time that it grows. After a retry it starts again from nothing.
pub type Progress<'a> = &'a mut (dyn FnMut(&str) + Send);

#[async_trait]
pub trait Backend: Send + Sync {
    /// Slow set-up that is better done before the first turn than during it.
    async fn prepare(&self) -> Result<(), ModelError> {
        Ok(())
    }

    /// One attempt. Dropping the future abandons it.
    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Result<Completion, Miss>;

    /// For a back end that keeps state: no result will come for a call that it still waits on.
    fn end_turn(&self, _conversation: i64) {}
}

/// An attempt that failed.
pub struct Miss {
    error: ModelError,
    /// Set if the prompt's images may be to blame.
    images: Option<ImageFault>,
}

impl From<ModelError> for Miss {
    fn from(error: ModelError) -> Self {
        Self { error, images: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ImageFault {
    NoneTaken,
    /// One may be broken or too large, or there may be too many.
    TheseRefused,
}

/// What a model said, which nobody may see before the reply checks.
#[derive(Debug, Default)]
pub struct Completion {
    /// The name of the model that gave it, which may be a fallback.
    pub model: String,
    pub text: String,
    /// Empty if the answer was `cut_short`, since a call may have lost its end.
    pub calls: Vec<ToolCall>,
    pub opaque: Option<Opaque>,
    /// `None` if the server did not say.
    pub usage: Option<Usage>,
    /// It ran into the output limit.
    pub cut_short: bool,
    /// Set by an agent that waits for the result of its call, and cancelled when it stops waiting.
    pub given_up: Option<CancellationToken>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    /// The whole prompt, cached or not.
    pub input: u64,
    pub cached: u64,
    pub output: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// Another attempt may succeed.
    #[error("{reason}")]
    Transient { reason: String, retry_after: Option<Duration> },
    /// The prompt does not fit the model's window.
    #[error("the prompt is too long for the model: {0}")]
    Overflow(String),
    /// The server takes issue with what the prompt says, as a content filter does.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Permanent(String),
}

impl ModelError {
    fn transient(reason: impl Into<String>) -> Self {
        Self::Transient { reason: reason.into(), retry_after: None }
    }
}

fn encoded(image: &Image) -> String {
    BASE64_STANDARD.encode(&image.bytes)
}
