//! A tool call, and the card that asks for its approval.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::NewPost;
use super::capacity::Capacity;
use super::ids::{PostId, TranscriptId, TurnId};
use crate::chat::{Address, Mention, MessageId, Name, NativeId, Place, Right, Untrusted, UserId};
use crate::policy::{Arguments, GrantScope, JudgedCall, Member, Need, Voice};

/// How far a call has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallState {
    Pending,
    Approved,
    Denied,
    Expired,
    Running,
    Done,
    Unknown,
}

impl CallState {
    /// Its name in the database.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Approved => "approved",
            Self::Denied => "denied",
            Self::Expired => "expired",
            Self::Running => "running",
            Self::Done => "done",
            Self::Unknown => "unknown",
        }
    }
}

/// A tool call that has reached the gate, with everything that a decision on it rests on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub tool: String,
    pub arguments: Arguments,
    pub requester: Member,
    pub place: Place,
    /// The message that led to it.
    pub message: Option<MessageId>,
    pub transcript: TranscriptId,
    pub turn: TurnId,
    pub origin: Origin,
    #[serde(default)]
    pub capacity: Capacity,
    pub voices: Vec<Voice>,
    /// The numbers of the rules that decided.
    pub rules: Vec<usize>,
    /// Distinct people, in the order that they pressed.
    pub approvers: Vec<Member>,
    /// Where they pressed, which is where their roles count.
    #[serde(default)]
    pub approved_in: Option<Place>,
    pub card: Option<Card>,
    #[serde(default)]
    pub caution: Option<Caution>,
    /// A digest of the tool's description and schema when the call was made.
    #[serde(default)]
    pub tool_digest: Option<String>,
    /// Set if a clean replay has made the call too: the only voices that were in that prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replayed: Option<Vec<Voice>>,
    /// What the gateway has looked up for its card.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Detail>,
    /// The platform's right that it uses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub right: Option<Right>,
    /// The staff's chat, if it was asked for from there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_in: Option<Address>,
}

impl Call {
    /// Where it was asked for.
    pub fn address(&self) -> Address {
        self.place.address
    }

    /// Where its requester is told what becomes of it.
    pub fn notice(&self) -> NewPost {
        NewPost::notice(self.asked_in.unwrap_or(self.address()), self.message)
    }

    /// The voices that may have steered it: after a replay, those that made it by themselves.
    pub fn steering_voices(&self) -> &[Voice] {
        self.replayed.as_deref().unwrap_or(&self.voices)
    }

    /// The span for its work, so that every line of the log names the call, its chat and its turn.
    pub fn span(&self) -> tracing::Span {
        tracing::error_span!("call", id = %self.id, tool = %self.tool, chat = %self.address(), turn = %self.turn)
    }

    /// What the rules see of it.
    pub fn judged(&self) -> JudgedCall<'_> {
        JudgedCall { chat: self.place.address, tool: &self.tool, arguments: &self.arguments }
    }
}

/// Something that a call's arguments name, as the gateway found it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    Person(UserId, Name),
    Chat(Address, Name),
    /// The text of a note that the call would change.
    Note(Untrusted),
    /// The text of a reminder that the call would cancel.
    Reminder(Untrusted),
    Role(NativeId, Name),
    /// One message, with its author unless that is the bot, and its words if they are known.
    Message {
        id: MessageId,
        author: Option<(UserId, Name)>,
        text: Untrusted,
    },
    /// The messages that a purge deletes, and whether its period holds more than that.
    Purge {
        messages: Vec<MessageId>,
        leaves_some: bool,
    },
}

/// Why a call goes on a card each time, even if a rule allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    ToolChanged,
    LeavesAudience,
    /// Not every voice behind it may change the note that it names.
    ChangesMemory,
    /// Not every voice behind it may cancel the reminder that it names.
    CancelsReminder,
    /// It is a platform action, and nobody in the chat has asked for it.
    JobActs,
}

impl Caution {
    /// Whether the requester's own press is not enough.
    pub fn is_for_admins(self) -> bool {
        !matches!(self, Self::ChangesMemory | Self::CancelsReminder | Self::JobActs)
    }
}

/// Who made the call, and so who hears how it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Model,
    /// A person, with `/run`.
    Command,
    /// A job, for its draft to be posted.
    Draft,
    /// An outside agent, whose turn waits for the decision.
    Agent,
}

/// A request for approval: where it is shown, and who may decide it until when. Calls that share
/// one each hold a copy, and are decided together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    pub at: Address,
    pub post: PostId,
    pub needs: Vec<Need>,
    pub pings: Vec<Mention>,
    pub grantable: bool,
    pub expires_at: Timestamp,
    /// What its third button would grant.
    #[serde(default)]
    pub grant_scope: GrantScope,
    /// Set while more calls of this round may join it. It is written only after that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<String>,
    /// The way back to the request, if the card is in another chat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// Where `/pending` has last shown it again, and in which post.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy: Option<(Address, PostId)>,
}
