//! Splits text into the words of the search index.
//!
//! A script without spaces is indexed a character at a time and searched for as a phrase, which
//! finds words of one and two characters. Each word carries its audience's scope, so a query reads
//! no other audience's lists, however long those are.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::chat::text::is_invisible;

/// In a query these part its terms, as spaces do. Other punctuation ties words into a phrase.
const SEPARATORS: &[char] = &[',', ';', '|', '，', '；', '、', '。', '！', '？'];

/// Lower case, without accents or punctuation, so that nothing in one is FTS5's syntax.
pub(super) fn words(text: &str) -> Vec<String> {
    let shows = |c: &char| c.is_whitespace() || !is_invisible(*c);
    let plain = text.nfkd().filter(|c| shows(c) && !('\u{300}'..'\u{370}').contains(c)).nfc();
    let mut words = Vec::new();
    let mut word = String::new();
    for c in plain.flat_map(char::to_lowercase).chain([' ']) {
        let is_letter = c.is_alphanumeric() || is_combining_mark(c);
        let alone = is_emoji(c) || (is_letter && is_unspaced(c));
        if is_letter && !alone {
            word.push(if c == 'ς' { 'σ' } else { c });
            continue;
        }
        words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
        words.extend(alone.then(|| c.to_string()));
    }
    words
}

/// Thai, Lao, Myanmar, Khmer, Han, kana, and Hangul, whose particles cling to their words.
pub(super) fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{11FF}' | '\u{1780}'..='\u{17FF}'
        | '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7FF}' | '\u{F900}'..='\u{FAFF}'
        | '\u{20000}'..='\u{3FFFF}')
}

fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{27BF}' | '\u{1F000}'..='\u{1FAFF}')
}

/// `words` as the index holds them, each behind its audience's scope.
pub(super) fn scoped(scope: i64, words: &[String]) -> String {
    let prefix = format!("{scope}x");
    words.iter().flat_map(|word| [prefix.as_str(), word.as_str(), " "]).collect()
}

/// Phrases that must all occur in a message.
pub struct Query(Vec<Vec<String>>);

impl Query {
    /// `None` if there is no word in `text`.
    pub fn parse(text: &str) -> Option<Self> {
        let terms = text.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
        let phrases: Vec<_> = terms.map(words).filter(|it| !it.is_empty()).collect();
        (!phrases.is_empty()).then_some(Self(phrases))
    }

    /// The first word of each term.
    pub fn first_words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|phrase| phrase.first()).map(String::as_str)
    }

    /// The query in FTS5's syntax, within `scopes`.
    pub(super) fn matching(&self, scopes: &[i64]) -> String {
        let within = |&scope: &i64| {
            let phrases = self.0.iter().map(|it| format!("\"{}\"", scoped(scope, it)));
            format!("({})", phrases.collect::<Vec<_>>().join(" AND "))
        };
        scopes.iter().map(within).collect::<Vec<_>>().join(" OR ")
    }
}
