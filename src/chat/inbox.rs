//! What an adapter hands its events to.

use std::ops::RangeFrom;

use async_trait::async_trait;
use jiff::Timestamp;

use super::{
    Address, Answer, ChatId, Command, Incoming, Join, MessageId, NativeId, Network, Place, Press,
    Sender, UserId,
};

/// The core as an adapter sees it. `Ok` means stored or deliberately ignored, and only then may
/// the adapter confirm the event. Handing over the same event twice is harmless.
#[async_trait]
pub trait Inbox: Send + Sync {
    async fn message(&self, message: Incoming) -> Result<(), NotStored>;

    /// The core itself posts the answer to a typed command, and returns `Accepted` for it.
    async fn command(&self, command: Command) -> Result<Answer, NotStored>;

    /// Returns a short line for the presser alone, which may be empty.
    async fn press(&self, press: Press) -> Result<String, NotStored>;

    /// The new text of an earlier message. It starts no turn.
    async fn edited(&self, message: Incoming) -> Result<(), NotStored>;

    async fn deleted(&self, at: Address, messages: &[MessageId]) -> Result<(), NotStored>;

    /// `sender` has given a group the title that `place` holds.
    async fn renamed(&self, place: Place, sender: Sender) -> Result<(), NotStored>;

    /// Someone has joined. A platform may tell of one join in several ways.
    async fn joined(&self, join: Join) -> Result<(), NotStored>;

    /// A group has a new id, as when it becomes a supergroup.
    async fn moved(&self, from: ChatId, to: ChatId) -> Result<(), NotStored>;

    /// Names the bot's account, before any event. If it was another last time, the core lets go of
    /// that account's posts, and of the ids of messages in the chats whose ids are in
    /// `numbered_by_account`, where they start again.
    fn signed_in(
        &self,
        _account: UserId,
        _numbered_by_account: RangeFrom<NativeId>,
    ) -> Result<(), NotStored> {
        Ok(())
    }

    /// Whether a server or group is listed now, by the config or by a claim.
    fn is_listed(&self, network: Network, id: NativeId) -> bool;

    /// The DMs that were last in use, for a platform that does not list them.
    fn recent_dms(&self, network: Network, most: u32) -> Result<Vec<ChatId>, NotStored>;

    /// The time up to which `network` has handed everything over. `None` before its first.
    fn checkpoint(&self, network: Network) -> Result<Option<Timestamp>, NotStored>;

    fn set_checkpoint(&self, network: Network, at: Timestamp) -> Result<(), NotStored>;
}

/// The database cannot be written. The adapter keeps the event and offers it again.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotStored(pub String);
