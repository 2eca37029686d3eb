//! Takes the calls of one round to the gate, and stores what became of each.

use super::conversation::Conversation;
use super::outcome::{Outcome, WAITING};
use crate::chat::{Body, Untrusted};
use crate::context::{Entry, ToolCall};
use crate::gate::{Arguments, Proposal, Refusal, Verdict};
use crate::policy::Voice;
use crate::store::{Db, Origin, Result};

const CALLS_PER_ROUND: usize = 16;
const ATTEMPTS: usize = 2;

/// The calls that have failed in this turn, once for each time.
#[derive(Default)]
pub(super) struct Failures(Vec<Proposal>);

impl Failures {
    fn are_too_many(&self, call: &Proposal) -> bool {
        self.0.iter().filter(|failed| *failed == call).count() >= ATTEMPTS
    }

    fn add(&mut self, call: &Proposal, times: usize) {
        self.0.extend(std::iter::repeat_n(call, times).cloned());
    }
}

impl Conversation<'_> {
    /// Returns whether any call now waits on a card.
    pub(super) async fn call_tools(&mut self, calls: &[ToolCall]) -> Result<bool> {
        let (store, config) = (&self.gateway.store, &self.setup.config);
        let mut waits = false;
        for (index, call) in calls.iter().enumerate() {
            let (attempt, verdict) = self.submit(call, index).await?;
            match verdict {
                Verdict::Run(permit) => {
                    let outcome = tokio::select! {
                    biased;
                    outcome = Outcome::of(self.setup, *permit) => outcome,
                    never = self.draft.status(&attempt.tool) => match never {},
                    };
                    // A call that may have taken effect gets no second attempt.
                    let times =
                        if outcome.is_unknown() { ATTEMPTS } else { outcome.failed().into() };
                    self.failures.add(&attempt, times);
                    store.write(|db| {
                        outcome.record(db, config)?;
                        db.finish_draft(self.turn, &Body::default())?;
                        self.result(db, call, outcome.text.raw(), outcome.failed(), &outcome.voices)
                    })?;
                }
                Verdict::Wait => {
                    waits = true;
                    store.write(|db| self.result(db, call, WAITING, false, &[]))?;
                }
                Verdict::Refuse(refusal) => {
                    self.failures.add(&attempt, 1);
                    let text = format!("[BLOCKED] The call did not run: {}", refusal.reason());
                    store
                        .write(|db| self.result(db, call, &config.masker.mask(&text), true, &[]))?;
                }
            }
        }
        Ok(waits)
    }

    async fn submit(&self, call: &ToolCall, index: usize) -> Result<(Proposal, Verdict)> {
        let (gate, config) = (&self.gateway.gate, &self.setup.config);
        let arguments = parse(&call.arguments);
        let written = Proposal::attempt(&call.name, arguments.clone().unwrap_or_default());
        let proposed = match arguments {
            _ if index >= CALLS_PER_ROUND => {
                Err(Refusal::Invalid(format!("make at most {CALLS_PER_ROUND} calls at once.")))
            }
            Some(arguments) => self.setup.tools.propose(&call.name, arguments).await,
            None => Err(Refusal::Invalid("the arguments are not a JSON object.".into())),
        };
        let attempt = proposed.clone().unwrap_or(written);
        let verdict = match proposed {
            _ if self.failures.are_too_many(&attempt) => Err(Refusal::KeepsFailing),
            proposed => proposed,
        };
        let verdict = match verdict {
            Ok(proposal) => gate.submit(config, self.turn, Origin::Model, proposal).await?,
            Err(why) => gate.turn_away(config, self.turn, Origin::Model, attempt.clone(), why)?,
        };
        Ok((attempt, verdict))
    }

    fn result(
        &self,
        db: &Db<'_>,
        call: &ToolCall,
        text: &str,
        failed: bool,
        voices: &[Voice],
    ) -> Result<()> {
        let entry = Entry::Result { call_id: call.id.clone(), text: Untrusted::new(text), failed };
        db.append(self.turn.page(), None, &entry, voices).map(drop)
    }
}

/// Models write "no arguments" in several ways.
fn parse(arguments: &str) -> Option<Arguments> {
    match arguments.trim() {
        "" | "null" => Some(Arguments::new()),
        json => serde_json::from_str(json).ok(),
    }
}
