//! Discord reads Markdown itself. What it needs is tables as code, whole fences in each part, and
//! a backslash before each sign that its own rules would take for emphasis.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::split::{cut, is_blank, reach, slice};
use super::{escape, is_language, parse, table, with_buttons};
use crate::chat::text::utf16_len;
use crate::chat::{Badge, Body, Mention, Part, Span};

pub const LIMIT: usize = 2000;
/// With less room than this, a block that does not fit begins in the next message.
const WORTH_STARTING: usize = LIMIT / 4;

/// A stretch of prose, or the inside of one code block.
#[derive(Default)]
struct Block {
    /// For code, its language, which may be empty.
    fence: Option<String>,
    text: String,
    /// Ranges that a cut must not enter.
    whole: Vec<Range<usize>>,
    pings: Vec<(usize, Mention)>,
}

#[derive(Default)]
struct Blocks {
    done: Vec<Block>,
    last: Block,
}

/// The messages in which Discord shows `body`.
pub fn render(body: &Body) -> Vec<Part> {
    let mut blocks = Blocks::default();
    body.spans.iter().for_each(|span| blocks.span(span));
    let mut parts = Vec::new();
    let mut part = Part::default();
    for block in blocks.done.iter().chain([&blocks.last]) {
        pack(block, &mut part, &mut parts);
    }
    parts.push(part);
    parts.retain(|part| !part.text.is_empty());
    with_buttons(parts, body)
}

/// Adds `block` to `part`, moving each part that fills up to `parts`.
fn pack(block: &Block, part: &mut Part, parts: &mut Vec<Part>) {
    let (open, close) = match &block.fence {
        Some(language) => (format!("```{language}\n"), "\n```"),
        None => (String::new(), ""),
    };
    let text = &block.text;
    let mut start = 0;
    while start < text.len() {
        let joint = if part.text.is_empty() { "" } else { "\n" };
        let used = utf16_len(&part.text) + joint.len() + open.len() + close.len();
        let room = LIMIT.saturating_sub(used);
        let edge = reach(text, start, room);
        if edge == text.len() || room >= WORTH_STARTING {
            let end = cut(text, start..edge, &block.whole);
            let piece = slice(text, start..end).trim_matches('\n');
            let piece = if block.fence.is_some() { piece } else { piece.trim_end() };
            if !is_blank(piece) {
                part.text.extend([joint, &open, piece, close]);
            }
            let pings = block.pings.split_at(block.pings.partition_point(|it| it.0 < start)).1;
            part.pings.extend(pings.iter().take_while(|it| it.0 < end).map(|it| it.1.clone()));
            start = end;
        }
        if start < text.len() {
            parts.push(std::mem::take(part));
        }
    }
}

impl Blocks {
    fn span(&mut self, span: &Span) {
        match span {
            Span::Markdown(source) => self.markdown(source),
            Span::Text(text) => self.push(&escape::text(text)),
            Span::Bold(text) | Span::Code(text) if is_blank(text) => self.push(text),
            Span::Bold(text) => self.push_whole(&format!("**{}**", escape::text(text))),
            Span::Code(text) if utf16_len(text) < WORTH_STARTING => {
                self.push_whole(&escape::inline_code(text));
            }
            Span::Code(text) | Span::Literal(text) => self.code_block(text),
            Span::Time(time) => self.push_whole(&format!("<t:{}:f>", time.as_second())),
            Span::Link(address) => self.push_whole(address),
            Span::Mention(mention) => {
                self.last.pings.push((self.last.text.len(), mention.clone()));
                self.push_whole(&match mention {
                    Mention::User(user, _) => format!("<@{}>", user.id),
                    Mention::Role(Badge { id, .. }) => format!("<@&{id}>"),
                });
            }
        }
    }

    fn markdown(&mut self, source: &str) {
        let mut done = 0;
        if source.contains('|') {
            let mut events = parse(source).into_iter();
            while let Some((event, range)) = events.next() {
                if let Event::Start(Tag::Table(_)) = event {
                    self.lines(slice(source, done..range.start));
                    self.code_block(&table::aligned(source, &mut events));
                    done = range.end;
                }
            }
        }
        self.lines(slice(source, done..source.len()));
    }

