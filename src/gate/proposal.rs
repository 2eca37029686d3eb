//! A call on its way to the gate, and what is stored of it there.

use std::sync::Arc;

use async_trait::async_trait;

use super::Arguments;
use super::refusal::Refusal;
use crate::chat::{Address, Place};
use crate::context::{MemoryId, ToolSpec};
use crate::domain::{Call, Capacity, Caution, Detail, Effects, Origin, Turn};
use crate::policy::Voice;
use crate::store::{Db, Result};
use crate::token;

const ID_LENGTH: usize = 10;

/// A call that fits its tool's schema, with its arguments in normal form.
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub tool: String,
    pub arguments: Arguments,
    /// For an MCP tool: its server, and how that describes it now.
    pub source: Option<(String, Arc<ToolSpec>)>,
    pub target: Option<Target>,
    pub effects: Effects,
}

/// A call as it is put to the gate.
pub struct Submission {
    pub origin: Origin,
    pub proposal: Proposal,
    /// Set if a clean replay has made the call too: the only voices that were in that prompt.
    pub replayed: Option<Vec<Voice>>,
    /// The round whose calls may share a card, which `write_cards` then writes. With `None` the
    /// call gets a card of its own at once.
    pub round: Option<String>,
}

impl Submission {
    /// A call that stands by itself.
    pub fn alone(origin: Origin, proposal: Proposal) -> Self {
        Self { origin, proposal, replayed: None, round: None }
    }
}

/// Looks a call over before anyone is asked to approve it.
#[async_trait]
pub trait Inspector: Sync {
    /// What its arguments name, for its card, or why it could only fail.
    async fn inspect(&self, call: &Call) -> Result<Vec<Detail>, Refusal>;
}

/// The inspector of a call that no tool runs.
pub struct NoInspection;

#[async_trait]
impl Inspector for NoInspection {
    async fn inspect(&self, _: &Call) -> Result<Vec<Detail>, Refusal> {
        Ok(Vec::new())
    }
}

/// What a call would write to, where that can make it need a card.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// Words may be leaving their audience.
    Chat(Address),
    /// Not every voice may be entitled to change it.
    Note(MemoryId),
    /// Not every voice may be entitled to cancel it.
    Reminder(i64),
}

impl Proposal {
    /// A call that no tool has checked: one to be turned away, or a job's draft.
    pub fn attempt(tool: &str, arguments: Arguments) -> Self {
        Self {
            tool: tool.to_owned(),
            arguments,
            source: None,
            target: None,
            effects: Effects::READS,
        }
    }

    /// A digest of how an MCP server describes the tool now.
    pub(super) fn tool_digest(&self) -> Option<String> {
        self.source.as_ref().map(|(_, spec)| token::digest(&[&serde_json::json!(spec).to_string()]))
    }

    /// Why the call needs a card even if a rule allows it.
    pub(super) fn caution(&self, db: &Db<'_>, place: &Place) -> Result<Option<Caution>> {
        Ok(match &self.source {
            Some((server, spec)) if !db.pins().accepts(server, spec)? => Some(Caution::ToolChanged),
            _ => match self.target {
                Some(Target::Chat(to)) if !place.reaches(to) => Some(Caution::LeavesAudience),
                _ => None,
            },
        })
    }
}

/// The call that is stored for `proposal`, with the voices behind it.
pub(super) fn stored(db: &Db<'_>, turn: &Turn, origin: Origin, proposal: Proposal) -> Result<Call> {
    let job_acts = turn.request.capacity.job().is_some() && proposal.effects.right.is_some();
    Ok(Call {
        id: token::random(ID_LENGTH),
        caution: if job_acts {
            Some(Caution::JobActs)
        } else {
            proposal.caution(db, &turn.request.place)?
        },
        right: proposal.effects.right,
        asked_in: turn.request.asked_in,
        tool_digest: proposal.tool_digest(),
        tool: proposal.tool,
        arguments: proposal.arguments,
        requester: turn.request.requester.clone(),
        place: turn.request.place.clone(),
        message: turn.request.message,
        // A delegate cannot speak, so what comes of its card is told to the turn that sent it.
        transcript: match turn.request.capacity {
            Capacity::Delegate { parent } => parent,
            Capacity::Chat | Capacity::Job { .. } => turn.transcript,
        },
        turn: turn.id,
        origin,
        capacity: turn.request.capacity.clone(),
        // With `/run` there is no prompt, so nobody else can have steered the call.
        voices: if origin == Origin::Command {
            Vec::new()
        } else {
            db.voices().of(turn.transcript)?
        },
        rules: Vec::new(),
        approvers: Vec::new(),
        approved_in: None,
        card: None,
        replayed: None,
        details: Vec::new(),
    })
}
