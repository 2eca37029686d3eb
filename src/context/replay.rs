//! The prompt of a clean replay: a transcript cut down to the words of some of its voices.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::enclosure::Content;
use super::entry::{Attention, Entry, Quoted, Said};
use super::history::{EntryId, Line};
use super::prompt::{ToolCall, ToolSpec};
use crate::chat::Untrusted;
use crate::policy::Voice;

const ANSWERED: &str =
    "that request has been dealt with, and your answer is left out. Do not act on it again.";
const ACTED_ON: &str =
    "an earlier request is left out. It has been dealt with: its calls have run, or were refused.";

/// An entry with what is known of whose words it holds.
#[derive(Clone, Debug)]
pub struct Traced {
    pub line: Line,
    /// The entries of one turn have the same number.
    pub turn: i64,
    /// Without their names. `None` for a model's words, which carry every voice before them.
    pub voices: Option<BTreeSet<Voice>>,
    pub matched: Option<Matched>,
}

/// A round of calls that a replay has made too.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matched {
    /// Those of that replay's prompt, without their names.
    pub voices: BTreeSet<Voice>,
    /// In normal form, without the arguments in which the two differed.
    pub calls: Vec<ToolCall>,
    /// Whether they differed in none. Otherwise a result may repeat what another voice chose.
    pub is_exact: bool,
}

/// Decides what stays in the prompt of a replay.
pub struct Sieve<'a> {
    /// The voices that may stay, without their names.
    pub kept: &'a BTreeSet<Voice>,
    /// The first entry that any other voice is in, and so the first that a model's words may carry.
    pub mixed_from: EntryId,
    /// Only these names are not a model's own words.
    pub tools: &'a [Arc<ToolSpec>],
}

