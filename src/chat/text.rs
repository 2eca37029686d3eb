//! Text that a member or the outside world wrote, and the ways to cut and compare it safely.

use std::borrow::Cow;
use std::fmt::Write;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const NAME_CHARS: usize = 64;

/// It has no `Display`, so it cannot slip into a prompt through `format!`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Untrusted(String);

impl Untrusted {
    /// Marks `text` as not the gateway's own.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The text as it came. It must be escaped before it enters a prompt.
    pub fn raw(&self) -> &str {
        &self.0
    }
}

/// A display name or title: one line, visible characters only, no double quotes, 64 at most.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "String")]
pub struct Name(String);

impl Name {
    /// Cleans a name as a platform gave it.
    pub fn new(raw: &str) -> Self {
        let visible: String = raw
            .chars()
            .filter(|&c| c.is_whitespace() || !is_invisible(c))
            .map(|c| if looks_like_a_double_quote(c) { '\'' } else { c })
            .collect();
        let line = one_line(&visible);
        Self(first_chars(&line, NAME_CHARS).trim_end().to_owned())
    }

    /// The cleaned name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Name {
    fn from(raw: String) -> Self {
        Self::new(&raw)
    }
}

/// Whether a reader could take `c` for the mark that closes a name.
pub fn looks_like_a_double_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '‟' | '″' | '‶' | '〃' | '〝' | '〞' | '＂' | 'ʺ' | '˝')
}

/// Controls, bidi marks, fillers and whatever else Unicode lets a font draw as nothing.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}'
            | '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}' | '\u{2800}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}'
            | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFC}' | '\u{1BCA0}'..='\u{1BCA3}'
            | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}')
}

/// Whether any reader may begin a new line at `c`.
pub fn is_line_break(c: char) -> bool {
    matches!(
        c,
        '\n' | '\r' | '\u{B}' | '\u{C}' | '\u{1C}'..='\u{1E}' | '\u{85}' | '\u{2028}' | '\u{2029}'
    )
}

/// Writes each invisible character, and each space but the plain one, as `⟨U+202E⟩`. The marks that
/// stand for something else are spelled too, so that no two texts look alike.
pub fn spell_out(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c != ' ' && (is_invisible(c) || c.is_whitespace() || matches!(c, '⟨' | '↵')) {
            let _ = write!(out, "⟨U+{:04X}⟩", u32::from(c));
        } else {
            out.push(c);
        }
    }
    out
}

/// At most `count` characters, cut on a character boundary.
pub fn first_chars(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).and_then(|(end, _)| text.get(..end)).unwrap_or(text)
}

/// As `first_chars`, and says so when something was cut.
pub fn shorten(text: &str, count: usize) -> Cow<'_, str> {
    let kept = first_chars(text, count);
    if kept.len() == text.len() { kept.into() } else { format!("{kept}…").into() }
}

/// `text` with each run of white space as one space, and none at its ends.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The offset after each sentence or line that is known to be complete.
pub fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    let ends = move |&(at, c): &(usize, char)| match c {
        '\n' | '。' | '！' | '？' => true,
        ' ' => text.get(..at).is_some_and(|it| {
            it.trim_end_matches(['"', '”', '*', ')']).ends_with(['.', '!', '?', '؟', '।'])
        }),
        _ => false,
    };
    text.char_indices().filter(ends).map(|(at, c)| at + c.len_utf8())
}

/// Both platforms measure text in UTF-16 units.
pub fn utf16_len(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// Gives `each` the characters that `c` reads as, once case, width, accents and look-alikes from
/// other scripts are set aside. An invisible character reads as nothing.
pub fn fold_char(c: char, mut each: impl FnMut(char)) {
    if c.is_ascii_graphic() {
        return each(c.to_ascii_lowercase());
    }
    if c.is_whitespace() {
        return each(if is_line_break(c) { '\n' } else { ' ' });
    }
    if is_invisible(c) {
        return;
    }
    // Kana and Hangul lose their meaning when decomposed, so these are only made regular in width.
    if matches!(c, '\u{3000}'..='\u{D7FF}' | '\u{FF61}'..='\u{FFDC}') {
        return std::iter::once(c).nfkc().for_each(each);
    }
    for part in std::iter::once(c).nfkd().filter(|&part| !is_accent(part)) {
        let plain = latin_twin(part).unwrap_or(part);
        // Cyrillic `М` reads as `m`, so `м` must too, or case would still tell them apart.
        let twin =
            |lower: char| latin_twin(lower).or_else(|| latin_twin(lower.to_uppercase().next()?));
        plain
            .to_lowercase()
            .for_each(|lower| each(twin(lower).unwrap_or(lower).to_ascii_lowercase()));
    }
}

fn is_accent(c: char) -> bool {
    is_combining_mark(c) && c < '\u{370}'
}

/// The one ASCII character that `c` can be mistaken for, if there is one.
fn latin_twin(c: char) -> Option<char> {
    if c.is_ascii() {
        return None;
    }
    let mut buffer = [0; 4];
    let skeleton: String = unicode_security::skeleton(c.encode_utf8(&mut buffer)).collect();
    match skeleton.as_bytes() {
        // Unicode's table writes `m` as `rn`, `"` as `''` and capital `I` as `l`.
        b"rn" => Some('m'),
        b"''" => Some('"'),
        b"l" if c.is_uppercase() => Some('i'),
        &[byte] => Some(char::from(byte)),
        _ => None,
    }
}

/// `text` as a reader takes it in; see `fold_char`.
pub fn fold(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| fold_char(c, |folded| out.push(folded)));
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_visible_line_without_quotes() {
        assert_eq!(Name::new("A\u{202E}n\u{200B}n\n\"x”  y\u{2028}").as_str(), "Ann 'x' y");
        assert_eq!(Name::new(&"北".repeat(99)).as_str().chars().count(), NAME_CHARS);
    }

    #[test]
    fn folding_sets_aside_case_width_accents_and_look_alikes() {
        assert_eq!(fold("ＭАrí\u{200D}ѕоl"), "marisol");
        assert_eq!(fold("Мария"), fold("мария"));
        assert_eq!(fold("ﾊﾅが、我是"), "ハナが、我是");
    }

    #[test]
    fn spelling_out_shows_what_a_font_hides() {
        assert_eq!(spell_out("a b\u{202E}\u{A0}北"), "a b⟨U+202E⟩⟨U+00A0⟩北");
    }
}
