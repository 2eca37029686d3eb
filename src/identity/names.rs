//! A set of names, with the shorter forms that each may go by.

use std::ops::Range;
use std::sync::OnceLock;

use super::reading::{Reading, is_spaced_letter};
use super::sound::Sound;

/// Names as they are spelled and as they sound.
#[derive(Debug)]
pub(super) struct Names {
    /// By their first byte, and then longest first, so that the first match is the fullest.
    forms: Vec<String>,
    /// Each word of each name, as it was written.
    words: Vec<String>,
    /// Made on first use, since only some languages are read by sound.
    sounds: OnceLock<Vec<Sound>>,
}

impl Names {
    /// The set of `names` and their shorter forms.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: Vec<_> = names.into_iter().collect();
        let words =
            names.iter().flat_map(|name| name.split([' ', '_'])).map(str::to_owned).collect();
        let mut forms: Vec<_> = names.into_iter().flat_map(forms).collect();
        forms.sort_by(|a, b| (initial(a), b.len(), a).cmp(&(initial(b), a.len(), b)));
        forms.dedup();
        Self { forms, words, sounds: OnceLock::new() }
    }

    /// The length of the name that `text` begins with.
    pub fn at_start_of(&self, text: &str) -> Option<usize> {
        let whole_word = |form: &&String| {
            let rest = text.strip_prefix(form.as_str());
            rest.is_some_and(|it| {
                !(form.ends_with(is_spaced_letter) && it.starts_with(is_spaced_letter))
            })
        };
        let first = self.forms.partition_point(|form| initial(form) < initial(text));
        let mut alike =
            self.forms.iter().skip(first).take_while(|form| initial(form) == initial(text));
        alike.find(whole_word).map(String::len)
    }

    /// Whether one of the names begins at a word of `reading`.
    pub fn occur_in(&self, reading: &Reading<'_>) -> bool {
        reading.word_starts().any(|at| self.at_start_of(reading.slice(at..)).is_some())
    }

    /// Where one of the names stands in `reading`, even inside a word. A short Latin one is too
    /// often part of another word to count.
    pub fn traces_in(&self, reading: &Reading<'_>) -> Vec<Range<usize>> {
        let telling = self.forms.iter().filter(|form| form.len() > 4);
        let found = telling.flat_map(|form| reading.text.match_indices(form.as_str()));
        found.map(|(at, form)| at..at + form.len()).collect()
    }

    /// How each word of each name sounds.
    pub fn sounds(&self) -> impl Iterator<Item = &Sound> {
        self.sounds.get_or_init(|| self.words.iter().map(|word| Sound::of(word)).collect()).iter()
    }
}

fn initial(text: &str) -> Option<u8> {
    text.bytes().next()
}

/// The whole name, each word of it, and for Chinese, Japanese and Korean the family and given names.
fn forms(name: &str) -> Vec<String> {
    let reading = Reading::new(name);
    let whole = reading.words();
    let words = whole.split(|c: char| !c.is_alphanumeric());
    let words = words.flat_map(|word| [word, word.trim_matches(|c: char| c.is_ascii_digit())]);
    let mut forms: Vec<_> = words.filter(|word| word.len() >= 3).map(str::to_owned).collect();
    let chars: Vec<_> = whole.chars().collect();
    if (3..=5).contains(&chars.len()) && chars.iter().all(|c| ('\u{4E00}'..='\u{9FFF}').contains(c))
    {
        forms.push(chars.iter().skip(chars.len() - 2).collect());
        forms.push(chars.iter().take(2).collect());
    }
    if chars.len() == 3 && chars.iter().all(|c| ('가'..='힣').contains(c)) {
        forms.push(chars.iter().skip(1).collect());
    }
    if !whole.is_empty() {
        forms.extend([whole.to_owned(), whole.replace(' ', "")]);
    }
    forms
}
