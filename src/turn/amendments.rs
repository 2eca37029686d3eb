//! Edited and deleted messages. They change the context, and never a call that is on a card.

use super::{Gateway, Setup};
use crate::chat::{ChatId, Incoming, MessageId, Untrusted};
use crate::context::Entry;
use crate::policy::Voice;
use crate::store::{Db, Result, Work};

impl Gateway {
    pub(super) async fn edit(&self, setup: &Setup, message: Incoming) -> Result<()> {
        let (config, chat) = (&setup.config, message.place.address.chat);
        if !config.serves(&message.place) {
            return Ok(());
        }
        let editor = self.directory.member(config, &message.place, message.sender).await;
        // The new words are said with the roles of today. Someone blocked can only take theirs back.
        let voices =
            [Voice::from(&editor)].into_iter().chain(message.forwarded.then(Voice::outside));
        let change = (!config.blocks(&editor)).then(|| (message.text, voices.collect()));
        self.store.write(|db| amend(db, chat, message.id, change.as_ref()))
    }

    pub(super) fn delete(&self, chat: ChatId, messages: &[MessageId]) -> Result<()> {
        self.store.write(|db| messages.iter().try_for_each(|&id| amend(db, chat, id, None)))
    }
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
    for mut trace in db.traces_of(chat, id)? {
        if trace.is_quote && text.is_none() && quotes_files(&trace.entry) {
            db.remove_images(trace.id)?;
        }
        if revise(&mut trace.entry, trace.is_quote, text) {
            db.rewrite(trace.id, &trace.entry)?;
            voices.iter().try_for_each(|voice| db.add_voice(trace.transcript, trace.id, voice))?;
        }
    }
    for mut turn in db.turns_from(chat, id)? {
        let (Work::Answer(entry) | Work::Record(entry)) = &mut turn.request.work else { continue };
        match change {
            _ if !revise(entry, false, text) => {}
            None if !turn.started => db.end_turn(turn.id)?,
            _ => {
                turn.request.voices.extend_from_slice(voices);
                db.update_turn(&turn)?;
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
