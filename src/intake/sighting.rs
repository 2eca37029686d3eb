//! Notes who wrote which message, where a rule lets the bot act on messages and the platform has no
//! history to ask. It is done for everyone, since spam comes from bots and blocked people too.

use crate::config::Config;
use crate::domain::Arrival;
use crate::gate::Directory;
use crate::store::{Result, Sighting, Store};
use crate::tools::MESSAGE_TOOLS;

/// Records the message that `arrival` is, and the one that it replies to.
pub(super) async fn note(
    store: &Store,
    directory: &Directory,
    config: &Config,
    arrival: &Arrival,
) -> Result<()> {
    let (place, id, sender, sent_at, quote) = match arrival {
        Arrival::Message(it) => (&it.place, Some(it.id), &it.sender, it.sent_at, &it.quote),
        Arrival::Command(it) => (&it.place, it.message, &it.sender, it.sent_at, &it.quote),
        _ => return Ok(()),
    };
    let session = place.address;
    let cannot_ask = directory
        .platform(session)
        .is_some_and(|it| it.moderation().is_some() && it.history().is_none());
    let is_needed =
        || MESSAGE_TOOLS.iter().any(|tool| config.at(session).rules.could_permit(session, tool));
    if !cannot_ask || !is_needed() || !config.serves(place) {
        return Ok(());
    }
    let own =
        id.map(|id| Sighting { id, session, author: Some(sender.id), sent_at: Some(sent_at) });
    let quoted = quote.as_ref().map(|quote| Sighting {
        id: quote.id,
        session,
        author: quote.author.as_ref().map(|it| it.id),
        sent_at: None,
    });
    store
        .write_retrying(|db| own.iter().chain(&quoted).try_for_each(|it| db.sightings().add(it)))
        .await
}
