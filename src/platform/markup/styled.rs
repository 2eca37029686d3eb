//! Plain text with its formatting beside it, as runs that never overlap.

use std::ops::Range;
use std::rc::Rc;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag, TagEnd};
use url::{Host, Url};

use super::split::{is_blank, slice};
use super::{is_language, parse, table};
use crate::chat::StyleKind;

const DEEPEST_INDENT: usize = 6;
/// Telegram refuses a message whose links are too long together.
const LONGEST_LINK: usize = 2048;

/// The formatting of one run of text.
#[derive(Clone, Default, PartialEq)]
pub struct TextStyle {
    pub quote: bool,
    pub bold: bool,
    pub italic: bool,
    pub strike: bool,
    /// Code, a block or a link, which Telegram does not let contain each other.
    pub inner: Option<Rc<StyleKind>>,
}

impl TextStyle {
    /// A style that has `kind` and nothing else.
    pub fn only(kind: StyleKind) -> Self {
        Self { inner: Some(Rc::new(kind)), ..Self::default() }
    }

    /// Code takes no emphasis.
    pub fn as_code(&self, kind: StyleKind) -> Self {
        Self { quote: self.quote, ..Self::only(kind) }
    }

    /// Outermost first.
    pub fn layers(&self) -> [Option<&StyleKind>; 5] {
        [
            self.quote.then_some(&StyleKind::Quote),
            self.bold.then_some(&StyleKind::Bold),
            self.italic.then_some(&StyleKind::Italic),
            self.strike.then_some(&StyleKind::Strike),
            self.inner.as_deref(),
        ]
    }
}

/// A text and the formatting of each run in it.
#[derive(Default)]
pub struct Styled {
    pub text: String,
    /// They cover the text, in order.
    pub runs: Vec<(Range<usize>, TextStyle)>,
}

impl Styled {
    /// Appends `text` in one style.
    pub fn push(&mut self, text: &str, look: TextStyle) {
        let start = self.text.len();
        self.text.push_str(text);
        match self.runs.last_mut() {
            _ if text.is_empty() => {}
            Some((range, last)) if *last == look => range.end = self.text.len(),
            _ => self.runs.push((start..self.text.len(), look)),
        }
    }

    /// Makes the text end in `count` line breaks, unless it is empty.
    pub fn break_lines(&mut self, count: usize, quote: bool) {
        let present = self.text.bytes().rev().take(count).take_while(|&b| b == b'\n').count();
        if let Some((_, last)) = self.runs.last() {
            let look = TextStyle { quote: quote && last.quote, ..TextStyle::default() };
            self.push(&"\n".repeat(count - present), look);
        }
    }

    /// Appends what the Markdown in `source` shows.
    pub fn push_markdown(&mut self, source: &str) {
        let start = self.text.len();
        let mut writer = Writer { out: self, state: State::default() };
        let mut events = parse(source).into_iter();
        while let Some((event, range)) = events.next() {
            if let Event::Start(Tag::Table(_)) = event {
                writer.code(
                    &table::aligned(source, &mut events),
                    StyleKind::Block { language: None },
                );
                writer.end_block();
            } else {
                writer.event(event, slice(source, range));
            }
        }
        // Markup with nothing in it, such as a lone `#`, is still an answer.
        if is_blank(slice(&self.text, start..self.text.len())) {
            self.push(source, TextStyle::default());
        } else {
            self.push(slice(source, source.trim_end().len()..source.len()), TextStyle::default());
        }
    }
}

/// Whether Telegram takes `url` as the target of a link. One that it refuses fails the message.
fn is_linkable(url: &Url) -> bool {
    let Some(Host::Domain(host)) = url.host() else { return false };
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    matches!(url.scheme(), "http" | "https")
        && host.contains('.')
        && host.split('.').all(is_label)
        && url.port() != Some(0)
        && url.as_str().len() <= LONGEST_LINK
}

/// Depths are counted, so nesting costs no recursion and repeats no style.
#[derive(Default)]
struct State {
    quote: usize,
    bold: usize,
    italic: usize,
    strike: usize,
    block: Option<StyleKind>,
    links: Vec<Link>,
    /// The first and the next number of each open list.
    lists: Vec<Option<(u64, u64)>>,
    /// Line breaks that are due before any further text.
    gap: usize,
}

struct Link {
    start: usize,
    target: String,
    style: Option<Rc<StyleKind>>,
    /// Whether some text carries the style.
    shown: bool,
}

struct Writer<'a> {
    out: &'a mut Styled,
    state: State,
}

