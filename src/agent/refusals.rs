//! Finds what in a transcript the model's server refuses, and sets only that aside. Left in, it
//! would fail every later turn too.

use std::ops::Range;

use parking_lot::Mutex;

use super::meter::Meter;
use super::prompts::{History, entries_with_pictures};
use super::scope::Scope;
use crate::backend::ModelError;
use crate::bisect::{Trial, culprits};
use crate::context::{Entry, Image, Line, Prompt, Suspect, Suspects};
use crate::domain::{TranscriptId, Turn, Work};
use crate::services::{AskError, Services};
use crate::store::{Db, Result, Transcript};

/// What makes it worth asking again after a refusal.
pub(super) enum Remedy {
    /// The cause has been set aside.
    SetAside,
    /// Each picture is taken alone, so their number or their size together may be at fault.
    FewerPictures,
}

/// Looks for the cause of `error`, with which the server refused `prompt`. It fails if asking again
/// would not help.
pub(super) async fn set_aside_refused(
    scope: &Scope<'_>,
    meter: &mut Meter<'_>,
    prompt: &Prompt,
    error: ModelError,
) -> Result<Remedy, AskError> {
    let store = &scope.agent.store;
    let transcript = scope.turn.transcript;
    let about = store.read(|db| db.transcripts().get(transcript))?;
    let lines = store.snapshot(|db| lines_with_pictures(db, scope.services, &about))?;
    let suspects = Suspects::new(&lines, !about.place.is_dm());
    let found = match meter.model.is_agent() {
        false => find_refused(meter, prompt, &suspects).await?,
        true => Vec::new(),
    };
    let mut found: Vec<_> = found.iter().filter_map(|&index| suspects.all().get(index)).collect();
    let request = store.read(|db| unanswered_request(db, scope.turn, &suspects))?;
    match &error {
        _ if !found.is_empty() => {}
        ModelError::Rejected(_) if prompt.has_images() => return Ok(Remedy::FewerPictures),
        // It is the answer that is refused, or the request only in its context.
        ModelError::Refused(_) => found.extend(request),
        _ => {}
    }
    store.write(|db| found.iter().try_for_each(|suspect| set_aside(db, transcript, suspect)))?;
    for suspect in &found {
        let what = if suspect.picture.is_some() { "a picture of entry" } else { "entry" };
        tracing::warn!("{error}; {what} {} is set aside", suspect.line.id);
    }
    let is_request = |it: &&Suspect<'_>| request.is_some_and(|request| std::ptr::eq(*it, request));
    match error {
        _ if found.iter().any(is_request) => Err(ModelError::Refused(error.to_string()).into()),
        _ if found.is_empty() => Err(error.into()),
        _ => Ok(Remedy::SetAside),
    }
}

/// The lines in the prompt, each with the pictures that are sent with it.
fn lines_with_pictures(
    db: &Db<'_>,
    services: &Services,
    about: &Transcript,
) -> Result<Vec<(Line, Vec<Image>)>> {
    let with_pictures = entries_with_pictures(db, services, about)?;
    let history = History::read(db, services, about.id)?;
    let mut lines = Vec::new();
    for line in history.lines {
        let shows = line.id > about.pruned_through && with_pictures.contains(&line.id);
        let images = if shows { db.images().of(about.id, line.id)? } else { Vec::new() };
        lines.push((line, images));
    }
    Ok(lines)
}

/// The words of the message being answered, if nothing has followed them yet.
fn unanswered_request<'s, 'l>(
    db: &Db<'_>,
    turn: &Turn,
    suspects: &'s Suspects<'l>,
) -> Result<Option<&'s Suspect<'l>>> {
    let is_said = matches!(turn.request.work, Work::Answer(Entry::Said(_)));
    let Some(message) = turn.request.message.filter(|_| is_said) else { return Ok(None) };
    let traces = db.erasure().traces_of(turn.address().chat, message)?;
    let is_request =
        |it: &&Suspect<'_>| traces.iter().any(|trace| !trace.is_quote && trace.id == it.line.id);
    Ok(suspects.all().last().filter(is_request))
}

/// The suspects that are refused alone. A prompt with none of them must pass first, or the fault
/// is the set-up's and nobody's words are blamed.
async fn find_refused(
    meter: &mut Meter<'_>,
    prompt: &Prompt,
    suspects: &Suspects<'_>,
) -> Result<Vec<usize>, ModelError> {
    let model = meter.model;
    let meter = Mutex::new(meter);
    let try_some = async |kept: Range<usize>| {
        let trial = suspects.trial(prompt, &kept);
        match model.complete(&trial, &mut |_| ()).await {
            Ok(completion) => {
                meter.lock().count_trial(&trial, &completion);
                Ok(Trial::Passed)
            }
            Err(ModelError::Refused(_) | ModelError::Rejected(_)) if !kept.is_empty() => {
                Ok(Trial::Failed)
            }
            Err(ModelError::Refused(reason) | ModelError::Rejected(reason)) => {
                Err(ModelError::Permanent(reason))
            }
            // Its halves may still fit.
            Err(ModelError::Overflow(_)) if kept.len() > 1 => Ok(Trial::Failed),
            Err(ModelError::Overflow(_)) => Ok(Trial::Passed),
            Err(error) => Err(error),
        }
    };
    try_some(0..0).await?;
    let Some(newest) = suspects.all().len().checked_sub(1) else { return Ok(Vec::new()) };
    // Everything before the newest has usually passed already.
    if try_some(newest..newest + 1).await? == Trial::Failed {
        return Ok(vec![newest]);
    }
    culprits(0..newest, try_some).await
}

/// Changes the entry as it is stored now, since it may have been edited or erased meanwhile.
fn set_aside(db: &Db<'_>, transcript: TranscriptId, suspect: &Suspect<'_>) -> Result<()> {
    let id = suspect.line.id;
    let Some(Line { entry, .. }) = db.entries().between(transcript, id, id, 1)?.pop() else {
        return Ok(());
    };
    if let Some((image, _)) = suspect.picture {
        db.images().remove(id, image)?;
    }
    db.erasure().rewrite(id, &suspect.set_aside(entry))
}
