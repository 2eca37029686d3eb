//! Reviews a text before it is published: against the evidence, and then by a checker.
//! A review can only block.

mod checker;
mod citable;
mod citations;
mod evidence;
mod piece;

use std::collections::BTreeSet;

pub use citable::citations_for;
pub use citations::Citations;
pub(super) use evidence::source_of;
pub use piece::Piece;

use self::evidence::texts;
use crate::domain::{Capacity, Turn};
use crate::gate::{Proposal, Refusal};
use crate::policy::{Decision, JudgedCall, Review};
use crate::services::{Services, consult};
use crate::store::{Result, Store};

/// The steps that a text must pass, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    Validators,
    Evidence,
    Checker,
}

/// Why a text may not be published.
#[derive(Clone, Debug)]
pub struct Objection {
    pub check: Check,
    pub findings: Vec<String>,
}

impl Objection {
    /// An objection, if there are any `findings`.
    pub fn unless_empty(check: Check, findings: Vec<String>) -> Option<Self> {
        (!findings.is_empty()).then_some(Self { check, findings })
    }
}

/// Checks `piece` as `review` demands, and returns the first objection.
pub async fn review(
    store: &Store,
    services: &Services,
    review: &Review,
    piece: &Piece<'_>,
) -> Result<Option<Objection>> {
    let unfounded =
        if review.evidence { evidence::unfounded(piece.text, piece.sources) } else { Vec::new() };
    let rubric = review.rubric.as_ref().and_then(|name| services.config.rubric(name));
    let Some(rubric) = rubric.filter(|_| unfounded.is_empty()) else {
        return Ok(Objection::unless_empty(Check::Evidence, unfounded));
    };
    let model = match &review.checker {
        Some(name) => services.models.get(Some(name)),
        None => services.model_for(piece.turn.request.place.address),
    };
    let prompt = checker::prompt(&rubric, piece, model.prompt_budget());
    let findings =
        match consult(store, &services.config, model, &piece.turn.request, &prompt).await? {
            Some(answer) => checker::findings(&rubric, &services.config.masker.mask(&answer)),
            None => vec!["the checker gave no verdict: the model gave no answer".into()],
        };
    Ok(Objection::unless_empty(Check::Checker, findings))
}

/// Reviews a call's text as its rules demand. No review is spent on a call that they deny.
pub(super) async fn review_call(
    store: &Store,
    services: &Services,
    turn: &Turn,
    call: &Proposal,
) -> Result<Option<Refusal>> {
    let rules = services.config.at(turn.address()).rules;
    let request = &turn.request;
    if !rules.rules().iter().any(|rule| rule.review.is_some() && rule.names_tool(&call.tool)) {
        return Ok(None);
    }
    let voices = store.read(|db| db.voices().of(turn.transcript))?;
    let judged =
        JudgedCall { chat: request.place.address, tool: &call.tool, arguments: &call.arguments };
    if matches!(rules.decide(&request.requester.roles, &voices, judged).decision, Decision::Deny(_))
    {
        return Ok(None);
    }
    let matching = rules.matching_anyone(&request.requester.roles, &voices, judged);
    let reviews: BTreeSet<_> = matching.filter_map(|rule| rule.review.clone()).collect();
    let transcript = match request.capacity {
        Capacity::Delegate { parent } => parent,
        _ => turn.transcript,
    };
    let sources = store.read(|db| db.sources().of(transcript))?;
    let task = format!("Publish with the tool {}.", call.tool);
    let text = texts(&call.arguments.clone().into());
    for demanded in &reviews {
        let piece = Piece { turn, task: &task, text: &text, sources: &sources };
        if let Some(objection) = review(store, services, demanded, &piece).await? {
            return Ok(Some(Refusal::Blocked(objection.findings.join("\n"))));
        }
    }
    Ok(None)
}
