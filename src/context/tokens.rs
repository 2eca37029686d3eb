//! The size of a text in tokens, estimated, since each model counts its own way.

use crate::chat::text::first_chars;

/// The weights of an ASCII character and of a whole token.
const ASCII: usize = 2;
const TOKEN: usize = 7;

/// Errs on the high side: 3.5 ASCII characters to a token, and a token for any other character.
pub fn estimate_tokens(text: &str) -> usize {
    weight(text).div_ceil(TOKEN)
}

fn weight(text: &str) -> usize {
    if text.is_ascii() {
        return text.len() * ASCII;
    }
    text.chars().map(|c| if c.is_ascii() { ASCII } else { TOKEN }).sum()
}

/// A count that no tokenizer goes under: nearly a token a word, and one for every four characters of
/// a script without spaces. Runs of one sign count for nothing, since they pack without limit.
pub(super) fn least_tokens(text: &str) -> usize {
    if text.is_ascii() {
        let words = text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
        return words.filter(|word| !word.is_empty()).count() * 9 / 10;
    }
    let is_unspaced = |c: char| ('\u{3040}'..='\u{9FFF}').contains(&c);
    let words = text.split(|c: char| !c.is_alphanumeric() || is_unspaced(c));
    let words = words.filter(|word| !word.is_empty()).count();
    words * 9 / 10 + text.chars().filter(|&c| is_unspaced(c)).count() / 4
}

/// The start of `text`, in about `most_tokens`, with a line that says so if it was cut.
pub fn cut(text: &str, most_tokens: usize) -> String {
    let tokens = estimate_tokens(text);
    if tokens <= most_tokens {
        return text.to_owned();
    }
    let all = text.chars().count();
    let kept = all.saturating_mul(most_tokens) / tokens;
    format!("{}\n[cut: the first {kept} of {all} characters]", first_chars(text, kept))
}
