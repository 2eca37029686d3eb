//! Where a reply holds the agent's name or a member's, whatever its ending or script.

use std::collections::BTreeMap;
use std::ops::Range;

use super::names::Names;
use super::patterns::Patterns;
use super::reading::{Reading, is_spaced_letter};
use super::sound::Sound;

/// No name with its ending is longer, in bytes.
const LONGEST_WORD: usize = 96;

/// The names in one reply. Each map leads from a start in its reading to an end.
#[derive(Default)]
pub(super) struct Mentions {
    pub own: BTreeMap<usize, usize>,
    pub members: BTreeMap<usize, usize>,
    /// Words that sound like a member's name, but too briefly to be sure of.
    pub likenesses: BTreeMap<usize, usize>,
    /// Words that may be the agent's name in another script or case.
    pub own_likenesses: BTreeMap<usize, usize>,
    /// Words that have an ending, without it.
    pub stems: BTreeMap<usize, usize>,
}

impl Mentions {
    /// Finds them in `reading`, with the endings of `languages`.
    pub fn find(
        reading: &Reading<'_>,
        own: &Names,
        members: &Names,
        languages: &[&Patterns],
    ) -> Self {
        let mut found = Self::default();
        for at in reading.word_starts() {
            let ends = stem_ends(reading, at, languages);
            let spelled = |names: &Names| {
                let stems = ends.iter().map(|&end| reading.slice(at..end));
                let texts = [reading.slice(at..)].into_iter().chain(stems);
                texts.filter_map(|text| names.at_start_of(text)).max().map(|length| at + length)
            };
            let member = spelled(members);
            // A member who is named like the bot cannot take its name from it.
            match (spelled(own).filter(|&end| member.is_none_or(|it| it <= end)), member) {
                (Some(end), _) => found.own.extend([(at, end)]),
                (None, Some(end)) => found.members.extend([(at, end)]),
                // Without a further language the reply has no script that is read by sound.
                (None, None) if languages.is_empty() => {}
                (None, None) => found.listen(reading, at, &ends, [own, members]),
            }
            if let [stem, _, ..] = ends[..] {
                found.stems.insert(at, stem);
            }
        }
        found
    }

    fn listen(&mut self, reading: &Reading<'_>, at: usize, ends: &[usize], names: [&Names; 2]) {
        let [own, members] = names;
        for &end in ends {
            let sound = Sound::of(reading.as_written(at..end));
            let map = if own.sounds().any(|name| sound.may_be(name)) {
                if sound.is_distinct() { &mut self.own } else { &mut self.own_likenesses }
            } else if members.sounds().any(|name| sound.transliterates(name)) {
                if sound.is_distinct() { &mut self.members } else { &mut self.likenesses }
            } else {
                continue;
            };
            map.insert(at, end);
            return;
        }
    }

    /// Whether `at` lies within a member's name of several words, as "Ben Carter".
    pub fn is_inside_a_name(&self, at: usize) -> bool {
        self.members.range(..at).next_back().is_some_and(|(_, &end)| at < end)
    }

    /// Where members are named.
    pub fn of_members(&self) -> impl Iterator<Item = Range<usize>> {
        self.members.iter().map(|(&start, &end)| start..end)
    }

    /// The reading with each byte of the agent's names replaced by the one that `{own}` matches.
    pub fn masked(&self, reading: &Reading<'_>) -> String {
        let mut masked = reading.text.clone().into_bytes();
        for (&start, &end) in &self.own {
            masked.get_mut(start..end).unwrap_or_default().fill(1);
        }
        String::from_utf8(masked).unwrap_or_default()
    }
}

/// Where the word at `at` may end: before each of its possible endings, and last where it does.
fn stem_ends(reading: &Reading<'_>, at: usize, languages: &[&Patterns]) -> Vec<usize> {
    // Only the further languages have endings.
    if languages.is_empty() {
        return Vec::new();
    }
    let rest = reading.slice(at..);
    let word = reading.slice(at..at + rest.find(|c| !is_spaced_letter(c)).unwrap_or(rest.len()));
    if word.is_empty() || word.len() > LONGEST_WORD {
        return Vec::new();
    }
    let end = at + word.len();
    let is_ending = |&from: &usize| {
        let mut endings = languages.iter().filter_map(|it| it.endings.as_ref());
        endings.any(|it| it.is_match(reading.slice(from..end)))
    };
    word.char_indices()
        .skip(1)
        .map(|(offset, _)| at + offset)
        .filter(is_ending)
        .chain([end])
        .collect()
}
