//! What every tool has in common.

use std::sync::Arc;

use async_trait::async_trait;

use crate::chat::{Platforms, Untrusted};
use crate::config::Config;
use crate::context::{Image, ToolSpec};
use crate::domain::{Call, Detail, Effects};
use crate::gate::{Arguments, Directory, Permit, Refusal, Target};
use crate::i18n::{Language, OwnedPhrase, Phrase};
use crate::policy::Voice;
use crate::store::{Store, StoreError};

/// Something that a model or a person can call. A tool of our own implements `BuiltIn` instead.
#[async_trait]
pub trait Tool: Send + Sync {
    /// Its name, description and schema.
    fn spec(&self) -> &Arc<ToolSpec>;

    /// What its calls may do. Until it says, it is barred to delegates and jobs.
    fn effects(&self) -> Effects {
        Effects::UNKNOWN
    }

    /// Rewrites arguments that fit the schema into the one form that rules and cards see.
    fn normalise(&self, _arguments: &mut Arguments, _config: &Config) -> Result<(), ToolError> {
        Ok(())
    }

    /// What a call would write to, where the gate must look at that.
    fn target(&self, _arguments: &Arguments) -> Option<Target> {
        None
    }

    /// Looks a call over before anyone is asked to approve it. It changes nothing, and returns what
    /// the arguments name or why the call could only fail.
    async fn inspect(
        &self,
        _call: &Call,
        _context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        Ok(Vec::new())
    }

    /// Makes the call that `permit` holds.
    async fn run(&self, permit: Permit, context: &ToolContext<'_>) -> Result<Output, ToolError>;
}

/// What a running tool can reach.
pub struct ToolContext<'a> {
    pub config: &'a Config,
    pub store: &'a Store,
    /// Each has its abilities.
    pub platforms: &'a Platforms,
    pub subtasks: &'a dyn Subtasks,
    /// Looks up people's roles.
    pub directory: &'a Directory,
    /// How much of a result the model is shown.
    pub result_tokens: usize,
}

/// Has a model do a task apart from the conversation.
#[async_trait]
pub trait Subtasks: Send + Sync {
    /// Does `task` on behalf of `call`, and returns only its result.
    async fn run(&self, call: &Call, task: Untrusted) -> Result<Output, ToolError>;
}

/// What a tool's output is, where the gateway treats some kinds apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum OutputKind {
    #[default]
    Plain,
    /// A web page, whose first lines give its address and title.
    Page,
    /// Passages or hits that a search has found, which an answer's links and quotations are checked against.
    Passages,
    /// The instructions of the skill with this name, from their start.
    Skill(String),
    /// A model's own words, which are no evidence.
    ModelsWords,
}

/// What a call returned.
#[derive(Debug)]
pub struct Output {
    pub kind: OutputKind,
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
            kind: OutputKind::Plain,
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
    /// What people are told in place of the cause.
    pub phrase: Option<OwnedPhrase>,
}

/// Whether making the same call again is of any use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    MayHelp,
    Useless,
    /// The call may have taken effect.
    OutcomeUnknown,
}

impl ToolError {
    /// A failure that another attempt would not mend.
    pub fn new(step: &'static str, cause: impl ToString, hint: &'static str) -> Self {
        let cause = Untrusted::new(cause.to_string());
        Self { step, cause, hint, retry: Retry::Useless, outside: false, phrase: None }
    }

    /// A fault of the gateway's own machine, which only the operator can mend. The log gets `error`,
    /// and neither the model nor a member does.
    pub(super) fn of_machine(
        step: &'static str,
        error: impl std::fmt::Display,
        hint: &'static str,
    ) -> Self {
        tracing::error!(step, %error, "a tool failed on this machine; {hint}");
        Self::new(step, "the gateway's own machine failed; its log has the cause", hint)
            .phrased(Phrase::ErrorOwnMachine)
    }

    /// The same failure with other advice on trying again.
    #[must_use]
    pub fn retry(self, retry: Retry) -> Self {
        Self { retry, ..self }
    }

    /// The same failure with words for people, which follow the chat's language.
    #[must_use]
    pub fn phrased(self, phrase: Phrase<'_>) -> Self {
        Self { phrase: Some(phrase.into()), ..self }
    }

    /// The failure for people to read. The step, the hint and the advice are the model's.
    pub fn explain(&self, language: Language) -> Untrusted {
        self.phrase
            .as_ref()
            .map_or_else(|| self.cause.clone(), |it| Untrusted::new(it.said_in(language)))
    }
}

impl From<ToolError> for Refusal {
    fn from(error: ToolError) -> Self {
        let reason = format!("{}. {}", error.cause.raw(), error.hint);
        match error.phrase {
            Some(phrase) => Self::Phrased { reason, phrase },
            None => Self::Invalid(reason),
        }
    }
}

impl From<StoreError> for ToolError {
    fn from(error: StoreError) -> Self {
        tracing::error!(%error, "a tool cannot use the database");
        Self::new("store", "the gateway's database failed", "try later").retry(Retry::MayHelp)
    }
}
