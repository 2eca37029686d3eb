//! Tool calls that were let through or put on a card.

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::json::{Json, json, now};
use super::{Capacity, Db, PostId, Result, TranscriptId, TurnId, Wake};
use crate::chat::{Address, Mention, MessageId, Place, UserId};
use crate::policy::{Arguments, Call, Member, Need, Voice};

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
    fn as_str(self) -> &'static str {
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredCall {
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
    pub card: Option<Card>,
    #[serde(default)]
    pub caution: Option<Caution>,
    /// A digest of the tool's description and schema when the call was made.
    #[serde(default)]
    pub tool_digest: Option<String>,
}

impl StoredCall {
    /// What the rules see of it.
    pub fn judged(&self) -> Call<'_> {
        Call { chat: self.place.address, tool: &self.tool, arguments: &self.arguments }
    }
}

/// Why a call goes on a card each time, even if a rule allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Caution {
    ToolChanged,
    LeavesAudience,
    /// Not every voice behind it may change the note that it names.
    ChangesMemory,
}

impl Caution {
    /// Whether the requester's own press is not enough.
    pub fn is_for_admins(self) -> bool {
        self != Self::ChangesMemory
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    pub at: Address,
    pub post: PostId,
    pub needs: Vec<Need>,
    pub pings: Vec<Mention>,
    pub grantable: bool,
    pub expires_at: Timestamp,
}

impl Db<'_> {
    pub fn add_call(&self, call: &StoredCall, state: CallState) -> Result<()> {
        let values = params![call.id, state.as_str(), now(), Json(call)];
        self.announce(call);
        self.run("INSERT INTO calls VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// Returns whether the call was still in the state `from`. This is what makes each step once.
    pub fn move_call(&self, call: &StoredCall, from: CallState, to: CallState) -> Result<bool> {
        let sql = "UPDATE calls SET state = ?, call = ? WHERE id = ? AND state = ?";
        self.announce(call);
        Ok(self.run(sql, params![to.as_str(), Json(call), call.id, from.as_str()])? > 0)
    }

    fn announce(&self, call: &StoredCall) {
        if call.card.is_some() {
            self.wake(Wake::Cards);
        }
    }

    pub fn call(&self, id: &str, state: CallState) -> Result<Option<StoredCall>> {
        let sql = "SELECT call FROM calls WHERE id = ? AND state = ?";
        self.one(sql, [id, state.as_str()], stored)
    }

    /// Oldest first.
    pub fn calls(&self, state: CallState) -> Result<Vec<StoredCall>> {
        self.all("SELECT call FROM calls WHERE state = ? ORDER BY rowid", [state.as_str()], stored)
    }

    pub fn calls_of_turn(&self, turn: TurnId, state: CallState) -> Result<Vec<StoredCall>> {
        let sql =
            "SELECT call FROM calls WHERE call ->> '$.turn' = ? AND +state = ? ORDER BY rowid";
        self.all(sql, params![turn, state.as_str()], stored)
    }

    /// Those of `turn` that have not ended yet.
    pub fn open_calls(&self, turn: TurnId) -> Result<Vec<(CallState, StoredCall)>> {
        let mut open = Vec::new();
        for state in [CallState::Pending, CallState::Approved, CallState::Running] {
            open.extend(self.calls_of_turn(turn, state)?.into_iter().map(|call| (state, call)));
        }
        Ok(open)
    }

    pub fn pending_calls_of(&self, requester: UserId) -> Result<Vec<StoredCall>> {
        let sql = "SELECT call FROM calls INDEXED BY calls_requester
                   WHERE state = 'pending' AND call ->> '$.requester.sender.id' = ?";
        self.all(sql, [requester], stored)
    }

    pub fn next_call_to_expire(&self) -> Result<Option<StoredCall>> {
        let sql = "SELECT call FROM calls INDEXED BY calls_expiry
                   WHERE state = 'pending' ORDER BY call ->> '$.card.expires_at' LIMIT 1";
        self.one(sql, [], stored)
    }
}

fn stored(row: &rusqlite::Row<'_>) -> rusqlite::Result<StoredCall> {
    json(row, 0)
}
