//! Reviews a text before it is published: against the evidence, and then by a checker.
//! A review can only block.

mod checker;
mod evidence;

use std::collections::BTreeSet;

use serde_json::Value;

pub(super) use evidence::source_of;

use super::{Gateway, Setup};
use crate::gate::{Proposal, Refusal, Verdict};
use crate::policy::{Call, Decision, Review};
use crate::store::{Capacity, Origin, Result, Source, Turn};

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

    /// Reviews a call and submits it. One that already has a `refusal` is only logged.
    pub(super) async fn put_to_gate(
        &self,
        setup: &Setup,
        turn: &Turn,
        origin: Origin,
        call: Proposal,
        refusal: Option<Refusal>,
    ) -> Result<Verdict> {
        let refusal = match refusal {
            None => self.review_call(setup, turn, &call).await?,
            refused => refused,
        };
        match refusal {
            None => self.gate.submit(&setup.config, turn, origin, call).await,
            Some(why) => self.gate.turn_away(&setup.config, turn, origin, call, why),
        }
    }

    /// No review is spent on a call that the rules deny.
    async fn review_call(
        &self,
        setup: &Setup,
        turn: &Turn,
        call: &Proposal,
    ) -> Result<Option<Refusal>> {
        let (rules, request) = (&setup.config.rules, &turn.request);
        if !rules.rules().iter().any(|rule| rule.review.is_some() && rule.names_tool(&call.tool)) {
            return Ok(None);
        }
        let voices = self.store.read(|db| db.voices(turn.transcript))?;
        let judged =
            Call { chat: request.place.address, tool: &call.tool, arguments: &call.arguments };
        if matches!(
            rules.decide(&request.requester.roles, &voices, judged).decision,
            Decision::Deny(_)
        ) {
            return Ok(None);
        }
        let matching = rules.matching_anyone(&request.requester.roles, &voices, judged);
        let reviews: BTreeSet<_> = matching.filter_map(|rule| rule.review.clone()).collect();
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
                return Ok(Some(Refusal::Blocked(objection.findings.join("\n"))));
            }
        }
        Ok(None)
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
