//! Decides who is welcomed and where, and puts them in line for it.

use crate::chat::{Address, Join, Place, PlaceKind, SenderKind};
use crate::config::Config;
use crate::gate::Directory;
use crate::sessions::is_stale;
use crate::store::{Result, Store};

/// Stores the newcomer of `join` for a welcome, if they are to have one.
pub(super) async fn admit(
    store: &Store,
    directory: &Directory,
    config: &Config,
    join: Join,
) -> Result<()> {
    let Some(place) = destination(directory, config, &join) else { return Ok(()) };
    let settings = config.at(place.address);
    let newcomer = directory.member(config, &place, join.newcomer).await;
    let may_be_blocked = newcomer.roles.is_unverified() && !settings.access.blocked.is_empty();
    if may_be_blocked || settings.blocks(&newcomer) {
        return Ok(());
    }
    store.write_retrying(|db| db.newcomers().add(&place, &newcomer.sender, join.at)).await
}

/// Where `join` is welcomed: where it was announced, or else in a channel of that server or a
/// topic of that group whose own table has a `welcome`. `None` if it gets no welcome.
pub(super) fn destination(directory: &Directory, config: &Config, join: &Join) -> Option<Place> {
    let here = &join.place;
    if join.newcomer.kind != SenderKind::Person || is_stale(config.at(here.address), join.at) {
        return None;
    }
    let others = config.chats_with_a_welcome().filter_map(|at| neighbour(directory, here, at));
    std::iter::once(here.clone()).chain(others).find(|place| {
        place.kind == PlaceKind::Group
            && config.serves(place)
            && config.at(place.address).welcome().is_some()
    })
}

/// The place at `address`, if whoever joins `here` joins that too.
fn neighbour(directory: &Directory, here: &Place, address: Address) -> Option<Place> {
    if here.server.is_none() {
        return (address.chat == here.address.chat).then(|| Place { address, ..here.clone() });
    }
    let place = directory.platform(address)?.places()?.known_place(address)?;
    (address.chat.network == here.address.chat.network && place.server == here.server)
        .then_some(place)
}
