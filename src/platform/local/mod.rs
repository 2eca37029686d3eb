//! Rooms inside this process. Whoever holds the receiver is their screen, and speaks in them by
//! calling the `Inbox` directly.

mod cast;
mod line;
mod plain;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use async_trait::async_trait;
pub use cast::Cast;
use jiff::Timestamp;
pub use line::Reading;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::typed::{Heard, Typed};
use crate::chat::{
    Address, Body, ChatId, CommandName, Envelope, Inbox, Incoming, MessageId, Messenger, Name,
    Network, Part, Place, Platform, SendError, Sender, SenderKind, Stopped, Untrusted, UserId,
};

/// The platform whose rooms are inside this process.
pub struct Local {
    updates: UnboundedSender<Update>,
    /// People's messages and the bot's are numbered together, as on any platform.
    last_message: AtomicI64,
}

/// What one of the bot's messages looks like from now on.
#[derive(Debug)]
pub struct Update {
    pub at: Address,
    /// One that has come before marks an edit.
    pub message: MessageId,
    /// `None` once it is deleted.
    pub part: Option<Part>,
}

impl Local {
    /// The platform, and the receiver of all that the bot writes there.
    pub fn new() -> (Self, UnboundedReceiver<Update>) {
        let (updates, screen) = unbounded_channel();
        (Self { updates, last_message: AtomicI64::new(0) }, screen)
    }

    /// A room that several people share.
    pub fn room(id: i64, title: &str) -> Place {
        let address = ChatId { network: Network::LOCAL, id: id.into() }.into();
        Place { title: Name::new(title), ..Place::untitled(address) }
    }

    /// A person on this platform.
    pub fn person(id: i64, name: Name) -> Sender {
        let id = UserId { network: Network::LOCAL, id: id.into() };
        Sender { id, name, kind: SenderKind::Person, badges: Some(Vec::new()) }
    }

    /// What `sender` typed: a command, or else a message that is addressed to the bot.
    pub fn hear(&self, place: Place, sender: Sender, text: &str) -> Heard {
        let message = Incoming {
            id: self.next_message(),
            place,
            sender,
            text: Untrusted::new(text),
            sent_at: Timestamp::now(),
            addressed: true,
            quote: None,
            forwarded: false,
            attachments: Vec::new(),
            in_own_thread: false,
            thread_starter: None,
            mentioned: Vec::new(),
        };
        let command =
            |typed: Typed<'_>| Some(typed.command(CommandName::parse(typed.name)?, &message));
        Typed::parse(text).and_then(command).unwrap_or(Heard::Message(message))
    }

    fn next_message(&self) -> MessageId {
        MessageId((self.last_message.fetch_add(1, Ordering::Relaxed) + 1).into())
    }

    fn update(
        &self,
        at: Address,
        message: MessageId,
        part: Option<&Part>,
    ) -> Result<(), SendError> {
        let sent = self.updates.send(Update { at, message, part: part.cloned() });
        sent.map_err(|_| SendError::Rejected("the room has closed".into()))
    }
}

#[async_trait]
impl Platform for Local {
    fn network(&self) -> Network {
        Network::LOCAL
    }

    async fn listen(&self, _: Arc<dyn Inbox>) -> Stopped {
        self.updates.closed().await;
        Stopped("the room has closed".into())
    }

    fn messenger(&self) -> &dyn Messenger {
        self
    }
}

#[async_trait]
impl Messenger for Local {
    fn render(&self, body: &Body) -> Vec<Part> {
        Vec::from_iter(plain::render(body))
    }

    async fn send(&self, envelope: &Envelope, part: &Part) -> Result<MessageId, SendError> {
        let message = self.next_message();
        self.update(envelope.to, message, Some(part)).map(|()| message)
    }

    async fn edit(&self, at: Address, message: MessageId, part: &Part) -> Result<(), SendError> {
        self.update(at, message, Some(part))
    }

    async fn delete(&self, at: Address, message: MessageId) -> Result<(), SendError> {
        self.update(at, message, None)
    }

    async fn typing(&self, _: Address) {}
}
