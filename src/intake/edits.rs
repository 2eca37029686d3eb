//! Edited and deleted messages. They change the context, and never a call that is on a card.

use crate::chat::{ChatId, Incoming, MessageId};
use crate::config::Config;
use crate::context::Entry;
use crate::gate::Directory;
use crate::policy::Voice;
use crate::room::amend;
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
