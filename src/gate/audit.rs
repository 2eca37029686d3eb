//! What the audit log says of each decision.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::chat::{Address, Name, UserId};
use crate::domain::Call;
use crate::policy::{Member, Roles, Voice};
use crate::store::{Db, Result};

/// A busy channel has thousands of voices; a row names this many and counts them all.
const MOST_VOICES: usize = 100;

/// What a row of the audit log records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// It runs unasked.
    Allowed,
    /// The gate turned it away.
    Refused,
    Asked,
    /// It repeats a pending call.
    Joined,
    /// One approval of several.
    Endorsed,
    /// Someone pressed who may not.
    PressRefused,
    Approved,
    Denied,
    Expired,
    Cancelled,
    Done,
    Failed,
    Unknown,
    Granted,
    Revoked,
    Paused,
    Resumed,
    /// A setting was chosen or reset from the chat.
    Configured,
}

/// One row of the audit log.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub at: Timestamp,
    pub outcome: Event,
    pub session: Address,
    /// Shared by all the rows of one call.
    pub call: Option<String>,
    pub tool: Option<String>,
    pub arguments: Value,
    pub requester: Option<Party>,
    pub voices: Vec<Party>,
    pub voice_count: usize,
    pub rules: Vec<usize>,
    pub approvers: Vec<Party>,
    /// Who pressed or gave the command.
    pub actor: Option<Party>,
    pub reason: String,
}

/// Outside text has no id and no name.
#[derive(Debug, Serialize, Deserialize)]
pub struct Party {
    pub id: Option<UserId>,
    pub name: Option<Name>,
    pub roles: Roles,
}

impl From<&Voice> for Party {
    fn from(voice: &Voice) -> Self {
        let (id, name) = voice.speaker.clone().unzip();
        Self { id, name, roles: voice.roles.clone() }
    }
}

impl From<&Member> for Party {
    fn from(member: &Member) -> Self {
        Self::from(&Voice::from(member))
    }
}

impl Record {
    /// A row that is about no call.
    pub(super) fn new(outcome: Event, session: Address, actor: Option<&Member>) -> Self {
        Self {
            at: Timestamp::now(),
            outcome,
            session,
            call: None,
            tool: None,
            arguments: Value::Null,
            requester: None,
            voices: Vec::new(),
            voice_count: 0,
            rules: Vec::new(),
            approvers: Vec::new(),
            actor: actor.map(Party::from),
            reason: String::new(),
        }
    }

    /// Appends it to the log.
    pub(super) fn write(&self, db: &Db<'_>) -> Result<()> {
        db.audit().append(serde_json::json!(self).to_string())
    }
}

/// Appends a row about a setting of the chat `at`. No `value` means that it was reset.
pub fn log_setting(
    db: &Db<'_>,
    at: Address,
    by: &Member,
    key: &str,
    value: Option<&str>,
) -> Result<()> {
    Record {
        arguments: serde_json::json!({ key: value }),
        ..Record::new(Event::Configured, at, Some(by))
    }
    .write(db)
}

/// Appends a row about `call`.
pub(super) fn call(
    db: &Db<'_>,
    call: &Call,
    outcome: Event,
    actor: Option<&Member>,
    reason: &str,
) -> Result<()> {
    let record = Record {
        call: Some(call.id.clone()),
        tool: Some(call.tool.clone()),
        arguments: call.arguments.clone().into(),
        requester: Some((&call.requester).into()),
        voices: call.voices.iter().take(MOST_VOICES).map(Party::from).collect(),
        voice_count: call.voices.len(),
        rules: call.rules.clone(),
        approvers: call.approvers.iter().map(Party::from).collect(),
        reason: reason.to_owned(),
        ..Record::new(outcome, call.place.address, actor)
    };
    tracing::info!(tool = call.tool, requester = %call.requester.id(), session = %record.session, ?outcome, reason, "call");
    record.write(db)
}
