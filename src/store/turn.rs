//! A turn as it is queued.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::json::stored_as_inner;
use super::{Capacity, NewPost, TranscriptId};
use crate::chat::{Address, Attachment, MessageId, Place, Untrusted, UserId};
use crate::context::{Attention, Entry};
use crate::policy::{Member, Voice};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TurnId(pub(super) i64);

impl TurnId {
    /// For an entry that no queued turn wrote.
    pub const NONE: Self = Self(0);
}

/// The turns of one lane run one at a time, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lane(String);
stored_as_inner!(TurnId, Lane);

impl Lane {
    pub fn of_session(session: Address) -> Self {
        Self(session.to_string())
    }

    /// For requests that wait only behind that person's own, so that nobody can take every slot.
    pub fn beside(session: Address, person: UserId) -> Self {
        Self(format!("{session}#{person}"))
    }
}

/// Who asks for what, and where the answer goes. It is fixed on arrival.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub requester: Member,
    pub place: Place,
    /// The message that it came in, which answers reply to.
    pub message: Option<MessageId>,
    /// Those that `work` brings into the transcript.
    pub voices: Vec<Voice>,
    pub work: Work,
    /// `None` for work that the gateway queued itself, which never goes stale.
    #[serde(default)]
    pub sent_at: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// Those of the message that it quotes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub quoted_attachments: Vec<Attachment>,
    /// The pictures, in base64, of the approved call whose result `work` holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<String>,
    /// It is to be answered in a thread that is not open yet.
    #[serde(default)]
    pub wants_thread: bool,
    #[serde(default)]
    pub capacity: Capacity,
}

impl Request {
    /// With the requester as its only voice.
    pub fn new(requester: Member, place: Place, message: Option<MessageId>, work: Work) -> Self {
        let (voices, attachments) = (vec![Voice::from(&requester)], Vec::new());
        Self {
            requester,
            place,
            message,
            voices,
            work,
            sent_at: None,
            attachments,
            quoted_attachments: Vec::new(),
            pictures: Vec::new(),
            wants_thread: false,
            capacity: Capacity::Chat,
        }
    }

    /// What the requester wrote, if a person's message is to be answered.
    pub fn words(&self) -> &str {
        match &self.work {
            Work::Answer(Entry::Said(said)) => said.text.raw(),
            _ => "",
        }
    }

    /// Nobody addressed the bot, so silence is an answer.
    pub fn is_optional(&self) -> bool {
        matches!(&self.work, Work::Answer(Entry::Said(said)) if said.attention == Attention::Optional)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Add this to the transcript, and have the model respond.
    Answer(Entry),
    /// Only add it.
    Record(Entry),
    /// Put a call to the gate, as a person typed it.
    Run(Untrusted),
    TestIdentity,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub id: TurnId,
    pub transcript: TranscriptId,
    /// An earlier attempt got as far as its first step.
    pub started: bool,
    pub request: Request,
}

impl Turn {
    /// Where its entries go.
    pub fn page(&self) -> (TranscriptId, TurnId) {
        (self.transcript, self.id)
    }

    /// Where its answers go.
    pub fn reply(&self) -> NewPost {
        let (to, reply_to) = (self.request.place.address, self.request.message);
        NewPost { to, reply_to, transcript: Some(self.transcript) }
    }
}
