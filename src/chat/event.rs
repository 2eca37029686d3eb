//! What arrives from a platform, in the same shape whichever it is.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::body::Sealed;
use super::ids::NativeId;
use super::{Body, CommandName, MessageId, Name, Place, Sender, Untrusted, UserId};

/// A message that has arrived.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incoming {
    pub id: MessageId,
    pub place: Place,
    pub sender: Sender,
    /// Without the mention of the bot.
    pub text: Untrusted,
    pub sent_at: Timestamp,
    /// A DM, a mention of the bot or its own role, or a person's reply to it.
    pub addressed: bool,
    pub quote: Option<Quote>,
    /// The text is someone else's, passed on by the sender.
    pub forwarded: bool,
    pub attachments: Vec<Attachment>,
    /// The bot opened the thread that it is in.
    pub in_own_thread: bool,
    /// The message that its thread was opened on. It joins a transcript once, at its start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thread_starter: Option<Quote>,
    /// The channels and roles that `text` mentions by their ids.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mentioned: Vec<Mentioned>,
}

impl Incoming {
    /// The message of this chat that it replies to, with its author, unless that is the bot.
    pub fn replies_to(&self) -> Option<(MessageId, UserId)> {
        let quote = self.quote.as_ref().filter(|quote| quote.id != self.id)?;
        Some((quote.id, quote.author.as_ref()?.id))
    }
}

/// Someone's joining a group or a server.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Join {
    /// Where the platform announced it.
    pub place: Place,
    pub newcomer: Sender,
    pub at: Timestamp,
}

/// A channel or a role that a message mentions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mentioned {
    /// What stands for it in the text.
    pub written: String,
    /// As people see it, with its sign. Whoever manages the server chose it.
    pub name: Name,
    pub id: NativeId,
}

/// A message that was sent earlier, as it is read back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastMessage {
    pub id: MessageId,
    pub sender: Sender,
    pub text: Untrusted,
    pub sent_at: Timestamp,
    pub forwarded: bool,
    pub addressed: bool,
}

impl From<&Incoming> for PastMessage {
    fn from(message: &Incoming) -> Self {
        let Incoming { id, sent_at, forwarded, addressed, .. } = *message;
        Self {
            id,
            sender: message.sender.clone(),
            text: message.text.clone(),
            sent_at,
            forwarded,
            addressed,
        }
    }
}

/// A file that came with a message and is not fetched yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: Name,
    pub kind: AttachmentKind,
    /// In bytes, as the platform states it.
    pub size: Option<u64>,
    /// What `Files::download` needs. It is stored, so it holds no token.
    pub handle: String,
}

/// What the platform says that a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttachmentKind {
    Image,
    /// A voice note, which its sender spoke.
    Voice,
    /// Any other recording.
    Audio,
    /// Only its bytes tell whether it can be read.
    File,
    /// A video, a sticker, a poll and the like. The name says which.
    Unsupported,
}

/// The message that another replies to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    pub id: MessageId,
    /// `None` for the bot itself.
    pub author: Option<Sender>,
    pub text: Untrusted,
    /// The author passed the text on and did not write it.
    pub forwarded: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
}

/// A chat command, typed or picked from a menu.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    pub name: CommandName,
    pub argument: Untrusted,
    pub place: Place,
    pub sender: Sender,
    /// The message that it was typed in. A slash command has none: its adapter shows the `Answer`.
    pub message: Option<MessageId>,
    /// The message that it replies to, if the command has a use for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<Quote>,
    pub sent_at: Timestamp,
}

/// What a command has to say at once.
#[derive(Clone, Debug)]
pub enum Answer {
    /// Of interest to the caller alone, where the platform can arrange that.
    Private(Body),
    Public(Body),
    /// Whatever follows is posted by itself.
    Accepted,
    /// Cards for the caller alone, a message each. It answers only a command that was not typed.
    Cards(Vec<Sealed>),
}

/// A press on a button.
#[derive(Clone, Debug)]
pub struct Press {
    /// A `Button`'s `data`, or anything at all from a modified client.
    pub data: String,
    pub place: Place,
    pub sender: Sender,
}
