//! Edited and deleted messages. They change the context, and never a call that is on a card.

use crate::chat::{ChatId, Incoming, MessageId, Untrusted};
use crate::config::Config;
use crate::context::Entry;
use crate::domain::Work;
use crate::gate::Directory;
use crate::policy::Voice;
use crate::store::{Db, Result, Store};

/// Puts the new text of `message` wherever the old one is.
pub(super) async fn edit(
    store: &Store,
    directory: &Directory,
    config: &Config,
    message: Incoming,
) -> Result<()> {
    let at = message.place.address;
    if !config.serves(&message.place) {
        return Ok(());
    }
    let editor = directory.member(config, &message.place, message.sender).await;
    // The new words are said with the roles of today. Someone blocked can only take theirs back.
    let voices = [Voice::from(&editor)].into_iter().chain(message.forwarded.then(Voice::outside));
    let change = (!config.at(at).blocks(&editor)).then(|| (message.text, voices.collect()));
    store.write(|db| amend(db, at.chat, message.id, change.as_ref()))
}

/// Takes `messages` out of every transcript and queue.
pub(super) fn delete(store: &Store, chat: ChatId, messages: &[MessageId]) -> Result<()> {
    store.write(|db| messages.iter().try_for_each(|&id| amend(db, chat, id, None)))
}

/// Takes out an overheard message that is about to be answered, or it would stand in the prompt twice.
pub(super) fn take_out_overheard(db: &Db<'_>, chat: ChatId, id: MessageId) -> Result<()> {
    let note = Entry::note("a message here was edited, and follows below.");
    let traces = db.erasure().traces_of(chat, id)?;
    traces
        .iter()
        .filter(|it| !it.is_quote)
        .try_for_each(|it| db.erasure().rewrite(it.id, &note))?;
    db.turns().asked_in(chat, id)?.iter().try_for_each(|turn| db.turns().end(turn.id))
}

/// `change` is the new text and its voices, or `None` for a deletion.
fn amend(
    db: &Db<'_>,
    chat: ChatId,
    id: MessageId,
    change: Option<&(Untrusted, Vec<Voice>)>,
) -> Result<()> {
    let text = change.map(|(text, _)| text);
    let voices = change.map_or(&[][..], |(_, voices)| voices);
    db.room().amend(chat, id, text)?;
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
            None if !turn.started => db.turns().end(turn.id)?,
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
