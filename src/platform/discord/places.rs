//! Looks up the channels and threads that the gateway has not told of.

use async_trait::async_trait;
use parking_lot::Mutex;
use reqwest::Method;

use super::bot::Discord;
use super::directory::Directory;
use super::rest::{Rest, Route};
use super::wire::{Channel, Event, Id};
use crate::chat::{Address, LookupFailed, Place, Places, SendError};
use crate::platform::retry::repeat;

/// The channel or thread `id`.
pub async fn fetch_channel(rest: &Rest, id: Id) -> Result<Channel, SendError> {
    let route = Route::channel("channel", Method::GET, id.0, "");
    repeat(3, || async { Ok(rest.fetch(&route, None).await?) }).await
}

/// The place of `channel`. What `directory` lacks of it is looked up, and never guessed: it could be
/// a private thread, or one whose channel has stricter rules.
pub async fn locate(
    rest: &Rest,
    directory: &Mutex<Directory>,
    guild: Id,
    channel: Id,
) -> Result<Place, SendError> {
    // At worst the thread is missing, and then its parent.
    for _ in 0..2 {
        let missing = match directory.lock().place(guild, channel) {
            Ok(place) => return Ok(place),
            Err(missing) => missing,
        };
        let found = fetch_channel(rest, missing).await;
        let found = found
            .inspect_err(|error| tracing::warn!("cannot look up discord:{}: {error}", missing.0))?;
        directory.lock().learn(Event::Channel(found));
    }
    let unplaced = |_| SendError::Rejected("Discord does not say where it belongs".into());
    directory.lock().place(guild, channel).map_err(unplaced)
}

#[async_trait]
impl Places for Discord {
    async fn place(&self, address: Address) -> Result<Option<Place>, LookupFailed> {
        let id = Id(address.channel().number());
        let look_up = async {
            let channel = fetch_channel(&self.rest, id).await?;
            let Some(guild) = channel.guild_id.filter(|_| channel.takes_posts()) else {
                return Ok(None);
            };
            self.directory.lock().learn(Event::Channel(channel));
            locate(&self.rest, &self.directory, guild, id).await.map(Some)
        };
        match look_up.await {
            Err(SendError::Rejected(_)) => Ok(None),
            found => found.map_err(|error| LookupFailed(error.to_string())),
        }
    }

    fn known_place(&self, address: Address) -> Option<Place> {
        let id = Id(address.channel().number());
        let directory = self.directory.lock();
        directory.place(directory.server_of(id)?, id).ok()
    }
}
