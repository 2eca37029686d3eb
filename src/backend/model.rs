//! A configured model, with the retries and fallbacks that every back end shares.

use std::sync::Arc;
use std::time::Duration;

use super::candidate::Candidate;
use super::{Completion, LeftOut, ModelError, Progress};
use crate::context::Prompt;

const PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(3), Duration::from_secs(9)];
/// A session waits for its turn, so a server may not hold it for longer than this at a time.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// The sizes that a prompt must keep to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    pub window: usize,
    /// The most that the prompt may take, so that the answer has room.
    pub prompt: usize,
}

/// A model and its fallbacks.
pub struct Model {
    first: Arc<Candidate>,
    fallbacks: Vec<Arc<Candidate>>,
}

impl Model {
    /// A model that asks `first`, and then each of `fallbacks`.
    pub(super) fn new(first: Arc<Candidate>, fallbacks: Vec<Arc<Candidate>>) -> Self {
        Self { first, fallbacks }
    }

    /// The name of its first choice.
    pub fn name(&self) -> &str {
        &self.first.name
    }

    /// The smallest window among it and its fallbacks, since some servers cut a prompt silently.
    pub fn context_tokens(&self) -> u32 {
        self.candidates().map(|it| it.context_tokens()).min().unwrap_or_default()
    }

    /// The most that a prompt may take, so that the answer has room whichever model gives it.
    pub fn prompt_budget(&self) -> usize {
        self.candidates().map(|it| it.prompt_budget()).min().unwrap_or_default() as usize
    }

    /// The room in `conversation`, in estimated tokens, whichever model answers. It shrinks where a
    /// server has counted more tokens than the estimate did.
    pub fn room(&self, conversation: i64) -> Room {
        let least = |size: fn(&Candidate) -> u32| {
            let sizes =
                self.candidates().map(|it| f64::from(size(it)) / it.undercount(conversation));
            sizes.fold(f64::MAX, f64::min) as usize
        };
        Room { window: least(Candidate::context_tokens), prompt: least(Candidate::prompt_budget) }
    }

    /// Whether it is an outside agent. One keeps state and acts by itself, so it may not be sent a
    /// prompt only to see what it would do.
    pub fn is_agent(&self) -> bool {
        self.candidates().any(|it| it.is_agent)
    }

    /// The tools that it has not been offered so far, and why.
    pub fn tools_left_out(&self) -> Vec<LeftOut> {
        self.first.tools_left_out()
    }

    /// Whether it and each of its fallbacks failed when they were last asked.
    pub fn is_down(&self) -> bool {
        self.candidates().all(|it| it.monitor.condition().state.is_down())
    }

    /// Its first choice.
    pub(super) fn first(&self) -> &Arc<Candidate> {
        &self.first
    }

    fn candidates(&self) -> impl Iterator<Item = &Arc<Candidate>> {
        std::iter::once(&self.first).chain(&self.fallbacks)
    }

    /// Whether the model takes images. It turns false during the call in which the server first
    /// says that it takes no images.
    pub fn sees_images(&self) -> bool {
        self.first.sees_images()
    }

    /// Whether text may be shown as it comes. A fallback that may not reports no progress.
    pub fn may_stream(&self) -> bool {
        self.first.may_stream()
    }

    /// Downloads and loads whatever the first turn would otherwise wait for.
    pub async fn prepare(&self) -> Result<(), ModelError> {
        self.first.prepare().await
    }

    /// Tells every candidate that the turn of `conversation` is over.
    pub fn end_turn(&self, conversation: i64) {
        self.candidates().for_each(|it| it.end_turn(conversation));
    }

    /// Asks each candidate in turn, and those whose failure may pass up to three times more.
    pub async fn complete(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError> {
        self.complete_with(prompt, progress, &PAUSES).await
    }

    /// Asks each candidate once, for a caller that does its own waiting.
    pub async fn complete_once(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError> {
        self.complete_with(prompt, progress, &[]).await
    }

    async fn complete_with(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
        pauses: &[Duration],
    ) -> Result<Completion, ModelError> {
        let mut waiting: Vec<_> = self.candidates().collect();
        waiting.sort_by_cached_key(|candidate| candidate.failed_lately());
        let mut pauses = pauses.iter().copied();
        // It outranks a fallback's fault, since the caller can do something about it.
        let mut refusal = None;
        loop {
            let usual = pauses.next();
            let mut round = std::mem::take(&mut waiting).into_iter().peekable();
            let mut pause = LONGEST_PAUSE;
            while let Some(candidate) = round.next() {
                let error = match candidate.attempt(prompt, progress).await {
                    settled @ (Ok(_) | Err(ModelError::Overflow(_))) => return settled,
                    Err(error) => error,
                };
                if let (ModelError::Transient { retry_after, .. }, Some(usual)) = (&error, usual) {
                    pause = pause.min(retry_after.unwrap_or(usual));
                    waiting.push(candidate);
                }
                let next = match round.peek() {
                    Some(other) => format!("asking {} instead", other.name),
                    None if waiting.is_empty() => return Err(refusal.unwrap_or(error)),
                    None => format!("trying again in {pause:?}"),
                };
                tracing::warn!(model = candidate.name, "{error}; {next}");
                if matches!(error, ModelError::Refused(_) | ModelError::Rejected(_)) {
                    refusal.get_or_insert(error);
                }
            }
            tokio::time::sleep(pause).await;
        }
    }
}
