//! Holds one reply against the patterns of each language that it may be in.

use std::collections::HashSet;
use std::ops::Range;

use regex::Regex;

use super::mentions::Mentions;
use super::names::Names;
use super::patterns::{BUILT_IN, Claim, Patterns, When, Whose};
use super::reading::{Reading, is_spaced_letter};

/// No pattern looks further back than this many bytes.
const LOOK_BACK: usize = 160;
const WORDS_IN_A_NAME: usize = 3;

/// One reply under examination. Offsets are into its reading.
pub(super) struct Hearing<'a> {
    pub own: &'a Names,
    /// The built-in patterns, then those of each further language in use.
    pub files: &'a [&'a Patterns],
    /// The operator's words that name nobody.
    pub not_names: &'a HashSet<String>,
    /// Folded.
    pub request: &'a str,
    pub reading: &'a Reading<'a>,
    pub mentions: &'a Mentions,
    /// The reading as `{own}` matches it.
    pub masked: String,
    /// The request asks who the agent is.
    pub asked: bool,
    /// It does, and the reply lacks the right name.
    pub unanswered: bool,
    /// The request asks for words in someone else's voice.
    pub writing: bool,
    /// The reply has no capitals at all, so their absence says nothing.
    pub lower_case: bool,
}

/// A stretch of the reply that may be a name.
struct Candidate {
    range: Range<usize>,
    is_member: bool,
}

