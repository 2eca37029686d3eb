//! The two faces between the core and a platform. An adapter translates and decides nothing.

use std::ops::RangeFrom;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;

use super::{
    Account, Address, Answer, Attachment, Badge, Body, ChatId, Command, Finding, Incoming,
    MessageId, Network, Part, Place, Press, Sender, UserId,
};

#[async_trait]
pub trait Platform: Send + Sync {
    fn network(&self) -> Network;

    /// Hands events to `inbox` in arrival order, reconnecting as needed, until the future is
    /// dropped. It returns only for a fault that trying again cannot mend.
    async fn listen(&self, inbox: Arc<dyn Inbox>) -> Stopped;

    /// Who the token belongs to, or else the cause and the remedy.
    async fn account(&self) -> Result<Account, String> {
        Err("this platform has no accounts".into())
    }

    /// Looks over the bot's switches, and its rights in each of the `listed` groups or servers.
    async fn examine(&self, _listed: &[i64]) -> Vec<Finding> {
        Vec::new()
    }

    /// Splits `body` into messages with nothing lost, and puts its buttons on the last. The same
    /// body always gives the same parts, and a blank one gives none.
    fn render(&self, body: &Body) -> Vec<Part>;

    /// One paced attempt. The outbox does the retrying.
    async fn send(&self, envelope: &Envelope, part: &Part) -> Result<MessageId, SendError>;

    /// Replaces text and buttons. An edit that changes nothing succeeds.
    async fn edit(&self, at: Address, message: MessageId, part: &Part) -> Result<(), SendError>;

    async fn delete(&self, at: Address, message: MessageId) -> Result<(), SendError>;

    /// How often a reply that is still growing may be edited at `at`.
    fn edit_interval(&self, _at: Address) -> Duration {
        Duration::from_secs(1)
    }

    /// Reads no more than `most_bytes`, whatever size was stated.
    async fn download(
        &self,
        _attachment: &Attachment,
        _most_bytes: usize,
    ) -> Result<Vec<u8>, DownloadError> {
        Err(DownloadError::Failed("this platform has no files".into()))
    }

    /// Shows the bot as typing for about five seconds. Failures do not matter.
    async fn typing(&self, at: Address);

    /// Opens a thread or topic beside `place`, on the message `from` if there is one. `None` where
    /// the chat has no such thing, or the bot may not.
    async fn open_thread(
        &self,
        _place: &Place,
        _from: Option<MessageId>,
        _title: &str,
    ) -> Option<Address> {
        None
    }

    /// The badges that `user` holds in `place` now. Someone who has left holds none.
    async fn badges(&self, place: &Place, user: UserId) -> Result<Vec<Badge>, LookupFailed>;

    /// The people who run `chat`, where the platform has no way to mention them all at once.
    async fn admins(&self, _chat: ChatId) -> Result<Vec<Sender>, LookupFailed> {
        Ok(Vec::new())
    }
}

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

    /// A group has a new id, as when it becomes a supergroup.
    async fn moved(&self, from: ChatId, to: ChatId) -> Result<(), NotStored>;

    /// Names the bot's account, before any event. If it was another last time, the core lets go of
    /// that account's posts, and of the ids of messages in the chats whose ids are in
    /// `numbered_by_account`, where they start again.
    fn signed_in(
        &self,
        _account: UserId,
        _numbered_by_account: RangeFrom<i64>,
    ) -> Result<(), NotStored> {
        Ok(())
    }

    /// Whether a Discord server is listed now, by the config or by a claim.
    fn serves_guild(&self, guild: i64) -> bool;

    /// The DMs that were last in use, for a platform that does not list them.
    fn recent_dms(&self, network: Network, most: u32) -> Result<Vec<ChatId>, NotStored>;

    /// The time up to which `network` has handed everything over. `None` before its first.
    fn checkpoint(&self, network: Network) -> Result<Option<Timestamp>, NotStored>;

    fn set_checkpoint(&self, network: Network, at: Timestamp) -> Result<(), NotStored>;
}

pub struct Envelope {
    pub to: Address,
    /// It is sent all the same if that message is gone.
    pub reply_to: Option<MessageId>,
    /// The same for every attempt at one part, and at most 25 characters.
    pub nonce: String,
}

#[derive(Debug, thiserror::Error)]
pub enum SendError {
    /// It did not take effect and may later: a 429, a 5xx, or no connection.
    #[error("{reason}")]
    Busy { reason: String, retry_after: Option<Duration> },
    /// It may have taken effect: the request left, and no answer came.
    #[error("{0}")]
    Unknown(String),
    /// It never will.
    #[error("{0}")]
    Rejected(String),
    /// It will with another token.
    #[error("{0}")]
    Unauthorized(String),
    /// The group goes by this id now.
    #[error("the chat has become {0}")]
    Moved(ChatId),
}

impl SendError {
    /// Whether a request that is safe to repeat is worth repeating.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Busy { .. } | Self::Unknown(_))
    }

    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Busy { retry_after, .. } = self { *retry_after } else { None }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("the file is too large")]
    TooLarge,
    #[error("{0}")]
    Failed(String),
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LookupFailed(pub String);

/// The database cannot be written. The adapter keeps the event and offers it again.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotStored(pub String);

/// Why a platform gave up, with the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Stopped(pub String);
