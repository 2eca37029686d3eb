//! What a running gateway knows of its chats beyond the file. The store keeps it, and this is the copy
//! that `Config::at` reads. Every copy of one config shares it.

use std::collections::HashMap;

use parking_lot::RwLock;

use super::choices::Choices;
use crate::chat::{Address, ChatId, NativeId};

/// The servers of channels, and what `/settings` has chosen.
#[derive(Debug, Default)]
pub struct Learnt {
    servers: RwLock<HashMap<ChatId, NativeId>>,
    choices: RwLock<HashMap<Address, Choices>>,
}

impl Learnt {
    /// The server that `channel` is in, if that is known.
    pub fn server_of(&self, channel: ChatId) -> Option<NativeId> {
        self.servers.read().get(&channel).copied()
    }

    /// Records the server of each channel, which never changes.
    pub fn add_servers(&self, channels: impl IntoIterator<Item = (ChatId, NativeId)>) {
        self.servers.write().extend(channels);
    }

    /// Replaces all choices by these: each a chat, a key and its value.
    pub fn set_choices(&self, stored: impl IntoIterator<Item = (Address, String, String)>) {
        let mut choices = HashMap::<Address, Choices>::new();
        for (chat, key, value) in stored {
            choices.entry(chat).or_default().set(&key, &value);
        }
        *self.choices.write() = choices;
    }

    /// One key of what has been chosen for exactly `chat`.
    pub(super) fn chosen<T>(
        &self,
        chat: Address,
        key: impl Fn(&Choices) -> Option<T>,
    ) -> Option<T> {
        self.choices.read().get(&chat).and_then(key)
    }

    /// The chats for which a welcome has been chosen.
    pub(super) fn welcoming(&self) -> Vec<Address> {
        self.choices
            .read()
            .iter()
            .filter(|(_, it)| it.chat.welcome.is_some())
            .map(|(chat, _)| *chat)
            .collect()
    }
}
