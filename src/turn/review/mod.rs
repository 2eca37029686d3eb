//! Reviews a text before it is published: against the evidence, and then by a checker.
//! A review can only block.

mod checker;
mod evidence;

use std::collections::BTreeSet;

use serde_json::Value;

pub(super) use evidence::source_of;

use super::{Gateway, Setup};
use crate::gate::{Proposal, Refusal};
use crate::policy::{Call, Decision, Review};
use crate::store::{Capacity, Result, Source, Turn};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    Validators,
    Evidence,
    Checker,
}

#[derive(Clone, Debug)]
pub struct Objection {
    pub check: Check,
    pub findings: Vec<String>,
}

impl Objection {
    pub fn unless_empty(check: Check, findings: Vec<String>) -> Option<Self> {
        (!findings.is_empty()).then_some(Self { check, findings })
    }
}

/// A text to review, and what it was written from.
pub struct Piece<'a> {
    /// Whose tokens the checker spends, and in which chat.
    pub turn: &'a Turn,
    pub task: &'a str,
    pub text: &'a str,
    pub sources: &'a [Source],
}

impl Gateway {
    pub async fn review(
        &self,
        setup: &Setup,
        review: &Review,
        piece: &Piece<'_>,
    ) -> Result<Option<Objection>> {
        let unfounded = if review.evidence {
            evidence::unfounded(piece.text, piece.sources)
        } else {
            Vec::new()
        };
        let rubric = review.rubric.as_ref().and_then(|name| setup.config.rubric(name));
        let Some(rubric) = rubric.filter(|_| unfounded.is_empty()) else {
            return Ok(Objection::unless_empty(Check::Evidence, unfounded));
        };
        let model = match &review.checker {
            Some(name) => setup.models.get(Some(name)),
            None => setup.model_for(piece.turn.request.place.address),
        };
        let prompt = checker::prompt(&rubric, piece, model.prompt_budget());
        let findings = match self.consult(model, piece.turn, &prompt).await? {
            Ok(answer) => checker::findings(&rubric, &setup.config.masker.mask(&answer)),
            Err(cause) => vec![format!("the checker gave no verdict: {cause}")],
        };
        Ok(Objection::unless_empty(Check::Checker, findings))
    }

    /// The reviews of every rule that matches for anyone behind the call. None is spent on a call
    /// that the rules deny.
    pub(super) async fn review_call(
        &self,
        setup: &Setup,
        turn: &Turn,
        call: Proposal,
    ) -> Result<Result<Proposal, Refusal>> {
        let (rules, request) = (&setup.config.rules, &turn.request);
        if !rules.rules().iter().any(|rule| rule.review.is_some() && rule.names_tool(&call.tool)) {
            return Ok(Ok(call));
        }
        let voices = self.store.read(|db| db.voices(turn.transcript))?;
        let judged =
            Call { chat: request.place.address, tool: &call.tool, arguments: &call.arguments };
        if matches!(
            rules.decide(&request.requester.roles, &voices, judged).decision,
            Decision::Deny(_)
        ) {
            return Ok(Ok(call));
        }
        let roles: BTreeSet<_> =
            voices.iter().map(|it| &it.roles).chain([&request.requester.roles]).collect();
        let matching = roles.into_iter().flat_map(|roles| rules.matching(roles, judged));
        let reviews: BTreeSet<_> = matching.filter_map(|(_, rule)| rule.review.clone()).collect();
        let transcript = match request.capacity {
            Capacity::Delegate { parent } => parent,
            _ => turn.transcript,
        };
        let sources = self.store.read(|db| db.sources(transcript))?;
        let (task, text) = (
            format!("Publish with the tool {}.", call.tool),
            texts(&call.arguments.clone().into()),
        );
        for review in &reviews {
            let piece = Piece { turn, task: &task, text: &text, sources: &sources };
            if let Some(objection) = self.review(setup, review, &piece).await? {
                return Ok(Err(Refusal::Blocked(objection.findings.join("\n"))));
            }
        }
        Ok(Ok(call))
    }
}

/// Every string within `value`, a paragraph each.
fn texts(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n\n"),
        Value::Array(items) => items.iter().map(texts).collect(),
        Value::Object(map) => map.values().map(texts).collect(),
        Value::Null | Value::Bool(_) | Value::Number(_) => String::new(),
    }
}
