//! Finds out which server a channel is in, before anything asks for its community's settings.

use crate::chat::{Address, LookupFailed, Place};
use crate::config::Config;
use crate::gate::Directory;
use crate::store::{Result, Store};

/// Records the server of `place`, if that is news. It is stored before the event that names it, so a
/// restart finds no queued work of an unknown community.
pub fn note_place(store: &Store, config: &Config, place: &Place) -> Result<()> {
    let chat = place.address.chat;
    let is_news = |_: &_| {
        config.learnt.server_of(chat).is_none() && config.lists(chat.network, place.listed_id())
    };
    if let Some(server) = place.server.filter(is_news) {
        store.write(|db| db.learnt().add_server(chat, server))?;
        config.learnt.add_servers([(chat, server)]);
    }
    Ok(())
}

/// Asks the platform about a chat that only the config names, if its community is not known yet.
pub async fn locate(
    store: &Store,
    directory: &Directory,
    config: &Config,
    at: Address,
) -> std::result::Result<(), LookupFailed> {
    let places =
        directory.platform(at).and_then(|it| it.places()).filter(|_| config.is_unplaced(at));
    let Some(places) = places else { return Ok(()) };
    let Some(place) = places.place(at).await? else { return Ok(()) };
    note_place(store, config, &Place { address: at, ..place })
        .map_err(|error| LookupFailed(error.to_string()))
}
