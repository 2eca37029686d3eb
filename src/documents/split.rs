//! Cuts a document into passages: first at its headings, and then to size.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use text_splitter::{ChunkConfig, ChunkSizer, MarkdownSplitter, TextSplitter};

use crate::chat::text::first_chars;
use crate::context::estimate_tokens;

const MOST_TOKENS: usize = 700;
const HEADING_CHARS: usize = 300;

/// A part of a document that can be read by itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// The headings above it, outermost first, with ` > ` between them.
    pub heading: String,
    pub text: String,
}

/// Sizes in tokens, so that a passage costs the model as much in any script.
struct Tokens;

impl ChunkSizer for Tokens {
    fn size(&self, chunk: &str) -> usize {
        estimate_tokens(chunk)
    }
}

fn sizing() -> ChunkConfig<Tokens> {
    ChunkConfig::new(MOST_TOKENS).with_sizer(Tokens)
}

/// The passages of a text without markup, all under `heading`.
pub fn split_plain(heading: &str, text: &str) -> Vec<Passage> {
    let passage = |text: &str| Passage { heading: heading.to_owned(), text: text.to_owned() };
    TextSplitter::new(sizing()).chunks(text).map(passage).collect()
}

/// The passages of a Markdown text. A title in its front matter takes the place of `title`.
pub fn split_markdown(title: &str, text: &str) -> Vec<Passage> {
    let (written_title, text) = without_front_matter(text);
    let mut outline = Outline { title: written_title.unwrap_or(title), open: Vec::new() };
    let mut passages = Vec::new();
    let mut from = 0;
    for heading in headings(text) {
        let body = text.get(from..heading.span.start).unwrap_or_default();
        // A heading with neither text nor a heading under it would otherwise be lost.
        let is_leaf = outline.open.last().is_some_and(|last| last.level >= heading.level);
        passages.extend(outline.section(body, is_leaf));
        from = heading.span.end;
        outline.open.retain(|open| open.level < heading.level);
        outline.open.push(heading);
    }
    passages.extend(outline.section(text.get(from..).unwrap_or_default(), true));
    passages
}

struct Heading {
    level: HeadingLevel,
    words: String,
    span: std::ops::Range<usize>,
}

/// The headings that a point in a document is under.
struct Outline<'a> {
    title: &'a str,
    open: Vec<Heading>,
}

impl Outline<'_> {
    fn section(&self, body: &str, is_leaf: bool) -> Vec<Passage> {
        let mut trail: Vec<_> = self.open.iter().map(|it| it.words.trim()).collect();
        let body = match (body.trim(), trail.last()) {
            ("", Some(&last)) if is_leaf => last,
            (body, _) => body,
        };
        trail.insert(0, self.title.trim());
        trail.retain(|it| !it.is_empty());
        trail.dedup();
        let trail: Vec<_> = trail.iter().map(|it| first_chars(it, HEADING_CHARS)).collect();
        let passage = |text: &str| Passage { heading: trail.join(" > "), text: text.to_owned() };
        match estimate_tokens(body) {
            0 => Vec::new(),
            1..=MOST_TOKENS => vec![passage(body)],
            _ => MarkdownSplitter::new(sizing()).chunks(body).map(passage).collect(),
        }
    }
}

fn headings(text: &str) -> Vec<Heading> {
    let mut found = Vec::new();
    let mut open = None;
    for (event, span) in Parser::new(text).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { level, .. }), _) => {
                open = Some(Heading { level, words: String::new(), span });
            }
            (Event::Text(words) | Event::Code(words), Some(heading)) => heading.words += &words,
            (Event::SoftBreak, Some(heading)) => heading.words.push(' '),
            (Event::End(TagEnd::Heading(_)), _) => found.extend(open.take()),
            _ => {}
        }
    }
    // A long paragraph above a line of dashes parses as a heading, and is better kept as text.
    found.retain(|it| it.words.chars().count() <= HEADING_CHARS);
    found
}

/// The title in YAML or TOML front matter, and what follows that block.
fn without_front_matter(text: &str) -> (Option<&str>, &str) {
    let fenced = |(fence, sign): (&str, char)| {
        let inside = text.strip_prefix(fence)?.trim_start_matches(' ').strip_prefix('\n')?;
        let (block, rest) = inside.split_once(&format!("\n{fence}"))?;
        // A document may also open with a rule.
        block.lines().next()?.contains([sign, '#']).then_some((block, rest, sign))
    };
    let Some((block, rest, sign)) = [("---", ':'), ("+++", '=')].into_iter().find_map(fenced)
    else {
        return (None, text);
    };
    let title =
        block.lines().find_map(|it| it.strip_prefix("title")?.trim_start().strip_prefix(sign));
    (title.map(|it| it.trim().trim_matches(['"', '\''])), rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(markdown: &str, expected: &[(&str, &str)]) {
        let passages = split_markdown("", markdown);
        let found: Vec<_> = passages.iter().map(|it| (&*it.heading, &*it.text)).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn a_passage_knows_the_headings_above_it() {
        check(
            "intro\n# A\n## B\none\n### `C`\ntwo\n## D\n## E\nthree",
            &[
                ("", "intro"),
                ("A > B", "one"),
                ("A > B > C", "two"),
                ("A > D", "D"),
                ("A > E", "three"),
            ],
        );
    }

    #[test]
    fn a_comment_in_code_is_no_heading() {
        check("# A\n```sh\n# b\n```", &[("A", "```sh\n# b\n```")]);
    }

    #[test]
    fn front_matter_gives_only_its_title() {
        check("---\ntitle: \"Rules\"\nweight: 3\n---\n# Rules\nBe kind.", &[("Rules", "Be kind.")]);
        check("--- \ntitle: Rules \n--- \nBe kind.", &[("Rules", "Be kind.")]);
        check("+++\ntitle = 'Rules'\n+++\nBe kind.", &[("Rules", "Be kind.")]);
    }

    #[test]
    fn a_long_section_is_cut_to_size_and_nothing_is_lost() {
        for text in ["One short sentence. ".repeat(400), "沒有空格".repeat(500)] {
            let passages = split_markdown("", &format!("# A\n{text}"));
            assert!(passages.iter().all(|it| estimate_tokens(&it.text) <= MOST_TOKENS));
            let joined: String = passages.iter().map(|it| it.text.as_str()).collect();
            assert_eq!(joined.replace(' ', ""), text.replace(' ', ""));
        }
    }
}
