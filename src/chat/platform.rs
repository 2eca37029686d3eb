//! What the core can ask of a platform, one trait for each ability. An adapter translates and decides nothing.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;

use super::event::PastMessage;
use super::{
    Account, Address, Attachment, Badge, Body, ChatId, Deed, Finding, Inbox, MessageId, NativeId,
    Network, Part, Place, Quote, Right, Sender, Survey, UserId,
};
use crate::health::Monitor;

/// One platform. Every one can post messages, and it says which other abilities it has.
#[async_trait]
pub trait Platform: Send + Sync {
    /// The network that its ids belong to.
    fn network(&self) -> Network;

    /// Hands events to `inbox` in arrival order, reconnecting as needed, until the future is
    /// dropped. It returns only for a fault that trying again cannot mend.
    async fn listen(&self, inbox: Arc<dyn Inbox>) -> Stopped;

    /// Where it reports on its connection, if it has one.
    fn monitor(&self) -> Option<&Monitor> {
        None
    }

    /// Its way to post.
    fn messenger(&self) -> &dyn Messenger;

    /// Its way to fetch attachments, if messages have any.
    fn files(&self) -> Option<&dyn Files> {
        None
    }

    /// Its way to open threads, if it has any.
    fn threads(&self) -> Option<&dyn Threads> {
        None
    }

    /// Its way to look up roles, if it gives people any.
    fn standings(&self) -> Option<&dyn Standings> {
        None
    }

    /// Its way to look up a chat that has not been heard from, if it has one.
    fn places(&self) -> Option<&dyn Places> {
        None
    }

    /// Its way to read what was said earlier, if it keeps that for bots.
    fn history(&self) -> Option<&dyn History> {
        None
    }

    /// Its way to act on members and messages, if it has one.
    fn moderation(&self) -> Option<&dyn Moderation> {
        None
    }

    /// Its way to check the set-up, if there is an account to set up.
    fn checkup(&self) -> Option<&dyn Checkup> {
        None
    }
}

/// The platforms that are on.
pub struct Platforms(Vec<Arc<dyn Platform>>);

impl Platforms {
    /// From a list with one for each network.
    pub fn new(platforms: &[Arc<dyn Platform>]) -> Self {
        Self(platforms.to_vec())
    }

    /// Each of them.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Platform> {
        self.0.iter().map(Arc::as_ref)
    }

    /// The one for `network`, unless that is off.
    pub fn get(&self, network: Network) -> Option<&dyn Platform> {
        self.iter().find(|platform| platform.network() == network)
    }
}

/// Posts, edits and deletes the bot's messages.
#[async_trait]
pub trait Messenger: Send + Sync {
    /// Splits `body` into messages with nothing lost, and puts its buttons on the last. The same
    /// body always gives the same parts, and a blank one gives none.
    fn render(&self, body: &Body) -> Vec<Part>;

    /// One paced attempt. The outbox does the retrying.
    async fn send(&self, envelope: &Envelope, part: &Part) -> Result<MessageId, SendError>;

    /// Whether the platform shows a message once, however often it is sent with one nonce.
    fn drops_repeats(&self) -> bool {
        false
    }

    /// The most bytes that a part's file may have. `None` if the platform takes no files.
    fn largest_upload(&self) -> Option<u64> {
        None
    }

    /// Replaces text and buttons. An edit that changes nothing succeeds.
    async fn edit(&self, at: Address, message: MessageId, part: &Part) -> Result<(), SendError>;

    /// Takes one of the bot's messages down.
    async fn delete(&self, at: Address, message: MessageId) -> Result<(), SendError>;

    /// How often a reply that is still growing may be edited at `at`.
    fn edit_interval(&self, _at: Address) -> Duration {
        Duration::from_secs(1)
    }

    /// An address that opens `place`, at `message` if there is one.
    fn link(&self, _place: &Place, _message: Option<MessageId>) -> Option<String> {
        None
    }

    /// Shows the bot as typing for about five seconds. Failures do not matter.
    async fn typing(&self, at: Address);
}

