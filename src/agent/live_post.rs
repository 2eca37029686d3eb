//! A turn's one open post: an answer that is still growing, or the status of a slow tool.

use std::convert::Infallible;
use std::time::Duration;

use parking_lot::Mutex;

use super::checks::cleaned;
use super::judge::Judge;
use super::scope::Scope;
use crate::chat::text::sentence_ends;
use crate::chat::{Body, Span};
use crate::context::may_become_a_label;
use crate::i18n::Phrase;

/// What ends sooner than this goes out whole, or unannounced.
const PATIENCE: Duration = Duration::from_secs(1);
/// Past this an answer may end as a file, so no more of it is shown early.
const STREAMED_BYTES: usize = 8000;

/// What people see of a turn before its answer is whole.
pub(super) struct LivePost<'a> {
    scope: &'a Scope<'a>,
    edit_interval: Duration,
}

impl<'a> LivePost<'a> {
    /// `None` for a turn that does not speak to people.
    pub fn of(scope: &'a Scope<'a>) -> Option<Self> {
        let at = scope.turn.address();
        let platform = scope.agent.runner.directory.platform(at);
        let edit_interval = platform.map_or(Duration::MAX, |it| it.messenger().edit_interval(at));
        scope.turn.request.capacity.speaks().then_some(Self { scope, edit_interval })
    }

    /// Shows the complete sentences of `growing` that pass the checks, until it is dropped. What a
    /// judge would be asked about waits for the whole answer.
    pub async fn follow(&self, growing: &Mutex<String>) -> Infallible {
        let mut shown = String::new();
        tokio::time::sleep(PATIENCE).await;
        loop {
            let text = cleaned(&growing.lock());
            let ends: Vec<_> =
                sentence_ends(&text).take_while(|&end| end <= STREAMED_BYTES).collect();
            // A secret may hold a full stop, and half of one is not found by the checks.
            let mut beginnings = ends.iter().rev().filter_map(|&end| text.get(..end));
            let masker = self.scope.checks.masker;
            let sentences =
                beginnings.find(|it| !masker.may_end_in_a_secret(it)).unwrap_or_default();
            let checked = self.scope.checks.check(sentences).unwrap_or_default();
            let must_wait = may_become_a_label(&text) || Judge::of(self.scope, &checked).is_some();
            if !must_wait && !checked.is_empty() && checked.as_str() != shown {
                shown = checked.as_str().to_owned();
                self.show(&checked.body());
            }
            tokio::time::sleep(if shown.is_empty() { PATIENCE } else { self.edit_interval }).await;
        }
    }

    /// Says that `tool` is running, if it takes a while.
    pub async fn status(&self, tool: &str) -> Infallible {
        tokio::time::sleep(PATIENCE).await;
        let language = self.scope.services.config.at(self.scope.turn.address()).language;
        let running = Body::text(language.say(Phrase::ToolRunning));
        self.show(&running.and(Span::Code(tool.to_owned())));
        std::future::pending().await
    }

    /// The final answer does not depend on this, so a failure only gets a line in the log.
    fn show(&self, body: &Body) {
        if let Err(error) =
            self.scope.agent.store.write(|db| db.turns().revise_live_post(self.scope.turn, body))
        {
            tracing::warn!(%error, "cannot store a live post");
        }
    }
}
