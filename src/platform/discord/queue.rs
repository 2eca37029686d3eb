//! The one queue between the gateway's thread and the dispatcher.

use std::sync::Arc;

use tokio::runtime::Handle;
use tokio::sync::{Notify, mpsc};

use super::interaction::Responder;
use super::rest::Rest;
use super::wire::{Event, Interaction};
use crate::i18n::Language;

/// The gateway cannot be paused, so this is all that waits while the database is stuck.
const CAPACITY: usize = 20_000;

/// One item in the queue.
pub enum Queued {
    Event(Event),
    Interaction(Box<Interaction>, Responder),
}

/// The sending end of the queue.
#[derive(Clone)]
pub struct Queue {
    events: mpsc::Sender<Queued>,
    overflow: Arc<Notify>,
    rest: Arc<Rest>,
    language: Language,
    runtime: Handle,
}

/// Makes the queue, and returns both of its ends.
pub fn open(rest: Arc<Rest>, language: Language) -> (Queue, mpsc::Receiver<Queued>) {
    let (events, receiver) = mpsc::channel(CAPACITY);
    (
        Queue { events, overflow: Arc::default(), rest, language, runtime: Handle::current() },
        receiver,
    )
}

impl Queue {
    /// Queues `event` without waiting. An interaction's clock starts here.
    pub fn push(&self, event: Event) {
        let queued = match event {
            Event::InteractionCreate(interaction) => {
                let responder =
                    Responder::start(&self.runtime, &self.rest, &interaction, self.language);
                Queued::Interaction(interaction, responder)
            }
            event => Queued::Event(event),
        };
        if let Err(mpsc::error::TrySendError::Full(_)) = self.events.try_send(queued) {
            self.overflow.notify_waiters();
        }
    }

    /// Ends when an event is dropped. Only a new session reads it again, from the history.
    pub async fn overflowed(&self) {
        self.overflow.notified().await;
    }

    /// Waits until half of the queue is free.
    pub async fn has_room(&self) {
        let _ = self.events.reserve_many(CAPACITY / 2).await;
    }
}

#[cfg(test)]
pub mod tests {
    use futures_util::FutureExt;

    use super::super::wire::Id;
    use super::*;

    pub fn unconnected() -> (Queue, mpsc::Receiver<Queued>) {
        let rest =
            Rest::new(&toml::from_str("api_url = 'http://127.0.0.1:1'").unwrap(), "a".into());
        open(Arc::new(rest.unwrap()), Language::English)
    }

    #[tokio::test]
    async fn an_overflow_is_told_and_room_is_awaited() {
        let (queue, mut events) = unconnected();
        let push = || queue.push(Event::GuildRoleDelete { role_id: Id(1) });
        let mut overflowed = Box::pin(queue.overflowed());
        (0..CAPACITY).for_each(|_| push());
        assert!((&mut overflowed).now_or_never().is_none());
        push();
        assert!(overflowed.now_or_never().is_some());

        assert!(queue.has_room().now_or_never().is_none());
        events.recv_many(&mut Vec::new(), CAPACITY).await;
        assert!(queue.has_room().now_or_never().is_some());
    }
}
