//! Follows an edit or a deletion through every transcript and queue.

use crate::chat::{ChatId, MessageId, Untrusted};
use crate::context::Entry;
use crate::domain::{Fate, Work};
use crate::policy::Voice;
use crate::store::{Db, Result};

/// `change` is the new text and its voices, or `None` for a deletion.
pub fn amend(
    db: &Db<'_>,
    chat: ChatId,
    id: MessageId,
    change: Option<&(Untrusted, Vec<Voice>)>,
) -> Result<()> {
    let text = change.map(|(text, _)| text);
    let voices = change.map_or(&[][..], |(_, voices)| voices);
    db.room().amend(chat, id, text)?;
    if text.is_none() {
        db.sightings().remove(chat, id)?;
    }
    for mut trace in db.erasure().traces_of(chat, id)? {
        if trace.is_quote && text.is_none() && quotes_files(&trace.entry) {
            db.images().remove_all(trace.id)?;
        }
        if revise(&mut trace.entry, trace.is_quote, text) {
            db.erasure().rewrite(trace.id, &trace.entry)?;
            db.voices().add_to_entry(trace.transcript, trace.id, voices)?;
        }
    }
    for mut turn in db.turns().quoting(chat, id)? {
        let (Work::Answer(entry) | Work::Record(entry)) = &mut turn.request.work else { continue };
        if revise(entry, true, text) {
            turn.request.quoted_attachments.retain(|_| text.is_some());
            turn.request.voices.extend_from_slice(voices);
            db.turns().update(&turn)?;
        }
    }
    for mut turn in db.turns().asked_in(chat, id)? {
        let (Work::Answer(entry) | Work::Record(entry)) = &mut turn.request.work else { continue };
        match change {
            _ if !revise(entry, false, text) => {}
            None if !turn.started => db.turns().end_as(&turn, Fate::Stopped)?,
            _ => {
                turn.request.voices.extend_from_slice(voices);
                db.turns().update(&turn)?;
            }
        }
    }
    Ok(())
}

fn quotes_files(entry: &Entry) -> bool {
    matches!(entry, Entry::Said(said) if said.quote.iter().any(|it| !it.enclosures.is_empty()))
}

/// Returns whether `entry` changed.
fn revise(entry: &mut Entry, is_quote: bool, text: Option<&Untrusted>) -> bool {
    let Entry::Said(said) = entry else { return false };
    match (text, said.quote.as_mut().filter(|_| is_quote)) {
        (Some(text), Some(quote)) => quote.set_text(text),
        (None, Some(_)) => said.quote = None,
        _ if is_quote || text == Some(&said.text) => return false,
        (Some(text), None) => said.text = text.clone(),
        // A note keeps the turns alternating, which strict chat templates need.
        (None, None) => *entry = Entry::note("a message was deleted here."),
    }
    true
}
