//! Gathers what the answer of a turn that searched may cite.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::citations::Citations;
use super::evidence::texts;
use crate::calls::outcome::WAITING;
use crate::chat::Untrusted;
use crate::context::{Entry, ToolCall};
use crate::domain::{Source, Turn};
use crate::store::{Db, Result};

/// The tools whose results are a model's own words.
const NO_EVIDENCE: [&str; 2] = ["delegate", "reminder_list"];

/// The check for the answers of `turn`, or `None` if it has used no source. `system` is its system
/// prompt, whose links are the operator's.
pub fn citations_for(db: &Db<'_>, turn: &Turn, system: &str) -> Result<Option<Citations>> {
    // A job has a review of its own, and a delegate's words are checked when its parent repeats them.
    if !turn.request.capacity.speaks() {
        return Ok(None);
    }
    let mut turns = db.sources().citing_turns(turn)?;
    if turns.is_empty() {
        return Ok(None);
    }
    if !turns.contains(&turn.id) {
        turns.push(turn.id);
    }
    let mut entries = Vec::new();
    for id in turns {
        entries.extend(db.entries().of_turn(turn.transcript, id)?);
    }
    // What people wrote comes first, so that a link of theirs still counts once the model has searched for it.
    let mut sources = vec![source(system, &Value::Null)];
    sources.extend(entries.iter().filter_map(|entry| match entry {
        Entry::Said(said) => Some(source(&texts(&json!(said)), &Value::Null)),
        _ => None,
    }));
    sources.extend(results(&entries));
    sources.extend(db.sources().citable(turn.transcript)?);
    sources.extend(entries.iter().filter_map(|entry| match entry {
        Entry::Note { detail, .. } => detail.as_ref().map(|it| source(it.raw(), &Value::Null)),
        _ => None,
    }));
    Ok(Some(Citations::new(sources)))
}

/// What the calls among `entries` returned. The record lacks those from before the first search.
fn results(entries: &[Entry]) -> Vec<Source> {
    let mut round: &[ToolCall] = &[];
    let mut sources = Vec::new();
    for entry in entries {
        match entry {
            Entry::Reply { calls, .. } => round = calls,
            Entry::Result { call_id, text, failed: false } if text.raw() != WAITING => {
                let call = round
                    .iter()
                    .find(|it| it.id == *call_id && !NO_EVIDENCE.contains(&it.name.as_str()));
                let arguments =
                    call.map(|it| serde_json::from_str(&it.arguments).unwrap_or_default());
                sources.extend(arguments.map(|arguments| source(text.raw(), &arguments)));
            }
            _ => {}
        }
    }
    sources
}

fn source(text: &str, arguments: &Value) -> Source {
    Source {
        url: arguments["url"].as_str().map(str::to_owned),
        title: String::new(),
        at: Timestamp::UNIX_EPOCH,
        text: Untrusted::new(text),
        asked: texts(arguments),
    }
}
