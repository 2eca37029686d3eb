//! Clean replay: asks the model again without the voices that stand in a call's way. If it makes the
//! same calls, the other voices alone have produced them.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::meter::Meter;
use super::prompts::{History, system};
use super::proposals::propose_all;
use super::scope::Scope;
use crate::context::{
    Author, EntryId, Layers, Matched, Prompt, Sieve, ToolCall, ToolSpec, memory_block,
    session_context,
};
use crate::domain::Turn;
use crate::gate::{Arguments, Proposal, Refusal};
use crate::policy::{JudgedCall, Voice};
use crate::services::Services;
use crate::store::{Db, Result};

/// What stands in a later replay for an argument that was not matched.
const UNMATCHED: &str = "(left out)";

/// The calls that a replay has made too.
struct Match {
    /// Those of its prompt, without their names.
    voices: BTreeSet<Voice>,
    /// The round's calls, each with the replay's own remarks.
    proposals: Vec<Proposal>,
}

/// One round's calls, as the model wrote them and in normal form.
pub(super) struct Round<'a> {
    /// The entry that holds them.
    pub entry: EntryId,
    pub calls: &'a [ToolCall],
    pub proposals: &'a [Result<Proposal, Refusal>],
}

/// The replays of one turn.
pub(super) struct Replays<'a> {
    scope: &'a Scope<'a>,
    /// The last match, with the entry of its round.
    matched: Option<(EntryId, Match)>,
    /// After one that does not match there are no more, or planted text could fish for a match.
    pub has_failed: bool,
}

impl<'a> Replays<'a> {
    /// Before the turn's first.
    pub fn new(scope: &'a Scope<'a>) -> Self {
        Self { scope, matched: None, has_failed: false }
    }

    /// If only voices stand in the way of the round's call `index`, and a replay without them makes
    /// the round's calls: that call as it is to run, and the voices that were left.
    pub async fn vouch_for(
        &mut self,
        round: &Round<'_>,
        index: usize,
    ) -> Result<Option<(Proposal, Vec<Voice>)>> {
        let Scope { agent, services, turn, .. } = self.scope;
        let proposals: Option<Vec<_>> = round.proposals.iter().map(|it| it.as_ref().ok()).collect();
        let Some(proposals) = proposals.filter(|_| !services.model_for(turn.address()).is_agent())
        else {
            return Ok(None);
        };
        let Some(proposal) = proposals.get(index) else { return Ok(None) };
        let Some(kept) = agent.runner.gate.voices_for_replay(&services.config, turn, proposal)?
        else {
            return Ok(None);
        };
        let serves = |(entry, found): &&(EntryId, Match)| {
            *entry == round.entry && found.voices.is_subset(&kept)
        };
        if self.matched.as_ref().filter(serves).is_none()
            && !self.has_failed
            && let Some(prompt) = self.prompt(round.entry, &kept).await?
        {
            match self.replay(&prompt, round, &proposals, &kept).await? {
                Some(found) => self.matched = Some((round.entry, found)),
                None => self.has_failed = true,
            }
        }
        let Some((_, found)) = self.matched.as_ref().filter(serves) else { return Ok(None) };
        Ok(found
            .proposals
            .get(index)
            .map(|it| (it.clone(), found.voices.iter().cloned().collect())))
    }

    /// The prompt before the entry `round`, with no voice in it but those `kept`.
    async fn prompt(&self, round: EntryId, kept: &BTreeSet<Voice>) -> Result<Option<Prompt>> {
        let Scope { agent, services, turn, .. } = self.scope;
        let settings = services.config.at(turn.address());
        let tools = services.tools.offered(settings, &turn.request.capacity).await;
        let read = |db: &Db<'_>| clean_layers(db, services, turn, (round, kept), tools);
        let Some(mut layers) = agent.store.snapshot(read)? else { return Ok(None) };
        layers.fit(services.model_for(turn.address()).room(turn.transcript.into()).prompt);
        Ok(Some(layers.into_prompt()))
    }