/// Fetches what came with a message.
#[async_trait]
pub trait Files: Send + Sync {
    /// Reads no more than `most_bytes`, whatever size was stated.
    async fn download(
        &self,
        attachment: &Attachment,
        most_bytes: usize,
    ) -> Result<Vec<u8>, DownloadError>;
}

/// Opens threads or topics.
#[async_trait]
pub trait Threads: Send + Sync {
    /// Opens one beside `place`, on the message `from` if there is one. `None` where the chat has no
    /// such thing, or the bot may not.
    async fn open_thread(
        &self,
        place: &Place,
        from: Option<MessageId>,
        title: &str,
    ) -> Option<Address>;
}

/// Reads what was said earlier.
#[async_trait]
pub trait History: Send + Sync {
    /// The newest `most` messages of others in `place` that were sent since `since` and before the
    /// message `before`, oldest first.
    async fn read(
        &self,
        place: &Place,
        since: Timestamp,
        before: Option<MessageId>,
        most: usize,
    ) -> Result<Vec<PastMessage>, LookupFailed>;
}

/// Looks up chats.
#[async_trait]
pub trait Places: Send + Sync {
    /// The group, channel or thread at `address`. `None` if there is none that the bot can see.
    async fn place(&self, address: Address) -> Result<Option<Place>, LookupFailed>;
    /// As `place`, from what the platform has told already, so it never waits.
    fn known_place(&self, address: Address) -> Option<Place>;
}

/// Looks up the standing that the platform gives people.
#[async_trait]
pub trait Standings: Send + Sync {
    /// The badges that `user` holds in `place` now. Someone who has left holds none.
    async fn badges(&self, place: &Place, user: UserId) -> Result<Vec<Badge>, LookupFailed>;

    /// The people who run `chat`, where the platform has no way to mention them all at once.
    async fn admins(&self, _chat: ChatId) -> Result<Vec<Sender>, LookupFailed> {
        Ok(Vec::new())
    }
}

/// Acts on members and messages. It checks nobody's rights: the gate does that.
#[async_trait]
pub trait Moderation: Send + Sync {
    /// How the bot and `people` stand in `place` at this moment.
    async fn survey(&self, place: &Place, people: &[UserId]) -> Result<Survey, LookupFailed>;

    /// The message `id` of `place`. `None` if there is none, or the platform cannot be asked.
    async fn message(&self, _place: &Place, _id: MessageId) -> Result<Option<Quote>, LookupFailed> {
        Ok(None)
    }

    /// Does `deed`, with `note` for the platform's own log if it keeps one.
    async fn act(&self, place: &Place, deed: &Deed, note: &str) -> Result<(), SendError>;

    /// What the platform's own settings call `right`.
    fn name_of(&self, right: Right) -> &'static str;
}

/// Looks over the bot's account for `doctor` and `init`.
#[async_trait]
pub trait Checkup: Send + Sync {
    /// Who the token belongs to.
    async fn account(&self) -> Result<Account, LookupFailed>;

    /// Looks over the bot's switches, and its rights in each of the `listed` groups or servers.
    async fn examine(&self, listed: &[NativeId]) -> Vec<Finding>;

    /// Looks whether the bot holds `rights` in each of the `listed`, and gives the link that grants them.
    async fn examine_rights(&self, _listed: &[NativeId], _rights: &[Right]) -> Vec<Finding> {
        Vec::new()
    }
}

/// Where one part of a post goes.
pub struct Envelope {
    pub to: Address,
    /// It is sent all the same if that message is gone.
    pub reply_to: Option<MessageId>,
    /// The same for every attempt at one part, and at most 25 characters.
    pub nonce: String,
    /// The one person who should see it. Where that cannot be arranged, everyone does.
    pub only_for: Option<UserId>,
}

/// Why a message was not sent, by whether another attempt is safe.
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

    /// How long the platform asked us to wait, if it did.
    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Busy { retry_after, .. } = self { *retry_after } else { None }
    }
}

/// Why a file was not fetched.
#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("the file is too large")]
    TooLarge,
    #[error("{0}")]
    Failed(String),
}

/// Why the platform did not answer a question.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LookupFailed(pub String);

/// Why a platform gave up, with the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Stopped(pub String);