impl Writer<'_> {
    fn event(&mut self, event: Event, written: &str) {
        match event {
            Event::Start(Tag::Item) => self.item(written.trim_start()),
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) => self.text(&text),
            Event::Code(text) => self.code(&text, StyleKind::Code),
            Event::SoftBreak | Event::HardBreak => self.text("\n"),
            Event::Rule => {
                self.text("———");
                self.end_block();
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        let state = &mut self.state;
        match tag {
            Tag::Strong | Tag::Heading { .. } => state.bold += 1,
            Tag::Emphasis => state.italic += 1,
            Tag::Strikethrough => state.strike += 1,
            Tag::BlockQuote(_) => {
                state.quote += 1;
                state.gap = state.gap.max(usize::from(!state.lists.is_empty()));
            }
            Tag::List(first) => state.lists.push(first.map(|it| (it, it))),
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { info.trim() } else { "" };
                let language = is_language(info).then(|| info.to_owned());
                let stray_words = language.is_none() && !info.is_empty();
                state.block = Some(StyleKind::Block { language });
                state.gap = state.gap.max(1);
                if stray_words {
                    self.text(&format!("{info}\n"));
                }
            }
            Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. } => {
                let web = Url::parse(&dest_url).ok().filter(is_linkable);
                state.links.push(Link {
                    start: self.out.text.len(),
                    target: dest_url.into_string(),
                    style: web.map(|url| Rc::new(StyleKind::Link(url.into()))),
                    shown: matches!(link_type, LinkType::Autolink | LinkType::Email),
                });
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        let state = &mut self.state;
        match tag {
            TagEnd::Strong | TagEnd::Heading(_) => state.bold = state.bold.saturating_sub(1),
            TagEnd::Emphasis => state.italic = state.italic.saturating_sub(1),
            TagEnd::Strikethrough => state.strike = state.strike.saturating_sub(1),
            TagEnd::BlockQuote(_) => state.quote = state.quote.saturating_sub(1),
            TagEnd::List(_) => drop(state.lists.pop()),
            TagEnd::CodeBlock => state.block = None,
            TagEnd::Link | TagEnd::Image => self.end_link(),
            _ => {}
        }
        if matches!(
            tag,
            TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::List(_)
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock
        ) {
            self.end_block();
        }
    }

    /// An item keeps its number, unless it repeats the first, as in a list that is all ones.
    fn item(&mut self, written: &str) {
        let state = &mut self.state;
        let indent = "  ".repeat(state.lists.len().saturating_sub(1).min(DEEPEST_INDENT));
        let marker = match state.lists.last_mut() {
            Some(Some((first, next))) => {
                let digits = written.split(|c: char| !c.is_ascii_digit()).next();
                let own = digits.and_then(|it| it.parse().ok()).filter(|it: &u64| it != first);
                let number = own.unwrap_or(*next);
                *next = number.saturating_add(1);
                format!("{number}.")
            }
            // It stands for something gained, beside a `-` for something lost.
            _ if written.starts_with('+') => "+".to_owned(),
            _ => "•".to_owned(),
        };
        state.gap = state.gap.max(1);
        self.text(&format!("{indent}{marker} "));
    }

    /// A target that did not become a link is written out, so that it is not lost.
    fn end_link(&mut self) {
        let Some(link) = self.state.links.pop().filter(|it| !it.shown && !it.target.is_empty())
        else {
            return;
        };
        if slice(&self.out.text, link.start..self.out.text.len()).trim() == link.target {
            return;
        }
        if self.out.text.len() > link.start {
            self.text(" ");
        }
        match link.style {
            Some(_) => self.text(&link.target),
            None => self.code(&link.target, StyleKind::Code),
        }
    }

    fn end_block(&mut self) {
        self.state.gap = if self.state.lists.is_empty() { 2 } else { 1 };
    }

    fn text(&mut self, text: &str) {
        if let Some(block) = self.state.block.clone() {
            return self.code(text, block);
        }
        let mut look = self.look();
        if let Some(link) = self.state.links.last_mut() {
            link.shown |= link.style.is_some() && !is_blank(text);
            look.inner.clone_from(&link.style);
        }
        self.write(text, look);
    }

    fn code(&mut self, text: &str, kind: StyleKind) {
        self.write(text, self.look().as_code(kind));
    }

    fn write(&mut self, text: &str, look: TextStyle) {
        self.out.break_lines(std::mem::take(&mut self.state.gap), look.quote);
        self.out.push(text, look);
    }

    fn look(&self) -> TextStyle {
        let State { quote, bold, italic, strike, .. } = self.state;
        TextStyle {
            quote: quote > 0,
            bold: bold > 0,
            italic: italic > 0,
            strike: strike > 0,
            inner: None,
        }
    }
}
