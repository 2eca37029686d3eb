//! Telegram takes plain text and a list of entities, so no markup can make it refuse a message.

use std::ops::Range;

use super::split::{cut, is_blank, reach, slice};
use super::styled::{Styled, TextStyle};
use super::with_buttons;
use crate::chat::text::utf16_len;
use crate::chat::{Badge, Body, CommandName, Mention, Part, Span, Style, StyleKind, clock};
use crate::platform::typed::is_word_char;

pub const LIMIT: usize = 4096;
pub const CAPTION_LIMIT: usize = 1024;
/// Telegram drops the entities after the hundredth, and counts those that it finds by itself.
pub const MOST_STYLES: usize = 90;

type Run = (Range<usize>, TextStyle);

/// The messages in which Telegram shows `body`.
pub fn render(body: &Body) -> Vec<Part> {
    let (Styled { text, runs }, places, mentions) = flatten(body);
    let runs = cover_live_words(&text, runs);
    let mut parts = Vec::new();
    let mut start = 0;
    while start < text.len() {
        let runs = runs.split_at(runs.partition_point(|(range, _)| range.end <= start)).1;
        let end = cut(&text, start..style_reach(runs, reach(&text, start, LIMIT)), &places);
        let piece = slice(&text, start..end).trim_end();
        let shown = piece.trim_start_matches('\n');
        if !is_blank(shown) {
            let range = start + piece.len() - shown.len()..start + piece.len();
            let [first, last] = [start, end].map(|at| places.partition_point(|it| it.start < at));
            parts.push(Part {
                file: None,
                text: shown.to_owned(),
                styles: styles(&text, runs, range),
                pings: mentions.get(first..last).unwrap_or_default().to_vec(),
                buttons: Vec::new(),
            });
        }
        start = end;
    }
    with_buttons(parts, body)
}

/// `text` with the `@` of each username made full-width, which names nobody. It is for text that
/// goes out with no entity to cover it.
pub fn without_mentions(text: &str) -> String {
    let mut out = text.to_owned();
    for name in usernames(text).collect::<Vec<_>>().into_iter().rev() {
        out.replace_range(name.start..=name.start, "＠");
    }
    out
}

/// `part` with no links or local times, for when Telegram has refused one. The addresses follow the text as code,
/// as far as there is room.
pub fn without_links(part: &Part) -> Part {
    let limit = if part.file.is_some() { CAPTION_LIMIT } else { LIMIT };
    let mut out = part.clone();
    out.styles.retain(|style| !matches!(style.kind, StyleKind::Link(_) | StyleKind::Time(_)));
    for style in &part.styles {
        let StyleKind::Link(url) = &style.kind else { continue };
        let offset = utf16_len(&out.text) + 1;
        let length = utf16_len(url);
        if url.starts_with("http") && !out.text.contains(url) && offset + length <= limit {
            out.text.extend(["\n", url]);
            out.styles.push(Style { kind: StyleKind::Code, offset, length });
        }
    }
    out
}

/// `part` cut down to a caption. Its file has the rest.
pub fn as_caption(part: &Part) -> Part {
    let mut caption = part.clone();
    if utf16_len(&part.text) > CAPTION_LIMIT {
        let mut kept = 0;
        let fits = |c: &char| {
            kept += c.len_utf16();
            kept < CAPTION_LIMIT
        };
        caption.text = part.text.chars().take_while(fits).collect();
        let end = utf16_len(&caption.text);
        caption.text.push('…');
        caption.styles.retain(|style| style.offset < end);
        caption.styles.iter_mut().for_each(|it| it.length = it.length.min(end - it.offset));
    }
    caption
}

