//! A set of names, with the shorter forms that each may go by.

use super::reading::{Reading, is_spaced_letter};

/// Longest first, so that the first match is the fullest.
#[derive(Debug)]
pub(super) struct Names(Vec<String>);

impl Names {
    /// The set of `names` and their shorter forms.
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut forms: Vec<_> = names.into_iter().flat_map(forms).collect();
        forms.sort_by(|a, b| b.len().cmp(&a.len()).then_with(|| a.cmp(b)));
        forms.dedup();
        Self(forms)
    }

    /// The length of the name that `text` begins with.
    pub fn at_start_of(&self, text: &str) -> Option<usize> {
        let whole_word = |form: &&String| {
            let rest = text.strip_prefix(form.as_str());
            rest.is_some_and(|it| {
                !(form.ends_with(is_spaced_letter) && it.starts_with(is_spaced_letter))
            })
        };
        self.0.iter().find(whole_word).map(String::len)
    }

    /// Whether one of the names begins at a word of `reading`.
    pub fn occur_in(&self, reading: &Reading<'_>) -> bool {
        reading.word_starts().any(|at| self.at_start_of(reading.slice(at..)).is_some())
    }

    /// A regex that matches any of the names.
    pub fn as_pattern(&self) -> String {
        self.0.iter().map(|form| regex::escape(form)).collect::<Vec<_>>().join("|")
    }
}

/// The whole name, each word of it, and for Chinese and Japanese the family and given names.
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
    if !whole.is_empty() {
        forms.extend([whole.to_owned(), whole.replace(' ', "")]);
    }
    forms
}
