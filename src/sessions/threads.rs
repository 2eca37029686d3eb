//! Moves a turn into a thread that is opened on its message.

use crate::chat::text::shorten;
use crate::chat::{Name, Place, Platform};
use crate::config::Config;
use crate::context::Author;
use crate::domain::{Lane, Request, Turn};
use crate::store::{Result, Store};

const THREAD_TITLE_CHARS: usize = 50;

/// Queues the turn again in a thread on its message, or where it is if none can be opened.
pub(super) async fn move_to_thread(
    store: &Store,
    platform: Option<&dyn Platform>,
    config: &Config,
    turn: &Turn,
) -> Result<()> {
    let place = &turn.request.place;
    let thread = match platform.and_then(Platform::threads) {
        Some(threads) => {
            threads.open_thread(place, turn.request.message, &thread_title(config, turn)).await
        }
        None => None,
    };
    store.write(|db| {
        let Some(first) = db.turns().get(turn.id)? else { return Ok(()) };
        let place =
            Place { address: thread.unwrap_or(place.address), ..first.request.place.clone() };
        let opener = Author::from(&first.request.requester.sender);
        let transcript =
            db.transcripts().ensure(&place, &opener, config.at(place.address).persona)?;
        let additions = db.turns().additions_to(&first)?;
        for Turn { id, request, .. } in std::iter::once(first).chain(additions) {
            let request = Request {
                place: place.clone(),
                wants_thread: false,
                opened_its_thread: thread.is_some(),
                ..request
            };
            db.turns().end(id)?;
            db.turns().enqueue(Lane::of_session(place.address), transcript, &request)?;
        }
        Ok(())
    })
}

fn thread_title(config: &Config, turn: &Turn) -> String {
    match Name::new(&config.masker.mask(turn.request.words())).as_str() {
        "" => turn.request.requester.sender.name.as_str().to_owned(),
        words => shorten(words, THREAD_TITLE_CHARS).into_owned(),
    }
}