/// The whole text, with where each mention stands and whom it names.
fn flatten(body: &Body) -> (Styled, Vec<Range<usize>>, Vec<Mention>) {
    let mut out = Styled::default();
    let mut places = Vec::new();
    let mut mentions = Vec::new();
    let mut after_block = false;
    for span in &body.spans {
        let breaks_itself = matches!(span, Span::Text(text) if text.starts_with('\n'));
        let is_block = matches!(span, Span::Literal(_));
        if is_block || (after_block && !breaks_itself) {
            out.break_lines(1, false);
        }
        after_block = is_block;
        match span {
            Span::Markdown(source) => out.push_markdown(source),
            Span::Text(text) => out.push(text, TextStyle::default()),
            Span::Bold(text) => out.push(text, TextStyle { bold: true, ..TextStyle::default() }),
            Span::Code(text) => out.push(text, TextStyle::only(StyleKind::Code)),
            Span::Literal(text) => {
                out.push(text, TextStyle::only(StyleKind::Block { language: None }))
            }
            Span::Time(time) => out.push(&clock(*time), TextStyle::only(StyleKind::Time(*time))),
            Span::Link(address) => {
                out.push(address, TextStyle::only(StyleKind::Link(address.clone())))
            }
            Span::Mention(mention @ Mention::User(user, name)) => {
                let start = out.text.len();
                let label = match name.as_str() {
                    "" => user.id.to_string(),
                    name => name.replace('@', "＠"),
                };
                out.push(
                    &label,
                    TextStyle::only(StyleKind::Link(format!("tg://user?id={}", user.id))),
                );
                places.push(start..out.text.len());
                mentions.push(mention.clone());
            }
            Span::Mention(Mention::Role(Badge { id, .. })) => {
                out.push(&format!("discord-role:{id}"), TextStyle::only(StyleKind::Code));
            }
        }
    }
    (out, places, mentions)
}

/// Every `@name` but those in the middle of an address.
fn usernames(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('@').filter_map(|(at, _)| {
        let length =
            slice(text, at + 1..text.len()).chars().take_while(|&c| is_word_char(c)).count();
        let in_word = slice(text, 0..at).ends_with(|c: char| c.is_ascii_alphanumeric());
        (length > 0 && !in_word).then_some(at..at + 1 + length)
    })
}

/// Every command that should not be given by a slip of the finger.
fn irreversible_commands(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('/').filter_map(|(at, _)| {
        let name = slice(text, at + 1..text.len()).split(|c| !is_word_char(c)).next()?;
        let in_path = slice(text, 0..at).ends_with(|c| is_word_char(c) || c == '/');
        (CommandName::parse(name)?.is_irreversible() && !in_path).then(|| at..at + 1 + name.len())
    })
}

/// Telegram finds mentions and commands by itself everywhere but in code, and sends a command at
/// one tap. This works on the finished text, because markup can stand between an `@` and its name.
fn cover_live_words(text: &str, runs: Vec<Run>) -> Vec<Run> {
    let mut names: Vec<_> = usernames(text).chain(irreversible_commands(text)).collect();
    names.sort_by_key(|name| name.start);
    let mut names = names.into_iter().peekable();
    let mut covered = Vec::with_capacity(runs.len());
    for (range, look) in runs {
        if matches!(look.inner.as_deref(), Some(StyleKind::Code | StyleKind::Block { .. })) {
            covered.push((range, look));
            continue;
        }
        let mut at = range.start;
        while at < range.end {
            while names.next_if(|name| name.end <= at).is_some() {}
            let (end, look) = match names.peek() {
                Some(name) if name.start <= at => (name.end, look.as_code(StyleKind::Code)),
                Some(name) => (name.start, look.clone()),
                None => (range.end, look.clone()),
            };
            covered.push((at..end.min(range.end), look));
            at = end;
        }
    }
    covered
}

/// How far towards `end` one message's entities last.
fn style_reach(runs: &[Run], end: usize) -> usize {
    let mut count = 0;
    let mut before = [None; 5];
    let over = runs.iter().take_while(|(range, _)| range.start < end).find(|(_, look)| {
        let layers = look.layers();
        count +=
            layers.iter().zip(before).filter(|(now, was)| now.is_some() && *now != was).count();
        before = layers;
        count > MOST_STYLES
    });
    over.map_or(end, |(range, _)| range.start)
}

fn styles(text: &str, runs: &[Run], within: Range<usize>) -> Vec<Style> {
    let mut styles: Vec<Style> = Vec::new();
    let mut open: [Option<usize>; 5] = [None; 5];
    let mut offset = 0;
    for (range, look) in runs.iter().take_while(|(range, _)| range.start < within.end) {
        let length =
            utf16_len(slice(text, range.start.max(within.start)..range.end.min(within.end)));
        if length == 0 {
            continue;
        }
        for (slot, kind) in open.iter_mut().zip(look.layers()) {
            match (slot.and_then(|index| styles.get_mut(index)), kind) {
                (_, None) => *slot = None,
                (Some(style), Some(kind)) if style.kind == *kind => style.length += length,
                (_, Some(kind)) => {
                    *slot = Some(styles.len());
                    styles.push(Style { kind: kind.clone(), offset, length });
                }
            }
        }
        offset += length;
    }
    styles
}