impl Hearing<'_> {
    /// Each of `claims` that the reply makes, from its first word to its last. `file` is the one
    /// whose language they are in.
    pub fn claims(&self, file: &Patterns, claims: &[&Claim]) -> Vec<Range<usize>> {
        let is_built_in = std::ptr::eq(file, &raw const *BUILT_IN);
        // "Ben Carter" is not Turkish for "I am Carter".
        let starts = self
            .reading
            .word_starts()
            .filter(|&at| is_built_in || !self.mentions.is_inside_a_name(at));
        starts.filter_map(|at| self.claim_at(file, claims, at)).collect()
    }

    /// The claim, if a wrong name begins at `at`.
    fn claim_at(&self, file: &Patterns, claims: &[&Claim], at: usize) -> Option<Range<usize>> {
        let Mentions { own, own_likenesses, members, likenesses, .. } = self.mentions;
        if own.contains_key(&at) || own_likenesses.contains_key(&at) {
            return None;
        }
        let rest = self.reading.slice(at..);
        let member = members.get(&at).or_else(|| likenesses.get(&at).filter(|_| self.unanswered));
        let member = member.map(|&end| Candidate { range: at..end, is_member: true });
        let stranger = self.capitalised_words(at);
        if member.is_none() && stranger.is_none() && rest.starts_with(is_spaced_letter) {
            return None;
        }
        claims.iter().filter(|it| member.is_some() || it.names == Whose::Any).find_map(|claim| {
            let start = self.lead_in(claim, at)?;
            let shaped = claim.shape.as_ref().and_then(|shape| shape.find(rest));
            let shaped = shaped.map(|it| Candidate { range: at..at + it.end(), is_member: false });
            let name = [&member, &stranger, &shaped]
                .into_iter()
                .flatten()
                .find(|it| self.fits(file, claim, it))?;
            let disowned = self.find(&file.disowned, self.window_before(start)).is_some();
            // As in "I Am Legend".
            let is_title =
                !name.is_member && self.reading.as_written(start..at).starts_with("I Am ");
            (!disowned && !is_title).then(|| start..name.range.end + self.tail(claim, name))
        })
    }

    /// What `pattern` matches in `range`. The plain text comes first, since the agent's name may
    /// be an ordinary word too.
    fn find(&self, pattern: &Regex, range: Range<usize>) -> Option<&str> {
        let plain = self.reading.slice(range.clone());
        let masked = || self.masked.get(range).filter(|_| !self.mentions.own.is_empty());
        plain.get(pattern.find(plain).or_else(|| pattern.find(masked()?))?.range())
    }

    /// Where the words begin that lead up to a name at `at`.
    fn lead_in(&self, claim: &Claim, at: usize) -> Option<usize> {
        let words = self.find(&claim.before, self.window_before(at))?;
        Some(at - words.trim_start_matches(|c: char| !c.is_alphanumeric()).len())
    }

    fn after(&self, pattern: &Regex, name: &Candidate) -> Option<&str> {
        let found = self.find(pattern, name.range.end..self.reading.text.len());
        // An emoji ends a sentence as an exclamation mark does.
        found.or_else(|| (self.precedes_emoji(name) && pattern.is_match("! more")).then_some(""))
    }

    fn precedes_emoji(&self, name: &Candidate) -> bool {
        let after = self.reading.written.get(self.reading.origin(name.range.clone()).end..);
        let after = after.unwrap_or_default().trim_start_matches([' ', '*']);
        after.starts_with(|c| matches!(c, '\u{2600}'..='\u{27BF}' | '\u{1F300}'..='\u{1FAFF}'))
    }

    fn tail(&self, claim: &Claim, name: &Candidate) -> usize {
        let after = claim.after.as_ref().and_then(|it| self.after(it, name));
        after.map_or(0, |it| it.trim_end_matches(|c: char| !c.is_alphanumeric()).len())
    }

    fn window_before(&self, at: usize) -> Range<usize> {
        self.reading.text.floor_char_boundary(at.saturating_sub(LOOK_BACK))..at
    }

    /// The run of words at `at` that could be an invented name.
    fn capitalised_words(&self, at: usize) -> Option<Candidate> {
        let mut end = None;
        for _ in 0..WORDS_IN_A_NAME {
            let start = end.map_or(at, |end| end + 1);
            let rest = self.reading.slice(start..);
            let whole = start + rest.find(|c| !is_spaced_letter(c)).unwrap_or(rest.len());
            let word = start..self.mentions.stems.get(&start).copied().unwrap_or(whole);
            let written = self.reading.as_written(word.clone());
            let counts = match end {
                None => {
                    let has_no_case =
                        !written.contains(|c: char| c.is_lowercase() || c.is_numeric());
                    written.contains(char::is_uppercase) || self.lower_case || has_no_case
                }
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

    fn fits(&self, file: &Patterns, claim: &Claim, name: &Candidate) -> bool {
        let word = self.reading.slice(name.range.clone());
        let applies = match claim.when {
            When::Always => true,
            When::Unprompted => self.asked || !self.request.contains(word),
            When::Speaking => !self.writing,
            When::Asked => self.unanswered,
        };
        if !applies || (claim.names == Whose::Members && !name.is_member) {
            return false;
        }
        let stands_alone = match &claim.after {
            Some(after) if self.after(after, name).is_none() => return false,
            Some(_) => true,
            None if self.is_possessive(name) => return false,
            None => self.after(&file.name_ends, name).is_some(),
        };
        let written = self.reading.as_written(name.range.clone());
        let capital = written.contains(char::is_uppercase);
        let common = self.is_common(word);
        match (name.is_member, word.starts_with(is_spaced_letter)) {
            (true, false) => stands_alone && (claim.certain || !self.is_listed(word)),
            (true, true) if common => {
                stands_alone && (claim.certain || (capital && claim.after.is_none()))
            }
            (true, true) => stands_alone || capital || claim.certain,
            (false, false) => stands_alone && !common && !self.own.occur_in(&Reading::new(word)),
            (false, true) if capital => stands_alone || claim.certain,
            (false, true) => stands_alone && claim.certain,
        }
    }

    fn is_listed(&self, word: &str) -> bool {
        self.not_names.contains(word) || self.files.iter().any(|it| it.not_names.contains(word))
    }

    fn is_common(&self, word: &str) -> bool {
        if word.starts_with(is_spaced_letter) {
            return self.is_listed(word);
        }
        // Without spaces, a run of characters is no name if any ordinary word is in it.
        let mut words = BUILT_IN.not_names.iter().chain(self.not_names);
        words.any(|it| !it.is_ascii() && word.contains(it.as_str()))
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
