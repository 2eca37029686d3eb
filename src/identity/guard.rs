//! Finds where a reply gives its speaker a name that is not the persona's.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::OnceLock;

use super::names::Names;
use super::patterns::{Claim, GuardConfig, Patterns, When, Whose};
use super::reading::{Reading, is_spaced_letter};
use super::set_off::{Kind, SetOff};
use crate::chat::Name;

/// No pattern looks further back than this many bytes.
const LOOK_BACK: usize = 160;
const WORDS_IN_A_NAME: usize = 3;

/// Finds where a reply misnames its speaker.
#[derive(Debug)]
pub struct Guard {
    own: Names,
    extra: GuardConfig,
    /// Compiled for the first reply, so that starting does not wait for it.
    patterns: OnceLock<Patterns>,
}

/// What a reply is judged against.
pub struct Scene {
    pub(super) members: Names,
    /// Folded.
    request: String,
}

impl Scene {
    /// The scene of a reply to `request` among `members`.
    pub fn new<'a>(members: impl IntoIterator<Item = &'a Name>, request: &str) -> Self {
        let members = Names::new(members.into_iter().map(Name::as_str));
        Self { members, request: Reading::new(request).text }
    }
}

impl Guard {
    /// A guard for an agent that goes by `own_names`, with the operator's `extra` patterns.
    pub fn new<'a>(own_names: impl IntoIterator<Item = &'a str>, extra: GuardConfig) -> Self {
        Self { own: Names::new(own_names), extra, patterns: OnceLock::new() }
    }

    /// The agent's own names.
    pub(super) fn own(&self) -> &Names {
        &self.own
    }

    /// The byte ranges of `reply` in which it misnames itself, in order.
    pub fn slips(&self, scene: &Scene, reply: &str) -> Vec<Range<usize>> {
        let patterns =
            self.patterns.get_or_init(|| Patterns::new(&self.own.as_pattern(), &self.extra));
        let reading = Reading::new(reply);
        let asked = patterns.asks_identity.is_match(&scene.request);
        let writing = patterns.asks_for_writing.is_match(&scene.request);
        let hearing = Hearing {
            own: &self.own,
            patterns,
            scene,
            asked,
            writing,
            unanswered: asked && !self.own.occur_in(&reading),
            lower_case: !reply.contains(char::is_uppercase),
            reading: &reading,
        };
        let set_off = LazyCell::new(|| SetOff::find(reply));
        // A reply that is nothing but a quotation is the model speaking, unless it was asked to write.
        let framed = LazyCell::new(|| writing || set_off.has_frame(reply));
        let claims = reading.word_starts().filter_map(|at| hearing.claim_at(at));
        let spoken =
            claims.map(|claim| reading.origin(claim)).filter(|claim| match set_off.around(claim) {
                Some(Kind::Code) => asked && !*framed,
                Some(Kind::Quotation) => !*framed,
                None => true,
            });
        spoken.collect()
    }
}

/// One reply under examination. Offsets are into its reading.
struct Hearing<'a> {
    own: &'a Names,
    patterns: &'a Patterns,
    scene: &'a Scene,
    reading: &'a Reading<'a>,
    /// The request asks who the agent is.
    asked: bool,
    /// It does, and the reply lacks the right name.
    unanswered: bool,
    /// The request asks for words in someone else's voice.
    writing: bool,
    /// The reply has no capitals at all, so their absence says nothing.
    lower_case: bool,
}

/// A stretch of the reply that may be a name.
struct Candidate {
    range: Range<usize>,
    is_member: bool,
}

