//! Models, one wire format a file.

use std::time::Duration;

use async_trait::async_trait;

use crate::context::{Opaque, Prompt, ToolCall};

/// Told the whole text so far each time that it grows. After a retry it starts again from nothing.
pub type Progress<'a> = &'a mut (dyn FnMut(&str) + Send);

#[async_trait]
pub trait Backend: Send + Sync {
    /// One attempt. Dropping the future abandons it.
    async fn complete(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError>;
}

/// What a model said, which nobody may see before the reply checks.
#[derive(Debug, Default)]
pub struct Completion {
    pub text: String,
    /// Empty if the answer was `cut_short`, since a call may have lost its end.
    pub calls: Vec<ToolCall>,
    pub opaque: Option<Opaque>,
    /// `None` if the server did not say.
    pub usage: Option<Usage>,
    /// It ran into the output limit.
    pub cut_short: bool,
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
    #[error("{0}")]
    Permanent(String),
}
