//! A turn's one open post: an answer that is still growing, or the status of a slow tool.

use std::convert::Infallible;
use std::time::Duration;

use parking_lot::Mutex;

use super::checks::{Checked, cleaned};
use crate::backend::{Completion, Model, ModelError};
use crate::chat::text::sentence_ends;
use crate::chat::{Body, Phrase, Span};
use crate::config::Config;
use crate::context::Prompt;
use crate::identity::Scene;
use crate::store::{Store, Turn};

/// What ends sooner than this goes out whole, or unannounced.
const PATIENCE: Duration = Duration::from_secs(1);
/// Past this an answer may end as a file, so no more of it is shown early.
const STREAMED_BYTES: usize = 8000;

pub(super) struct Draft<'a> {
    pub store: &'a Store,
    pub config: &'a Config,
    pub turn: &'a Turn,
    pub edit_interval: Duration,
}

impl Draft<'_> {
    pub async fn stream(
        &self,
        model: &Model,
        prompt: &Prompt,
        scene: &Scene,
    ) -> Result<Completion, ModelError> {
        let growing = Mutex::new(String::new());
        let mut progress = |text: &str| text.clone_into(&mut growing.lock());
        tokio::select! {
            biased;
            completion = model.complete(prompt, &mut progress) => completion,
            never = self.follow(scene, &growing) => match never {},
        }
    }

    /// Shows the complete sentences of `growing` that pass the checks.
    async fn follow(&self, scene: &Scene, growing: &Mutex<String>) -> Infallible {
        let mut shown = String::new();
        tokio::time::sleep(PATIENCE).await;
        loop {
            let text = cleaned(&growing.lock());
            let end = sentence_ends(&text).take_while(|&end| end <= STREAMED_BYTES).last();
            let sentences = text.get(..end.unwrap_or(0)).unwrap_or_default();
            let checked = Checked::new(self.config, scene, sentences).unwrap_or_default();
            if !checked.is_empty() && checked.as_str() != shown {
                shown = checked.as_str().to_owned();
                self.show(&checked.body());
            }
            tokio::time::sleep(if shown.is_empty() { PATIENCE } else { self.edit_interval }).await;
        }
    }

    pub async fn status(&self, tool: &str) -> Infallible {
        tokio::time::sleep(PATIENCE).await;
        let running = Body::text(self.config.language.say(Phrase::ToolRunning));
        self.show(&running.and(Span::Code(tool.to_owned())));
        std::future::pending().await
    }

    /// The final answer does not depend on this, so a failure only gets a line in the log.
    fn show(&self, body: &Body) {
        if let Err(error) = self.store.write(|db| db.revise_draft(self.turn, body)) {
            tracing::warn!(%error, "cannot store a draft");
        }
    }
}
