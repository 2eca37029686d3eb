//! Which asterisks, underscores and tildes are emphasis.
//!
//! CommonMark's rules eat the signs of `3*4*5` and `__init__`, and refuse bold that ends in
//! full-width punctuation. These rules leave a sign in the text wherever there is doubt.

use std::ops::Range;

use pulldown_cmark::Tag;

use super::split::slice;

/// How many open marks a closing one looks back over, which keeps the work linear.
const LOOK_BACK: usize = 16;

/// One sign, or several of the same in a row.
pub struct Run {
    sign: char,
    /// Where it stands in the source.
    pub range: Range<usize>,
    /// What it ends, innermost first, with the number of signs that each takes.
    pub closes: Vec<(Tag<'static>, usize)>,
    /// What it begins, likewise.
    pub opens: Vec<(Tag<'static>, usize)>,
    /// How many of its signs are text.
    pub unpaired: usize,
}

impl Run {
    /// A run that is all text until it is paired.
    pub fn new(sign: char, range: Range<usize>) -> Self {
        Self { sign, unpaired: range.len(), range, closes: Vec::new(), opens: Vec::new() }
    }

    /// The characters before and after it. The edge of the source counts as a space.
    fn neighbours(&self, source: &str) -> (char, char) {
        let before = slice(source, 0..self.range.start).chars().next_back();
        let after = slice(source, self.range.end..source.len()).chars().next();
        (before.unwrap_or(' '), after.unwrap_or(' '))
    }

    /// Whether it has a length that marks have, and is not quoted as in `'*'` or a step of a path.
    fn may_be_mark(&self, source: &str) -> bool {
        let (before, after) = self.neighbours(source);
        let lengths = if self.sign == '~' { 2..=2 } else { 1..=3 };
        lengths.contains(&self.range.len()) && !(before == after && "'\"/\\".contains(before))
    }

    /// Bold and strike-through may touch words, as they must in scripts that have no spaces.
    fn may_touch_words(&self) -> bool {
        self.sign != '_' && self.range.len() > 1
    }

    fn can_open(&self, source: &str) -> bool {
        let (before, after) = self.neighbours(source);
        if after.is_whitespace() || ",;)]}".contains(after) {
            return false;
        }
        if self.may_touch_words() {
            let is_power =
                (before.is_ascii_alphanumeric() || ")]".contains(before)) && after.is_ascii();
            let is_glob = "/\\".contains(before) && !after.is_alphanumeric();
            return !is_power && !is_glob;
        }
        let follows_glob = before == '*' && !slice(source, 0..self.range.start).ends_with("**");
        !follows_glob && is_word_edge(before, "([\"'*_~|>:") && !"./\\:=_-?".contains(after)
    }

    fn can_close(&self, source: &str) -> bool {
        let (before, after) = self.neighbours(source);
        if before.is_whitespace() || "([{".contains(before) {
            return false;
        }
        if self.may_touch_words() {
            return !(before.is_ascii_alphanumeric() && after.is_ascii_digit());
        }
        let extension = slice(source, self.range.end..source.len()).strip_prefix('.');
        is_word_edge(after, ")]\"'*_~|.,;:!?-")
            && !extension.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_alphanumeric()))
            && !"/\\=_-".contains(before)
    }

    /// How many signs it shares with `closer`, if the two can be a pair.
    fn shared_width(&self, closer: &Self) -> Option<usize> {
        let fits = self.unpaired == closer.unpaired || self.unpaired.max(closer.unpaired) == 3;
        (self.sign == closer.sign && fits).then(|| self.unpaired.min(closer.unpaired).min(2))
    }
}

/// Whether `c` is a space, punctuation outside ASCII, or one of `signs`.
fn is_word_edge(c: char, signs: &str) -> bool {
    c.is_whitespace() || signs.contains(c) || !(c.is_ascii() || c.is_alphanumeric())
}

/// Whether the marks around `inside` belong to it: a name such as `__init__`, a glob such as
/// `**/build/**`, or a mask such as `***-**`.
fn is_one_token(sign: char, width: usize, inside: &str) -> bool {
    let is_name = || inside.chars().all(|c| c.is_ascii_alphanumeric()) || inside.contains('_');
    (sign == '_' && width == 2 && is_name())
        || (inside.starts_with('/') && inside.ends_with('/'))
        || inside.chars().all(|c| "-./".contains(c))
}

/// Pairs the runs of one block.
pub fn pair(source: &str, runs: &mut [Run]) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..runs.len() {
        let (earlier, [run, ..]) = runs.split_at_mut(index) else { return };
        if !run.may_be_mark(source) {
            continue;
        }
        while run.unpaired > 0 && run.can_close(source) {
            let mut candidates = open.iter().enumerate().rev().take(LOOK_BACK);
            let found = candidates
                .find_map(|(depth, &at)| Some((depth, at, earlier.get(at)?.shared_width(run)?)));
            let Some((depth, at, width)) = found else { break };
            let Some(opener) = earlier.get_mut(at) else { break };
            open.truncate(depth);
            if is_one_token(run.sign, width, slice(source, opener.range.end..run.range.start)) {
                break;
            }
            let tag = match (run.sign, width) {
                ('~', _) => Tag::Strikethrough,
                (_, 1) => Tag::Emphasis,
                _ => Tag::Strong,
            };
            opener.opens.push((tag.clone(), width));
            opener.unpaired -= width;
            run.closes.push((tag, width));
            run.unpaired -= width;
            open.extend((opener.unpaired > 0).then_some(at));
        }
        if run.closes.is_empty() && run.can_open(source) {
            open.push(index);
        }
    }
}
