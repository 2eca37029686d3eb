//! Where to cut a text that does not fit. Positions are bytes; room is in UTF-16 units.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use crate::chat::text::is_invisible;

/// How far a cut inside a word steps back to find a better spot.
const STEPS_BACK: usize = 48;

/// The platforms refuse a message that shows nothing.
pub fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || is_invisible(c))
}

/// That range of `text`, or nothing if it is not a valid one.
pub fn slice(text: &str, range: Range<usize>) -> &str {
    text.get(range).unwrap_or_default()
}

/// The end of the longest stretch from `start` that fits `room`.
pub fn reach(text: &str, start: usize, room: usize) -> usize {
    let mut used = 0;
    let over = slice(text, start..text.len()).char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > room
    });
    over.map_or(text.len(), |(at, _)| start + at)
}

/// Where the piece in `window` should end: after a paragraph, a line or a word, in that order,
/// and outside the sorted ranges in `whole`. Since it looks no further than the window's edge,
/// text added later does not move the cut.
pub fn cut(text: &str, window: Range<usize>, whole: &[Range<usize>]) -> usize {
    let Range { start, end } = window;
    if end == text.len() {
        return end;
    }
    let seen = slice(text, window);
    let after = |mark: &str| seen.rfind(mark).map(|at| at + mark.len());
    let late = |at: &usize| *at > seen.len() / 2;
    let boundary = (after("\n\n").filter(late))
        .or_else(|| after("\n").filter(late))
        .or_else(|| after(" ").max(after("\n")));
    let at = boundary.map_or_else(|| within_word(text, start..end), |at| start + at);
    let around = whole.get(whole.partition_point(|range| range.end <= at));
    around.map(|range| range.start).filter(|&from| start < from && from < at).unwrap_or(at)
}

fn within_word(text: &str, window: Range<usize>) -> usize {
    let Range { start, end } = window;
    let earlier = slice(text, window).char_indices().rev().map(|(at, _)| start + at);
    let mut spots = std::iter::once(end).chain(earlier).take(STEPS_BACK);
    let separable = |&at: &usize| {
        let before = slice(text, start..at);
        let after = slice(text, at..text.len());
        let escapes = before.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        let in_tag = before.bytes().rev().take(24).find(|byte| b"<>".contains(byte)) == Some(b'<');
        let joined = before.ends_with('\u{200D}') || after.starts_with(leans_back);
        at > start && !escapes && !in_tag && !joined
    };
    // At the start of a message, the `@` of an address would become a mention.
    let harmless = |&at: &usize| at > start && !slice(text, at..text.len()).starts_with('@');
    spots.clone().find(separable).or_else(|| spots.find(harmless)).unwrap_or(end)
}

/// Accents, joiners and skin tones belong to the character before them, and so does an `@`.
fn leans_back(c: char) -> bool {
    is_combining_mark(c) || matches!(c, '@' | '\u{200D}' | '\u{1F3FB}'..='\u{1F3FF}')
}