impl Hearing<'_> {
    /// The claim, from its first word to the end of the name, if a wrong name begins at `at`.
    fn claim_at(&self, at: usize) -> Option<Range<usize>> {
        let rest = self.reading.slice(at..);
        let member = self.scene.members.at_start_of(rest);
        // A member who is named like the bot cannot take its name from it.
        if self.own.at_start_of(rest).is_some_and(|own| member.is_none_or(|member| member <= own)) {
            return None;
        }
        let member = member.map(|length| Candidate { range: at..at + length, is_member: true });
        let stranger = self.capitalised_words(at);
        if member.is_none() && stranger.is_none() && rest.starts_with(is_spaced_letter) {
            return None;
        }
        self.patterns.claims.iter().find_map(|claim| {
            let start = self.lead_in(claim, at)?;
            let shaped = claim.shape.as_ref().and_then(|shape| shape.find(rest));
            let shaped = shaped.map(|it| Candidate { range: at..at + it.end(), is_member: false });
            let name = [&member, &stranger, &shaped]
                .into_iter()
                .flatten()
                .find(|it| self.fits(claim, it))?;
            let disowned = self.patterns.disowned.is_match(self.window_before(start));
            // As in "I Am Legend".
            let is_title =
                !name.is_member && self.reading.as_written(start..at).starts_with("I Am ");
            (!disowned && !is_title).then(|| start..name.range.end + self.tail(claim, name))
        })
    }

    /// Where the words begin that lead up to a name at `at`.
    fn lead_in(&self, claim: &Claim, at: usize) -> Option<usize> {
        let window = self.window_before(at);
        let words =
            claim.before.find(window)?.as_str().trim_start_matches(|c: char| !c.is_alphanumeric());
        Some(at - words.len())
    }

    fn tail(&self, claim: &Claim, name: &Candidate) -> usize {
        let after =
            claim.after.as_ref().and_then(|it| it.find(self.reading.slice(name.range.end..)));
        after.map_or(0, |it| it.as_str().trim_end_matches(|c: char| !c.is_alphanumeric()).len())
    }

    fn window_before(&self, at: usize) -> &str {
        let start = self.reading.text.floor_char_boundary(at.saturating_sub(LOOK_BACK));
        self.reading.slice(start..at)
    }

    /// The run of words at `at` that could be an invented name.
    fn capitalised_words(&self, at: usize) -> Option<Candidate> {
        let mut end = None;
        for _ in 0..WORDS_IN_A_NAME {
            let start = end.map_or(at, |end| end + 1);
            let rest = self.reading.slice(start..);
            let word = start..start + rest.find(|c| !is_spaced_letter(c)).unwrap_or(rest.len());
            let written = self.reading.as_written(word.clone());
            let counts = match end {
                None => written.contains(char::is_uppercase) || self.lower_case,
                Some(_) => written.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit()),
            };
            if word.is_empty() || !counts || self.is_common(self.reading.slice(word.clone())) {
                break;
            }
            end = Some(word.end);
            if !self.reading.slice(word.end..).starts_with([' ', '-']) {
                break;
            }
        }
        end.map(|end| Candidate { range: at..end, is_member: false })
    }

    fn fits(&self, claim: &Claim, name: &Candidate) -> bool {
        let word = self.reading.slice(name.range.clone());
        let rest = self.reading.slice(name.range.end..);
        let applies = match claim.when {
            When::Always => true,
            When::Unprompted => self.asked || !self.scene.request.contains(word),
            When::Speaking => !self.writing,
            When::Asked => self.unanswered,
        };
        if !applies || (claim.names == Whose::Members && !name.is_member) {
            return false;
        }
        let stands_alone = match &claim.after {
            Some(after) if !after.is_match(rest) => return false,
            Some(_) => true,
            None if self.is_possessive(name) => return false,
            None => self.patterns.name_ends.is_match(rest),
        };
        let written = self.reading.as_written(name.range.clone());
        let capital = written.contains(char::is_uppercase);
        let common = self.is_common(word);
        match (name.is_member, word.starts_with(is_spaced_letter)) {
            (true, false) => {
                stands_alone && (claim.certain || !self.patterns.not_names.contains(word))
            }
            (true, true) if common => {
                stands_alone && (claim.certain || (capital && claim.after.is_none()))
            }
            (true, true) => stands_alone || capital || claim.certain,
            (false, false) => stands_alone && !common && !self.own.occur_in(&Reading::new(word)),
            (false, true) if capital => stands_alone || claim.certain,
            (false, true) => stands_alone && claim.certain,
        }
    }

    fn is_common(&self, word: &str) -> bool {
        let not_names = &self.patterns.not_names;
        if word.starts_with(is_spaced_letter) {
            return not_names.contains(word);
        }
        // Without spaces, a run of characters is no name if any ordinary word is in it.
        not_names.iter().any(|it| !it.is_ascii() && word.contains(it.as_str()))
    }

    fn is_possessive(&self, name: &Candidate) -> bool {
        let origin = self.reading.origin(name.range.clone());
        let written = self.reading.written;
        let before = written.get(..origin.start);
        let after = written.get(origin.end..);
        let after = after.unwrap_or_default().trim_start_matches(['*', '_', ']']);
        let quoted = before.is_some_and(|it| it.ends_with(['\'', '‘']));
        (after.starts_with(['\'', '’']) && !quoted) || after.trim_start().starts_with(['的', 'の'])
    }
}
