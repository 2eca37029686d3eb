//! Hands messages to the inbox, each with its thread's starter.
//!
//! While a starter is looked up, what happens in that thread waits here in order, and every other
//! chat goes on.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tokio::task::JoinSet;

use super::directory::Directory;
use super::inbound;
use super::rest::Rest;
use super::starters::{self, Starters};
use super::wire::{Id, Message};
use crate::chat::{Address, Command, Inbox, Incoming, MessageId, SendError};
use crate::platform::retry::until_stored;

/// Something that happened in a channel, in the core's terms.
pub enum ChannelEvent {
    Message(Incoming),
    Command(Command),
    Edit(Incoming),
    Deletion(Address, Vec<MessageId>),
}

/// A look-up that has ended.
pub struct LookedUp {
    guild: Id,
    thread: Id,
    outcome: Result<Option<Message>, SendError>,
}

/// The last step before the inbox.
pub struct Handover<'a> {
    inbox: &'a dyn Inbox,
    rest: Arc<Rest>,
    pub starters: Starters,
    look_ups: JoinSet<LookedUp>,
    /// For each thread whose starter is being looked up.
    waiting: HashMap<Id, Vec<ChannelEvent>>,
}

impl<'a> Handover<'a> {
    /// One with nothing known and nothing waiting.
    pub fn new(inbox: &'a dyn Inbox, rest: Arc<Rest>) -> Self {
        let starters = Starters::default();
        Self { inbox, rest, starters, look_ups: JoinSet::new(), waiting: HashMap::new() }
    }

    /// Makes `thread` wait for its starter, unless that is known. `home` is the channel that holds it.
    pub fn need_starter(&mut self, guild: Id, home: Id, thread: Id) {
        if self.waiting.contains_key(&thread) || !self.starters.begin_search(thread) {
            return;
        }
        self.waiting.insert(thread, Vec::new());
        let look_up = starters::look_up(Arc::clone(&self.rest), home, thread);
        self.look_ups.spawn(async move { LookedUp { guild, thread, outcome: look_up.await } });
    }

    /// Hands it over, or keeps it for later if its channel is waiting.
    pub async fn wait_out(&mut self, channel: Id, happening: ChannelEvent) {
        if let Some(queue) = self.waiting.get_mut(&channel) {
            return queue.push(happening);
        }
        let inbox = self.inbox;
        match happening {
            ChannelEvent::Message(mut message) => {
                // A forum post's first message is its own starter.
                message.thread_starter = self.starters.of(channel).filter(|it| it.id != message.id);
                until_stored(|| inbox.message(message.clone())).await;
            }
            ChannelEvent::Command(command) => {
                until_stored(|| inbox.command(command.clone())).await;
            }
            ChannelEvent::Edit(edit) => until_stored(|| inbox.edited(edit.clone())).await,
            ChannelEvent::Deletion(at, ids) => until_stored(|| inbox.deleted(at, &ids)).await,
        }
    }

    /// The next look-up to end, or `None` at once if there is none.
    pub async fn looked_up(&mut self) -> Option<LookedUp> {
        self.look_ups.join_next().await?.ok()
    }

    /// Hands over what has waited for this look-up.
    pub async fn release(&mut self, looked_up: LookedUp, directory: &Mutex<Directory>) {
        let LookedUp { guild, thread, outcome } = looked_up;
        let read = |message: Message| inbound::starter(&message, Some(guild), &directory.lock());
        self.starters.found(thread, outcome.map(|found| found.and_then(read)));
        for happening in self.waiting.remove(&thread).unwrap_or_default() {
            self.wait_out(thread, happening).await;
        }
    }

    /// A time before every message that waits. After a crash they are read again from there.
    pub fn owed_since(&self) -> Option<Timestamp> {
        let sent = self.waiting.values().flatten().filter_map(|it| match it {
            ChannelEvent::Message(message) => Some(message.sent_at),
            ChannelEvent::Command(command) => Some(command.sent_at),
            ChannelEvent::Edit(_) | ChannelEvent::Deletion(..) => None,
        });
        sent.min()?.checked_sub(SignedDuration::from_millis(1)).ok()
    }
}
