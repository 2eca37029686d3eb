//! Finds what in a transcript the model's server refuses, and sets only that aside. Left in, it
//! would fail every later turn too.

use std::ops::Range;

use parking_lot::Mutex;

use super::asking::Asking;
use crate::backend::ModelError;
use crate::bisect::{Trial, culprits};
use crate::context::{Image, Line, Prompt, Suspect, Suspects};
use crate::store::{Db, Result, Transcript, TranscriptId};

/// What came of looking for the cause of a refusal.
pub(super) enum Search {
    /// Something was set aside, so the question is worth asking again.
    SetAside,
    /// Each picture is taken alone, so their number or their size together may be at fault.
    TooManyPictures,
    Ended(ModelError),
}

impl Asking<'_> {
    /// `error` is how the server refused `prompt`.
    pub(super) async fn set_aside_refused(
        &mut self,
        prompt: &Prompt,
        error: ModelError,
    ) -> Result<Search> {
        let store = &self.gateway.store;
        let about = store.read(|db| db.transcript(self.transcript))?;
        let lines = store.snapshot(|db| self.lines_with_pictures(db, &about))?;
        let suspects = Suspects::new(&lines, !about.place.is_dm());
        let found = match self.model.takes_trials() {
            true => self.find_refused(prompt, &suspects).await,
            false => Ok(Vec::new()),
        };
        let mut found: Vec<_> = match found {
            Ok(found) => found.iter().filter_map(|&index| suspects.all().get(index)).collect(),
            Err(other) => return Ok(Search::Ended(other)),
        };
        let request = self.unanswered_request(&suspects)?;
        match &error {
            _ if !found.is_empty() => {}
            ModelError::Rejected(_) if prompt.has_images() => return Ok(Search::TooManyPictures),
            // It is the answer that is refused, or the request only in its context.
            ModelError::Refused(_) => found.extend(request),
            _ => {}
        }
        store.write(|db| {
            found.iter().try_for_each(|suspect| set_aside(db, self.transcript, suspect))
        })?;
        for suspect in &found {
            let what = if suspect.picture.is_some() { "a picture of entry" } else { "entry" };
            tracing::warn!(session = %self.chat, "{error}; {what} {} is set aside", suspect.line.id);
        }
        let is_request =
            |it: &&Suspect<'_>| request.is_some_and(|request| std::ptr::eq(*it, request));
        Ok(match error {
            _ if found.iter().any(is_request) => {
                Search::Ended(ModelError::Refused(error.to_string()))
            }
            _ if found.is_empty() => Search::Ended(error),
            _ => Search::SetAside,
        })
    }

    /// The lines in the prompt, each with the pictures that are sent with it.
    fn lines_with_pictures(
        &self,
        db: &Db<'_>,
        about: &Transcript,
    ) -> Result<Vec<(Line, Vec<Image>)>> {
        let with_pictures = self.setup.entries_with_pictures(db, about)?;
        let history = self.setup.history(db, self.transcript)?;
        let mut lines = Vec::new();
        for line in history.lines {
            let shows = line.id > about.pruned_through && with_pictures.contains(&line.id);
            let images = if shows { db.images(line.id)? } else { Vec::new() };
            lines.push((line, images));
        }
        Ok(lines)
    }

    /// The words of the message being answered, if nothing has followed them yet.
    fn unanswered_request<'s, 'l>(
        &self,
        suspects: &'s Suspects<'l>,
    ) -> Result<Option<&'s Suspect<'l>>> {
        let Some(message) = self.message else { return Ok(None) };
        let traces = self.gateway.store.read(|db| db.traces_of(self.chat.chat, message))?;
        let is_request = |it: &&Suspect<'_>| {
            traces.iter().any(|trace| !trace.is_quote && trace.id == it.line.id)
        };
        Ok(suspects.all().last().filter(is_request))
    }

    /// The suspects that are refused alone. A prompt with none of them must pass first, or the fault
    /// is the set-up's and nobody's words are blamed.
    async fn find_refused(
        &mut self,
        prompt: &Prompt,
        suspects: &Suspects<'_>,
    ) -> Result<Vec<usize>, ModelError> {
        let model = self.model;
        let asking = Mutex::new(self);
        let try_some = async |kept: Range<usize>| {
            let trial = suspects.trial(prompt, &kept);
            match model.complete(&trial, &mut |_| ()).await {
                Ok(completion) => {
                    asking.lock().count_trial(&trial, &completion);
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
}

/// Changes the entry as it is stored now, since it may have been edited or erased meanwhile.
fn set_aside(db: &Db<'_>, transcript: TranscriptId, suspect: &Suspect<'_>) -> Result<()> {
    let id = suspect.line.id;
    let Some(Line { entry, .. }) = db.lines_between(transcript, id, id, 1)?.pop() else {
        return Ok(());
    };
    if let Some((image, _)) = suspect.picture {
        db.remove_image(id, image)?;
    }
    db.rewrite(id, &suspect.set_aside(entry))
}
