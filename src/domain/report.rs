//! A message that members have reported to the staff.

use serde::{Deserialize, Serialize};

use super::{PostId, TranscriptId};
use crate::chat::{Address, MessageId, Name, Place, Untrusted, UserId};

/// All the reports of one message, and what the staff have done about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub id: String,
    pub place: Place,
    pub message: MessageId,
    /// `None` for the bot itself.
    pub author: Option<(UserId, Name)>,
    /// The start of the message when it was first reported, which no edit changes.
    pub text: Untrusted,
    pub link: Option<String>,
    /// The staff's chat, and the post there.
    pub shown: (Address, PostId),
    pub reporters: Vec<Reporter>,
    /// Each that was asked for, with the transcript of that request.
    pub responses: Vec<(Response, TranscriptId)>,
    pub is_closed: bool,
}

/// Someone who has reported a message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reporter {
    pub id: UserId,
    pub name: Name,
    pub reason: Untrusted,
}

/// What the staff can do about a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    Delete,
    TimeOut,
    Ban,
    Dismiss,
}
