//! Reads a model's Markdown so that nothing which it wrote as text is taken for markup.
//!
//! The parser finds blocks, code and links. What lies between them is taken from the source as it
//! is written, so HTML and character references stay text, and `inline` finds the emphasis in it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};
use url::Url;

use super::inline::{Inline, Located};
use super::split::slice;

/// Signs that are hidden from the parser where they are no markup. Each is replaced by the control
/// character whose code is its position here plus one, so that no offset moves.
const HIDDEN: [char; 4] = ['<', '>', ':', '*'];

/// The events of `source`. A mark of emphasis has the range of that mark alone.
pub fn parse(source: &str) -> Vec<Located<'_>> {
    let disguised = disguise(source);
    let mut events = Parser::new_ext(&disguised, Options::ENABLE_TABLES).into_offset_iter();
    let mut inline = Inline::new(source);
    let mut in_code_block = false;
    while let Some((event, range)) = events.next() {
        let Range { start, end } = range;
        match event {
            Event::Text(text) if in_code_block => inline.keep(Event::Text(reveal(&text)), range),
            Event::Text(_) | Event::Html(_) | Event::InlineHtml(_) => inline.prose(range),
            Event::Start(Tag::Emphasis) => inline.prose(start..start + 1),
            Event::Start(Tag::Strong) => inline.prose(start..start + 2),
            Event::End(TagEnd::Emphasis) => inline.prose(end - 1..end),
            Event::End(TagEnd::Strong) => inline.prose(end - 2..end),
            Event::Code(text) => inline.keep(Event::Code(reveal(&text)), range),
            // The backslash ends a folder's path, or continues a shell's line.
            Event::HardBreak if slice(source, start..end).starts_with('\\') => {
                inline.prose(start..start + 1);
                inline.keep(Event::HardBreak, start + 1..end);
            }
            Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. })
                if is_call(slice(source, 0..start), &dest_url) =>
            {
                events.find(|(event, at)| *event == Event::End(TagEnd::Link) && *at == range);
                inline.prose(range);
            }
            Event::SoftBreak
            | Event::HardBreak
            | Event::Start(Tag::Link { .. } | Tag::Image { .. })
            | Event::End(TagEnd::Link | TagEnd::Image) => inline.keep(event.into_static(), range),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                in_code_block = true;
                inline.end_block();
                let kind = CodeBlockKind::Fenced(reveal(&info));
                inline.keep(Event::Start(Tag::CodeBlock(kind)), range);
            }
            event => {
                in_code_block = matches!(event, Event::Start(Tag::CodeBlock(_)));
                inline.end_block();
                inline.keep(event.into_static(), range);
            }
        }
    }
    inline.finish()
}

/// Whether what parses as a link is code, as in `handlers[0](event)`.
fn is_call(before: &str, target: &str) -> bool {
    let is_indexed = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "])".contains(c));
    Url::parse(target).is_err() && (is_indexed || !target.contains(['/', '.', '#']))
}

/// `source` with the signs hidden that would make the parser drop or swallow text.
fn disguise(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    for line in source.split_inclusive('\n') {
        let indent = line.len() - line.trim_start().len();
        for (at, c) in line.char_indices() {
            let before = || slice(line, 0..at);
            let after = || slice(line, at + c.len_utf8()..line.len());
            let hide = match c {
                // HTML, inside which the parser finds no code and no lists.
                '<' => !before().ends_with(['(', '\\']) && !opens_autolink(after()),
                // `>5` and `>>> prompt` are no quotations.
                '>' => at == indent && !after().starts_with(char::is_whitespace),
                // A line such as `[1]: source` would be a definition, which is never shown.
                ':' => before().ends_with(']'),
                // A cron schedule is no list.
                '*' => at == indent && (after().starts_with(" * ") || after().starts_with(" */")),
                _ => false,
            };
            let stand_in =
                hide.then(|| HIDDEN.iter().zip('\u{1}'..).find(|(sign, _)| **sign == c)).flatten();
            out.push(match stand_in {
                Some((_, stand_in)) => stand_in,
                None if hidden_by(c).is_some() => '\u{1A}',
                None => c,
            });
        }
    }
    out
}

/// Whether a `<` before `text` opens something like `<https://example.org>`.
fn opens_autolink(text: &str) -> bool {
    ["http://", "https://", "mailto:"].iter().any(|scheme| text.starts_with(scheme))
}

fn hidden_by(stand_in: char) -> Option<char> {
    HIDDEN.get((stand_in as usize).checked_sub(1)?).copied()
}

/// Puts the hidden signs back into text that came from the parser.
fn reveal(text: &str) -> CowStr<'static> {
    text.chars().map(|c| hidden_by(c).unwrap_or(c)).collect::<String>().into()
}
