//! A text as a reader takes it in, with a way back to what was written.

use std::ops::Range;

use crate::chat::text::fold_char;

/// A text that is folded for matching, with a map back to the original.
pub(super) struct Reading<'a> {
    pub written: &'a str,
    /// Folded, without markup, and with a line break in front, so that every sentence follows one.
    pub text: String,
    /// For each byte of `text`, the offset of the character that it came from.
    origins: Vec<usize>,
}

impl<'a> Reading<'a> {
    /// Folds `written`.
    pub fn new(written: &'a str) -> Self {
        let mut reading = Self { written, text: "\n".into(), origins: vec![0] };
        reading.text.reserve(written.len());
        reading.origins.reserve(written.len());
        let mut chars = written.char_indices().peekable();
        while let Some((at, c)) = chars.next() {
            let word_goes_on = chars.peek().is_some_and(|(_, next)| next.is_alphanumeric());
            match c {
                // Most of most texts, and it needs no folding.
                'a'..='z' => {
                    reading.text.push(c);
                    reading.origins.push(at);
                }
                // Within a word it passes for an i.
                '¡' if !reading.text.ends_with(char::is_alphanumeric) => {
                    reading.push(' ', at, word_goes_on)
                }
                c => read_char(c, |folded| reading.push(folded, at, word_goes_on)),
            }
        }
        reading
    }

    fn push(&mut self, folded: char, origin: usize, word_goes_on: bool) {
        let plain = match folded {
            '*' | '~' | '`' | '\\' => return,
            '。' => '.',
            '、' => ',',
            '\'' if word_goes_on && self.text.ends_with(char::is_alphanumeric) => '\'',
            c if c.is_alphanumeric() || ".,!?;:-\n".contains(c) => c,
            _ => ' ',
        };
        if plain == ' ' && self.text.ends_with([' ', '\n']) {
            return;
        }
        // The space that a closing bracket or quotation mark left behind.
        if ".,!?;:\n".contains(plain) && self.text.ends_with(' ') {
            self.text.pop();
        }
        self.origins.truncate(self.text.len());
        self.text.push(plain);
        self.origins.resize(self.text.len(), origin);
    }

    /// The words alone, as a name is compared.
    pub fn words(&self) -> &str {
        self.text.trim_matches(|c: char| !c.is_alphanumeric())
    }

    /// A part of the folded text.
    pub fn slice(&self, range: impl std::slice::SliceIndex<str, Output = str>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    /// Where a range of `text` stands in what was written.
    pub fn origin(&self, range: Range<usize>) -> Range<usize> {
        let at = |index: usize| self.origins.get(index).copied().unwrap_or(self.written.len());
        let last = at(range.end.saturating_sub(1).max(range.start));
        let width =
            self.written.get(last..).and_then(|it| it.chars().next()).map_or(0, char::len_utf8);
        at(range.start)..last + width
    }

    /// The original text behind `range` of the folded one.
    pub fn as_written(&self, range: Range<usize>) -> &str {
        self.written.get(self.origin(range)).unwrap_or_default()
    }

    /// Each run of letters and apostrophes.
    pub fn spaced_words(&self) -> impl Iterator<Item = Range<usize>> {
        let pieces = self.text.split_inclusive(|c| !is_spaced_letter(c) && c != '\'');
        let words = pieces.scan(0, |at, piece| {
            let start = std::mem::replace(at, *at + piece.len());
            Some(start..start + piece.trim_end_matches(|c| !is_spaced_letter(c)).len())
        });
        words.filter(|word| !word.is_empty())
    }

    /// Each offset at which a word may begin.
    pub fn word_starts(&self) -> impl Iterator<Item = usize> {
        let pairs = self.text.chars().zip(self.text.char_indices().skip(1));
        pairs.filter_map(|(before, (at, c))| {
            let joined = (is_spaced_letter(before) || before == '\'') && is_spaced_letter(c);
            (c.is_alphanumeric() && !joined).then_some(at)
        })
    }
}

/// As `fold_char`, with Western punctuation and without the marks that Arabic and Hindi may leave out.
pub(super) fn read_char(c: char, mut each: impl FnMut(char)) {
    match c {
        '—' | '–' | '،' => each(','),
        '؟' => each('?'),
        '؛' => each(';'),
        '।' | '॥' => each('.'),
        c => fold_char(c, |folded| match folded {
            '\u{640}' | '\u{64B}'..='\u{65F}' | '\u{670}' | '\u{93C}' | '\u{94D}' => {}
            '\u{901}' => each('\u{902}'),
            'ى' => each('ي'),
            folded => each(folded),
        }),
    }
}

/// A letter or digit of a script that puts spaces between its words.
pub(super) fn is_spaced_letter(c: char) -> bool {
    c.is_alphanumeric() && !matches!(c, '\u{3000}'..='\u{9FFF}' | '\u{20000}'..='\u{3FFFF}')
}
