//! Compacts a transcript in place. No entry is changed, so a summary that fails loses nothing.

use super::asking::Asking;
use super::checks::Checked;
use crate::chat::Untrusted;
use crate::context::compaction::{Batch, Window, batch, prunable_through, tail_start};
use crate::context::{Summary, cut};
use crate::store::{Db, Result};

/// A long backlog is worked off over several turns, so that no one turn pays for a session's age.
const BATCHES: usize = 4;

impl Asking<'_> {
    /// Returns whether it is worth trying again later in this turn.
    pub(super) async fn compact(&mut self, window: Window) -> Result<bool> {
        let (store, transcript) = (&self.gateway.store, self.transcript);
        let reach =
            |db: &Db<'_>| Ok((db.transcript(transcript)?.pruned_through, db.summary(transcript)?));
        let before = store.read(reach)?;
        let worth_retrying = self.shrink(window).await?;
        // The prefix cache is broken anyway, so this is when memory is read again.
        if store.read(reach)? != before {
            store.write(|db| {
                db.read_memory(&db.transcript(transcript)?, self.requester, window.memory())
            })?;
        }
        Ok(worth_retrying)
    }

    async fn shrink(&mut self, window: Window) -> Result<bool> {
        let (setup, store, transcript) = (self.setup, &self.gateway.store, self.transcript);
        let history = store.read(|db| setup.history(db, transcript))?;
        store.write(|db| match prunable_through(&history.lines, window, history.shared) {
            Some(through) => db.prune(transcript, through),
            None => Ok(()),
        })?;
        if setup.layers(store, transcript).await?.tokens() <= window.roomy() {
            return Ok(true);
        }
        let history = store.read(|db| setup.history(db, transcript))?;
        let tail = tail_start(&history.lines, window, history.shared);
        let (mut middle, mut summary) =
            (history.lines.get(..tail).unwrap_or_default(), history.summary);
        for _ in 0..BATCHES {
            let batch = batch(middle, summary.as_ref(), &setup.config.persona.name, window);
            if batch.lines.is_empty() {
                break;
            }
            middle = middle.get(batch.lines.len()..).unwrap_or_default();
            summary = self.summarise(&batch, summary.as_ref(), window).await?;
            if summary.is_none() {
                return Ok(false);
            }
        }
        Ok(middle.is_empty())
    }

    async fn summarise(
        &mut self,
        batch: &Batch<'_>,
        previous: Option<&Summary>,
        window: Window,
    ) -> Result<Option<Summary>> {
        let (store, config, transcript) =
            (&self.gateway.store, &self.setup.config, self.transcript);
        let (Some(first), Some(last)) = (batch.lines.first(), batch.lines.last()) else {
            return Ok(None);
        };
        let sources = |db: &Db<'_>| {
            Ok((
                db.summary(transcript)?,
                db.lines_between(transcript, first.id, last.id, u32::MAX)?,
            ))
        };
        let before = store.read(sources)?;
        let completion = match self.complete(&batch.prompt, None).await {
            Ok(completion) => completion,
            Err(error) => {
                tracing::warn!(%error, "cannot summarise; the oldest messages sit out this turn");
                return Ok(None);
            }
        };
        let text = Checked::new(config, &self.scene, &completion.text)
            .unwrap_or_else(|slip| slip.repair(config, &self.scene));
        let since = previous.map_or(first.id, |it| it.since);
        let summary = Summary {
            since,
            through: last.id,
            text: Untrusted::new(cut(text.as_str(), window.summary())),
        };
        store.write(|db| {
            // Someone may have erased their words while the model was summarising them.
            if text.is_empty() || sources(db)? != before {
                return Ok(None);
            }
            db.add_summary(transcript, &summary).map(|()| Some(summary))
        })
    }
}
