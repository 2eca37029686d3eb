//! What arrives from a platform, in the same shape whichever it is.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Body, CommandName, MessageId, Place, Sender, Untrusted};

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
}

#[derive(Clone, Debug)]
pub struct Command {
    pub name: CommandName,
    pub argument: Untrusted,
    pub place: Place,
    pub sender: Sender,
    /// The message that it was typed in. A slash command has none: its adapter shows the `Answer`.
    pub message: Option<MessageId>,
}

/// What a command has to say at once.
#[derive(Clone, Debug)]
pub enum Answer {
    /// Of interest to the caller alone, where the platform can arrange that.
    Private(Body),
    Public(Body),
    /// Whatever follows is posted by itself.
    Accepted,
}

#[derive(Clone, Debug)]
pub struct Press {
    /// A `Button`'s `data`, or anything at all from a modified client.
    pub data: String,
    pub place: Place,
    pub sender: Sender,
}
