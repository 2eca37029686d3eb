//! Models, one wire format a folder.

mod acp;
mod anthropic;
#[cfg(feature = "builtin-model")]
mod builtin;
mod calibration;
mod calls;
mod candidate;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzzing;
mod http;
mod model;
mod models;
mod offer;
mod openai;
mod quirks;
mod reasoning_detection;
mod responses;
mod settings;
#[cfg(test)]
mod tests;
mod transcriber;

use std::time::Duration;

use async_trait::async_trait;
pub use candidate::Candidate;
pub use model::{Model, Room};
pub use models::Models;
pub use offer::{LeftOut, plain_tool};
use tokio_util::sync::CancellationToken;
pub use transcriber::Transcriber;

use crate::config::{ModelConfig, WebUrl};
use crate::context::{Image, Opaque, Prompt, ToolCall};

/// Told the whole text so far, now and then while it grows. After a retry it starts again from nothing.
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
    /// What the server's complaint points to, if another request could get round it.
    hint: Option<Hint>,
}

impl From<ModelError> for Miss {
    fn from(error: ModelError) -> Self {
        Self { error, hint: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Hint {
    /// The model takes no images at all.
    NoImages,
    /// The server takes no more tools than this.
    MostTools(usize),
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
    /// What an earlier answer to the same prompt used, if one was thrown away.
    pub discarded: Option<Usage>,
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
    /// A content filter, or the model itself, refuses what the prompt says.
    #[error("{0}")]
    Refused(String),
    /// The server turns the request down for a reason that is not known. Only further requests can
    /// show whether the set-up, a tool or something in the conversation is at fault.
    #[error("{0}")]
    Rejected(String),
    /// A fault of the set-up or the account, which only the operator can mend.
    #[error("{0}")]
    Permanent(String),
}

impl ModelError {
    /// The error without the server's own words, which may repeat what a member wrote.
    pub fn in_brief(&self) -> String {
        match self {
            Self::Overflow(_) => {
                "the prompt is too long for the model; check `context_tokens`".into()
            }
            other => crate::health::without_quote(&other.to_string()),
        }
    }

    fn transient(reason: impl Into<String>) -> Self {
        Self::Transient { reason: reason.into(), retry_after: None }
    }
}

fn base_url(config: &ModelConfig) -> Result<&WebUrl, ModelError> {
    config.url.as_ref().ok_or_else(|| {
        ModelError::Permanent(
            "the model has no `url`; set one, such as \"http://127.0.0.1:8080/v1\"".into(),
        )
    })
}

/// A picture as OpenAI's formats take it.
fn data_url(image: &Image) -> String {
    format!("data:{};base64,{}", image.media_type, image.to_base64())
}
