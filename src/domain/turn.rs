//! A turn as it is queued.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::capacity::Capacity;
use super::ids::{TranscriptId, TurnId};
use super::post::NewPost;
use crate::chat::{Address, Attachment, MessageId, Place, Untrusted, UserId};
use crate::context::{Attention, Entry, Image};
use crate::policy::{Member, Voice};

/// A queue of turns, which run one at a time, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lane(pub String);

impl Lane {
    /// The queue of a session's own messages.
    pub fn of_session(session: Address) -> Self {
        Self(session.to_string())
    }

    /// For requests that wait only behind that person's own, so that nobody can take every slot.
    pub fn of_side_requests(session: Address, person: UserId) -> Self {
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
    /// Whether it may pass a crowd: it is from staff, or it follows their decision on a card.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub urgent: bool,
    /// How often it has been put off because the model was down.
    #[serde(default)]
    pub failures: u32,
    /// Set if it only adds to this earlier message of its sender's, whose turn has not begun.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub continues: Option<MessageId>,
    /// Whether its message is in the channel, although it is answered in a thread.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub opened_its_thread: bool,
    /// The staff's chat, if the request was made there about `place`. Answers go there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_in: Option<Address>,
}

impl Request {
    /// With the requester as its only voice.
    pub fn new(requester: Member, place: Place, message: Option<MessageId>, work: Work) -> Self {
        let voices = vec![Voice::from(&requester)];
        let attachments = Vec::new();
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
            urgent: false,
            failures: 0,
            continues: None,
            opened_its_thread: false,
            asked_in: None,
        }
    }

    /// What the requester wrote, if a person's message is to be answered.
    pub fn words(&self) -> &str {
        match &self.work {
            Work::Answer(Entry::Said(said)) => said.text.raw(),
            _ => "",
        }
    }

    /// The pictures of the call whose result it brings.
    pub fn images(&self) -> Vec<Image> {
        self.pictures.iter().filter_map(|it| Image::from_base64(it)).collect()
    }

    /// Nobody addressed the bot, so silence is an answer.
    pub fn is_optional(&self) -> bool {
        matches!(&self.work, Work::Answer(Entry::Said(said)) if said.attention == Attention::Optional)
    }
}

/// What a turn is to do.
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
    /// Sum up what was said in the chat since then.
    CatchUp(Timestamp),
}

/// A request with its place in the queue and in a transcript.
#[derive(Clone, Debug)]
pub struct Turn {
    pub id: TurnId,
    pub transcript: TranscriptId,
    /// An earlier attempt got as far as its first step.
    pub started: bool,
    pub request: Request,
}

impl Turn {
    /// Where it was asked for.
    pub fn address(&self) -> Address {
        self.request.place.address
    }

    /// The span for its work, so that every line of the log names its chat and turn.
    pub fn span(&self) -> tracing::Span {
        tracing::error_span!("turn", chat = %self.address(), id = %self.id)
    }

    /// Where its entries go.
    pub fn page(&self) -> (TranscriptId, TurnId) {
        (self.transcript, self.id)
    }

    /// Where its answers go.
    pub fn reply(&self) -> NewPost {
        let to = self.request.asked_in.unwrap_or(self.address());
        let head = NewPost::written(to, self.transcript, self.request.requester.id());
        NewPost { reply_to: self.request.message, urgent: self.request.urgent, ..head }
    }
}
