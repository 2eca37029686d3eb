//! Compacts a transcript in place. No entry is changed, so a summary that fails loses nothing.

use super::meter::Meter;
use super::prompts::History;
use super::scope::Scope;
use crate::chat::Untrusted;
use crate::context::compaction::{Batch, Space, Window, batch, prunable_through, tail_start};
use crate::context::{Summary, cut};
use crate::store::{Db, Result};

/// A long backlog is worked off over several turns, so that no one turn pays for a session's age.
const BATCHES: usize = 4;

/// Whether it is worth compacting again later in the same turn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Compaction {
    MayRepeat,
    DoneForThisTurn,
}

/// Prunes tool output, and summarises older turns if that is not enough.
pub(super) async fn compact(
    scope: &Scope<'_>,
    meter: &mut Meter<'_>,
    space: Space,
) -> Result<Compaction> {
    let store = &scope.agent.store;
    let transcript = scope.turn.transcript;
    let reach = |db: &Db<'_>| {
        Ok((db.transcripts().get(transcript)?.pruned_through, db.summaries().newest(transcript)?))
    };
    let before = store.read(reach)?;
    let compaction = shrink(scope, meter, space).await?;
    // The prefix cache is broken anyway, so this is when memory is read again.
    if store.read(reach)? != before {
        let requester = scope.turn.request.requester.id();
        store.write(|db| {
            db.prompt_notes().read_afresh(
                &db.transcripts().get(transcript)?,
                requester,
                space.whole.memory(),
            )
        })?;
    }
    Ok(compaction)
}

async fn shrink(scope: &Scope<'_>, meter: &mut Meter<'_>, space: Space) -> Result<Compaction> {
    let store = &scope.agent.store;
    let transcript = scope.turn.transcript;
    let history = store.read(|db| History::read(db, scope.services, transcript))?;
    if let Some(through) = prunable_through(&history.lines, space.rest(), history.shared) {
        store.write(|db| db.summaries().prune(transcript, through))?;
    }
    if scope.layers().await?.tokens() <= space.roomy() {
        return Ok(Compaction::MayRepeat);
    }
    let history = store.read(|db| History::read(db, scope.services, transcript))?;
    let tail = tail_start(&history.lines, space.rest(), history.shared);
    let mut middle = history.lines.get(..tail).unwrap_or_default();
    let mut summary = history.summary;
    for _ in 0..BATCHES {
        let batch = batch(middle, summary.as_ref(), &scope.checks.persona.name, space.whole);
        if batch.lines.is_empty() {
            break;
        }
        middle = middle.get(batch.lines.len()..).unwrap_or_default();
        summary = summarise(scope, meter, &batch, summary.as_ref(), space.whole).await?;
        if summary.is_none() {
            return Ok(Compaction::DoneForThisTurn);
        }
    }
    Ok(if middle.is_empty() { Compaction::MayRepeat } else { Compaction::DoneForThisTurn })
}

async fn summarise(
    scope: &Scope<'_>,
    meter: &mut Meter<'_>,
    batch: &Batch<'_>,
    previous: Option<&Summary>,
    window: Window,
) -> Result<Option<Summary>> {
    let store = &scope.agent.store;
    let transcript = scope.turn.transcript;
    let (Some(first), Some(last)) = (batch.lines.first(), batch.lines.last()) else {
        return Ok(None);
    };
    let sources = |db: &Db<'_>| {
        Ok((
            db.summaries().newest(transcript)?,
            db.entries().between(transcript, first.id, last.id, u32::MAX)?,
        ))
    };
    let before = store.read(sources)?;
    let others = batch.share_of_others(scope.turn.request.requester.id());
    let completion = match meter.summarise(&batch.prompt, others).await {
        Ok(completion) => completion,
        Err(error) => {
            tracing::warn!(%error, "cannot summarise; the oldest messages sit out this turn");
            return Ok(None);
        }
    };
    let text =
        scope.checks.check(&completion.text).unwrap_or_else(|slip| scope.checks.repair(slip));
    let summary = Summary {
        since: previous.map_or(first.id, |it| it.since),
        through: last.id,
        text: Untrusted::new(cut(text.as_str(), window.summary())),
    };
    store.write(|db| {
        // Someone may have erased their words while the model was summarising them.
        if text.is_empty() || sources(db)? != before {
            return Ok(None);
        }
        db.summaries().add(transcript, &summary).map(|()| Some(summary))
    })
}