    /// Asks the model once. Nothing of its answer is shown, stored or run.
    async fn replay(
        &self,
        prompt: &Prompt,
        round: &Round<'_>,
        first: &[&Proposal],
        kept: &BTreeSet<Voice>,
    ) -> Result<Option<Match>> {
        let Scope { agent, services, turn, .. } = self.scope;
        let mut meter = Meter::new(&agent.store, services, turn).without_retries();
        let answer = meter.complete(prompt, &mut |_| ()).await;
        let calls = answer
            .inspect_err(|error| tracing::warn!(%error, "a replay got no answer"))
            .map(|it| it.calls)
            .unwrap_or_default();
        let second = propose_all(services, &calls).await;
        let compare = |(first, second): (&&Proposal, &Result<Proposal, Refusal>)| {
            self.compare(first, second.as_ref().ok()?)
        };
        let proposals: Option<Vec<_>> = first.iter().zip(&second).map(compare).collect();
        let Some(proposals) = proposals.filter(|_| first.len() == second.len()) else {
            tracing::info!("a clean replay did not make the same calls");
            return Ok(None);
        };
        let second: Vec<_> = second.iter().flatten().collect();
        let pairs = || first.iter().zip(&second);
        let calls = round.calls.iter().zip(pairs()).map(|(call, (first, second))| ToolCall {
            id: call.id.clone(),
            name: first.tool.clone(),
            arguments: services
                .config
                .masker
                .mask(&in_common(&first.arguments, &second.arguments).to_string())
                .into_owned(),
        });
        let is_exact = pairs().all(|(first, second)| first.arguments == second.arguments);
        let matched = Matched { voices: kept.clone(), calls: calls.collect(), is_exact };
        meter.settle(|db| db.entries().set_matched(round.entry, &matched)).await?;
        Ok(Some(Match { voices: matched.voices, proposals }))
    }

    /// `first` with the remarks of `second`, if the two are the same in all that must match.
    fn compare(&self, first: &Proposal, second: &Proposal) -> Option<Proposal> {
        let turn = self.scope.turn;
        let judged =
            JudgedCall { chat: turn.address(), tool: &first.tool, arguments: &first.arguments };
        let rules = self.scope.services.config.at(turn.address()).rules;
        let free = rules.free_arguments(&turn.request.requester.roles, judged);
        let is_remark = |key: &str| first.effects.remarks.contains(&key) && !free.contains(&key);
        let must_match = |key: &&String| !free.contains(&key.as_str()) && !is_remark(key);
        let mut keys = first.arguments.keys().chain(second.arguments.keys()).filter(must_match);
        if first.tool != second.tool
            || keys.any(|key| first.arguments.get(key) != second.arguments.get(key))
        {
            return None;
        }
        let mut call = first.clone();
        call.arguments.retain(|key, _| !is_remark(key));
        call.arguments
            .extend(second.arguments.clone().into_iter().filter(|(key, _)| is_remark(key)));
        Some(call)
    }
}

/// The arguments of `second`, with nothing left of those in which `first` differs.
fn in_common(first: &Arguments, second: &Arguments) -> Value {
    let shared = |(key, value): (&String, &Value)| {
        (key.clone(), if first.get(key) == Some(value) { value.clone() } else { UNMATCHED.into() })
    };
    Value::Object(second.iter().map(shared).collect())
}

/// The layers of a replay. It shows no title, since whoever chose that is no voice of the gate's.
fn clean_layers(
    db: &Db<'_>,
    services: &Services,
    turn: &Turn,
    (round, kept): (EntryId, &BTreeSet<Voice>),
    tools: Vec<Arc<ToolSpec>>,
) -> Result<Option<Layers>> {
    let about = db.transcripts().get(turn.transcript)?;
    let history = History::read(db, services, about.id)?;
    let mut voices = db.voices().with_first_entries(about.id)?.into_iter();
    let other = voices.find(|(voice, _)| !kept.contains(&voice.clone().nameless()));
    let sieve = Sieve { kept, mixed_from: other.map_or(round, |(_, first)| first), tools: &tools };

    let mut traced =
        db.entries().traced(about.id, history.lines.first().map_or(round, |it| it.id))?;
    traced.retain(|it| it.line.id < round);
    traced
        .iter_mut()
        .filter(|it| it.line.id <= about.pruned_through)
        .for_each(|it| it.line.prune());
    let Some(entries) = sieve.cut_down(&traced, turn.id.0) else { return Ok(None) };

    let mut notes = Vec::new();
    for (_, note) in db.prompt_notes().of(about.id)? {
        if sieve.keeps(&db.prompt_notes().voices_of(&note)?) {
            notes.push(note);
        }
    }
    let parts = [
        Some(session_context(&about.place, None, &Author::from(&turn.request.requester.sender))),
        memory_block(&notes.iter().collect::<Vec<_>>(), &services.config.masker),
        history.summary.filter(|it| it.through < sieve.mixed_from).map(|it| it.render()),
    ];
    Ok(Some(Layers {
        system: system(services, about.place.address),
        session: parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n"),
        transcript: entries.iter().map(|it| it.render(history.shared)).collect(),
        tools,
    }))
}
