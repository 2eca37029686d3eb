//! What every tool has in common.

use std::sync::Arc;

use async_trait::async_trait;

use crate::chat::{Address, Untrusted};
use crate::context::{Image, ToolSpec};
use crate::gate::{Arguments, Permit};
use crate::policy::Voice;
use crate::store::StoreError;

#[async_trait]
pub trait Tool: Send + Sync {
    fn spec(&self) -> &Arc<ToolSpec>;

    /// Rewrites arguments that fit the schema into the one form that rules and cards see.
    fn normalise(&self, _arguments: &mut Arguments) -> Result<(), ToolError> {
        Ok(())
    }

    /// Whether a call changes nothing, so that a job may make it before it is trusted.
    fn only_reads(&self) -> bool {
        false
    }

    /// The chat that a call would write to, so that the gate can tell if words leave their audience.
    fn destination(&self, _arguments: &Arguments) -> Option<Address> {
        None
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError>;
}

#[derive(Debug)]
pub struct Output {
    pub text: Untrusted,
    /// Whoever's words are in the text.
    pub voices: Vec<Voice>,
    /// Shown to a model that takes images.
    pub images: Vec<Image>,
}

impl Output {
    /// `outside` says that nobody in the chat vouches for the text.
    pub fn new(text: impl Into<String>, outside: bool) -> Self {
        Self {
            text: Untrusted::new(text),
            voices: outside.then(Voice::outside).into_iter().collect(),
            images: Vec::new(),
        }
    }

    /// The gateway's own words.
    pub fn own(text: impl Into<String>) -> Self {
        Self::new(text, false)
    }
}

/// A failure in the few words that let a model do better.
#[derive(Debug)]
pub struct ToolError {
    /// What was being done, such as `open` or `connect`.
    pub step: &'static str,
    pub cause: Untrusted,
    pub hint: &'static str,
    pub retry: Retry,
    /// The cause holds words from outside.
    pub outside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    MayHelp,
    Useless,
    /// The call may have taken effect.
    OutcomeUnknown,
}

impl ToolError {
    pub fn new(step: &'static str, cause: impl ToString, hint: &'static str) -> Self {
        let cause = Untrusted::new(cause.to_string());
        Self { step, cause, hint, retry: Retry::Useless, outside: false }
    }

    #[must_use]
    pub fn retry(self, retry: Retry) -> Self {
        Self { retry, ..self }
    }
}

impl From<StoreError> for ToolError {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "a tool cannot use the database");
        Self::new("store", "the gateway's database failed", "try later").retry(Retry::MayHelp)
    }
}
