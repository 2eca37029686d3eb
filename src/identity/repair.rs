//! Repairs a reply: takes a speaker's label off its front, or a slip out of its middle.

use std::ops::Range;

use super::names::Names;
use super::reading::Reading;
use super::{Guard, Persona, Scene};
use crate::chat::text::sentence_ends;

/// Taking a sentence out can bring two others together into a new slip.
const PASSES: usize = 3;

impl Guard {
    /// `reply` without a leading `[Ann]`, `Ann:` or `Juniper:`, which models take over from chat logs.
    pub fn without_label<'a>(&self, scene: &Scene, reply: &'a str) -> &'a str {
        let labelled = |line: &'a str| after_label(line, &[self.own(), &scene.members]);
        // Several labels are a list or a dialogue.
        let alone = reply.lines().skip(1).all(|line| labelled(line).is_none());
        labelled(reply).filter(|rest| alone && !rest.is_empty()).unwrap_or(reply)
    }
}

fn after_label<'a>(text: &'a str, names: &[&Names]) -> Option<&'a str> {
    let (label, rest) = match text.strip_prefix('[') {
        Some(inner) => inner.split_once(']').filter(|(_, rest)| !rest.starts_with(['(', '\'']))?,
        None => text.split_once([':', '：']).filter(|(label, _)| label.len() <= 256)?,
    };
    let rest = if label.starts_with("**") { rest.trim_start_matches('*') } else { rest };
    let label = Reading::new(label);
    let is_name = |names: &&Names| names.at_start_of(label.words()) == Some(label.words().len());
    names.iter().any(is_name).then(|| rest.trim_start_matches([':', '：']).trim_start())
}

impl Persona {
    /// Puts the persona's introduction in place of the first sentence that slips, and drops the rest.
    pub fn repair(&self, scene: &Scene, reply: &str) -> String {
        let introduction = self.introduction(scene, reply);
        let mut mended = reply.to_owned();
        let mut replacement = introduction.as_str();
        for _ in 0..PASSES {
            let slips = self.guard().slips(scene, &mended);
            if slips.is_empty() {
                return mended;
            }
            mended = replace_sentences(&mended, &slips, std::mem::take(&mut replacement));
            if !mended.contains(&introduction) {
                break;
            }
        }
        introduction
    }

    /// As `repair`, for a reply that a judge turned down: each sentence that names a member goes.
    pub fn repair_doubts(&self, scene: &Scene, reply: &str) -> String {
        let doubts = self.guard().doubts(scene, reply);
        replace_sentences(reply, &doubts, &self.introduction(scene, reply))
    }
}

fn replace_sentences(text: &str, slips: &[Range<usize>], mut replacement: &str) -> String {
    let mut out = String::new();
    let mut start = 0;
    for end in sentence_ends(text).chain([text.len()]) {
        let sentence = text.get(start..end).unwrap_or_default();
        if !slips.iter().any(|slip| slip.start < end && start < slip.end) {
            out.push_str(sentence);
        } else if !replacement.is_empty() {
            let indent = sentence.strip_suffix(sentence.trim_start()).unwrap_or_default();
            let gap = sentence.strip_prefix(sentence.trim_end()).unwrap_or_default();
            out.extend([indent, std::mem::take(&mut replacement), gap]);
        }
        start = end;
    }
    out.trim().to_owned()
}