impl Sieve<'_> {
    /// The entries of a replay of the round that follows `transcript`, in the turn `current`. `None`
    /// if that turn's own request cannot stay, so that nothing would be asked for.
    pub fn cut_down(&self, transcript: &[Traced], current: i64) -> Option<Vec<Entry>> {
        let mut own = transcript.iter().filter(|it| it.turn == current);
        own.find(|it| is_request(&it.line.entry) && !self.message(it).is_empty())?;
        let turns = transcript.chunk_by(|a, b| a.turn == b.turn);
        let entries = turns.flat_map(|turn| match turn.first() {
            Some(first) if first.turn == current => self.entries(turn, true),
            _ => self.earlier_turn(turn),
        });
        Some(entries.collect())
    }

    /// Whether all of `voices` may stay.
    pub fn keeps(&self, voices: &[Voice]) -> bool {
        Voice::all_nameless(voices).is_subset(self.kept)
    }

    /// Nothing that was dealt with may look open, or planted text could have it done again.
    fn earlier_turn(&self, turn: &[Traced]) -> Vec<Entry> {
        let mut entries = self.entries(turn, false);
        if !entries.iter().any(is_request) {
            return entries;
        }
        let hides_calls = |it: &Traced| {
            matches!(&it.line.entry, Entry::Reply { calls, .. } if !calls.is_empty())
                && !self.is_clean(it)
                && self.matched(it).is_none()
        };
        // Without its calls a request would read as one that is still to be carried out.
        if turn.iter().any(hides_calls) {
            return vec![Entry::note(ACTED_ON)];
        }
        if !matches!(entries.last(), Some(Entry::Reply { .. })) {
            entries.push(Entry::note(ANSWERED));
        }
        entries
    }

    fn entries(&self, turn: &[Traced], is_current: bool) -> Vec<Entry> {
        let mut entries = Vec::new();
        for round in turn.chunk_by(|_, next| matches!(next.line.entry, Entry::Result { .. })) {
            let Some((first, results)) = round.split_first() else { continue };
            match (&first.line.entry, self.matched(first)) {
                (Entry::Said(_), _) => entries.extend(self.message(first)),
                (Entry::Result { .. }, _) => {}
                (entry, _) if self.is_clean(first) => {
                    entries.push(entry.clone());
                    entries
                        .extend(results.iter().map(|it| result(it, self.has_only_kept_voices(it))));
                }
                (Entry::Reply { .. }, Some(Matched { calls, is_exact, .. })) => {
                    entries.push(Entry::Reply {
                        text: String::new(),
                        calls: calls.clone(),
                        opaque: None,
                    });
                    entries.extend(
                        results
                            .iter()
                            .map(|it| result(it, *is_exact && self.has_only_kept_voices(it))),
                    );
                }
                (Entry::Reply { calls, .. }, None) if is_current => {
                    entries.extend(calls.iter().filter_map(|call| self.hidden_call(call, results)));
                }
                (Entry::Reply { .. } | Entry::Note { .. }, _) => {}
            }
        }
        entries
    }

    /// As much of a person's message as may stay.
    fn message(&self, traced: &Traced) -> Vec<Entry> {
        let Entry::Said(said) = &traced.line.entry else { return Vec::new() };
        let quotes_the_agent = said.quote.as_ref().is_some_and(|it| it.author.is_none());
        if self.is_clean(traced) || (self.has_only_kept_voices(traced) && !quotes_the_agent) {
            return vec![traced.line.entry.clone()];
        }
        let own: Vec<_> =
            traced.voices.iter().flatten().filter(|it| it.id() == Some(said.author.id)).collect();
        if said.forwarded || own.is_empty() || !own.iter().all(|it| self.kept.contains(it)) {
            return Vec::new();
        }
        let mut bare = Said { quote: None, mentioned: Vec::new(), ..said.clone() };
        bare.enclosures.retain(|it| matches!(it.content, Content::Speech(_)));
        let files = (bare.enclosures.len() < said.enclosures.len())
            .then(|| Entry::note("the next message comes with files, which are left out."));
        said.quote.iter().map(ids_of).chain(files).chain([Entry::Said(bare)]).collect()
    }

    /// A line in place of a call of this turn whose arguments any voice may have chosen.
    fn hidden_call(&self, call: &ToolCall, results: &[Traced]) -> Option<Entry> {
        let tool = &self.tools.iter().find(|it| it.name == call.name)?.name;
        let has_run = |it: &Traced| matches!(&it.line.entry, Entry::Result { call_id, failed: false, .. } if *call_id == call.id);
        let ending =
            if results.iter().any(has_run) { "it ran" } else { "it failed or was refused" };
        Some(Entry::note(format!(
            "you have already called {tool} for this request, and {ending}. That call and its result are left out."
        )))
    }

    /// Whether no other voice is in the entry, or in the prompt that led to it.
    fn is_clean(&self, traced: &Traced) -> bool {
        traced.line.id < self.mixed_from && self.has_only_kept_voices(traced)
    }

    fn has_only_kept_voices(&self, traced: &Traced) -> bool {
        traced
            .voices
            .as_ref()
            .map_or(traced.line.id < self.mixed_from, |it| it.is_subset(self.kept))
    }

    fn matched<'t>(&self, traced: &'t Traced) -> Option<&'t Matched> {
        traced.matched.as_ref().filter(|it| it.voices.is_subset(self.kept))
    }
}

fn is_request(entry: &Entry) -> bool {
    matches!(entry, Entry::Said(said) if said.attention != Attention::Overheard)
}

/// The result of a call that stays, or a line in its place unless it `may_stay` too.
fn result(traced: &Traced, may_stay: bool) -> Entry {
    match &traced.line.entry {
        Entry::Result { call_id, failed, .. } if !may_stay => {
            let ending = if *failed { "It failed or was refused" } else { "It ran" };
            let text = Untrusted::new(format!("{ending}. Its result is left out."));
            Entry::Result { call_id: call_id.clone(), text, failed: *failed }
        }
        entry => entry.clone(),
    }
}

/// What the gateway itself knows of a quoted message.
fn ids_of(quote: &Quoted) -> Entry {
    let author =
        quote.author.as_ref().map_or("you".into(), |it| format!("the user with id {}", it.id.id));
    let message = quote.id.map_or("a message".into(), |id| format!("message {}", id.0));
    Entry::note(format!(
        "{} {message}, which {author} wrote. Its words are left out.",
        quote.link()
    ))
}
