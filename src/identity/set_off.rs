//! The parts of a reply that are set off as code or as a quotation.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

/// How a part of a reply is set off.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Code,
    Quotation,
}

/// The byte ranges of a reply that are code or quotation.
pub(super) struct SetOff(Vec<(Range<usize>, Kind)>);

impl SetOff {
    /// Finds them in `text`.
    pub fn find(text: &str) -> Self {
        let blocks =
            Parser::new(text).into_offset_iter().filter_map(|(event, range)| match event {
                Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => Some((range, Kind::Code)),
                Event::Start(Tag::BlockQuote(_)) => Some((range, Kind::Quotation)),
                _ => None,
            });
        let mut parts: Vec<_> = blocks.collect();
        let quoted = in_quotation_marks(text, &parts);
        parts.extend(quoted.into_iter().map(|range| (range, Kind::Quotation)));
        Self(parts)
    }

    /// What holds the whole of `range`, if one part does.
    pub fn around(&self, range: &Range<usize>) -> Option<Kind> {
        let holds =
            |(part, _): &&(Range<usize>, Kind)| part.start <= range.start && range.end <= part.end;
        self.0.iter().find(holds).map(|(_, kind)| *kind)
    }

    /// Whether `text` says anything outside these parts. A `*stage direction*` does not count.
    pub fn has_frame(&self, text: &str) -> bool {
        let mut parts = self.0.clone();
        let mut in_direction = false;
        parts.sort_by_key(|(range, _)| range.start);
        let mut parts = parts.iter().map(|(range, _)| range).peekable();
        text.char_indices().any(|(at, c)| {
            while parts.next_if(|part| part.end <= at).is_some() {}
            in_direction = c != '\n' && in_direction != (c == '*');
            c.is_alphanumeric() && !in_direction && !parts.peek().is_some_and(|it| it.contains(&at))
        })
    }
}

/// A mark that is never closed quotes nothing.
fn in_quotation_marks(text: &str, blocks: &[(Range<usize>, Kind)]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut open = None;
    let mut previous = ' ';
    let mut blocks = blocks.iter().map(|(range, _)| range).peekable();
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map_or(' ', |(_, next)| *next);
        while blocks.next_if(|block| block.end <= at).is_some() {}
        let is_apostrophe = matches!(c, '\'' | '’') && next.is_ascii_alphanumeric();
        match open {
            _ if blocks.peek().is_some_and(|block| block.contains(&at)) => {}
            Some((start, closing)) if c == closing && !is_apostrophe => {
                found.push(start..at + c.len_utf8());
                open = None;
            }
            None if !previous.is_ascii_alphanumeric() => open = closing_mark(c).map(|it| (at, it)),
            _ => {}
        }
        previous = c;
    }
    found
}

fn closing_mark(opening: char) -> Option<char> {
    let pairs = [
        ('"', '"'),
        ('\'', '\''),
        ('“', '”'),
        ('‘', '’'),
        ('「', '」'),
        ('『', '』'),
        ('«', '»'),
        ('„', '“'),
    ];
    pairs.iter().find(|(open, _)| *open == opening).map(|(_, close)| *close)
}