    /// Passes Markdown through, and closes a fence that it leaves open.
    fn lines(&mut self, source: &str) {
        let mut open_fence = None;
        let mut prose = String::new();
        // What follows a fence in a list is indented like it, and is no code for all that.
        let mut margin = "";
        for line in source.split_inclusive('\n') {
            let sign = if line.trim_start().starts_with('~') { '~' } else { '`' };
            let info = line.trim().trim_start_matches(sign);
            let ticks = line.trim().len() - info.len();
            match open_fence {
                Some((same, opened)) if sign == same && ticks >= opened && info.is_empty() => {
                    open_fence = None;
                    margin = slice(line, 0..line.len() - line.trim_start().len());
                    self.begin(None);
                }
                Some(_) => self.push(line),
                None if ticks >= 3 && !info.contains(sign) => {
                    open_fence = Some((sign, ticks));
                    self.prose(&std::mem::take(&mut prose));
                    let language = Some(info.trim()).filter(|info| is_language(info));
                    self.begin(Some(language.unwrap_or_default()));
                    if language.is_none() && !info.is_empty() {
                        self.push(&format!("{info}\n"));
                    }
                }
                None => {
                    if !line.starts_with(margin) && !is_blank(line) {
                        margin = "";
                    }
                    let line = line.strip_prefix(margin).unwrap_or(line);
                    prose.push_str(&paired_fences_as_inline_code(line));
                }
            }
        }
        self.prose(&prose);
        if open_fence.is_some() {
            self.begin(None);
        }
    }

    /// Writes emphasis in the marks that Discord knows, and escapes the signs that are text.
    fn prose(&mut self, source: &str) {
        let underscores_pair = source
            .split('_')
            .skip(1)
            .any(|after| !after.starts_with(|c: char| c.is_ascii_alphanumeric()));
        let mut done = 0;
        // The emphasis and code that is open, by where it begins. No cut should enter it.
        let mut open = Vec::new();
        let mut events = parse(source).into_iter();
        while let Some((event, range)) = events.next() {
            let written = slice(source, range.clone());
            let text: Cow<'_, str> = match &event {
                Event::Start(Tag::Link { link_type: LinkType::Autolink, .. }) => {
                    events.next();
                    continue;
                }
                // A fence inside a quotation, where a backslash would show.
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    events.find(|(event, _)| *event == Event::End(TagEnd::CodeBlock));
                    continue;
                }
                Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => "*".into(),
                Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => "**".into(),
                Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => "~~".into(),
                Event::Code(_) => written.into(),
                // Text that differs from its source is escaped already.
                Event::Text(text) if **text == *written => {
                    escape::prose(text, underscores_pair).into()
                }
                _ => continue,
            };
            self.push(slice(source, done..range.start));
            done = range.end;
            if matches!(event, Event::Start(_) | Event::Code(_)) {
                open.push(self.last.text.len());
            }
            self.push(&text);
            if matches!(event, Event::End(_) | Event::Code(_)) {
                let outermost = open.pop().filter(|_| open.is_empty());
                self.last.whole.extend(outermost.map(|start| start..self.last.text.len()));
            }
        }
        self.push(slice(source, done..source.len()));
    }

    fn code_block(&mut self, text: &str) {
        self.begin(Some(""));
        self.push(text);
        self.begin(None);
    }

    fn begin(&mut self, fence: Option<&str>) {
        let next = Block { fence: fence.map(str::to_owned), ..Block::default() };
        self.done.push(std::mem::replace(&mut self.last, next));
    }

    fn push(&mut self, text: &str) {
        escape::push_without_fences(&mut self.last.text, text);
    }

    fn push_whole(&mut self, text: &str) {
        let start = self.last.text.len();
        self.push(text);
        self.last.whole.push(start..self.last.text.len());
    }
}

fn paired_fences_as_inline_code(line: &str) -> Cow<'_, str> {
    match line.matches("```").count() {
        count if count > 0 && count % 2 == 0 => line.replace("```", "``").into(),
        _ => line.into(),
    }
}
