//! One page of the manual, read as GitHub reads it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{files_under, root};

/// What the tests need of a Markdown file.
pub struct Page {
    pub path: PathBuf,
    /// What may follow `#` in a link to this page.
    pub anchors: BTreeSet<String>,
    /// The targets of its links and images.
    pub links: Vec<Excerpt>,
    /// Its code blocks that are tagged `toml`.
    pub examples: Vec<Excerpt>,
}

/// A piece of a page, with the file and line that a failure should name.
pub struct Excerpt {
    pub place: String,
    pub text: String,
}

impl Page {
    /// The README, and every page under `docs/`.
    pub fn all() -> Vec<Self> {
        let docs = files_under(&root().join("docs"));
        let pages = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
        pages.chain([root().join("README.md")]).map(Self::read).collect()
    }

    fn read(path: PathBuf) -> Self {
        let markdown = fs::read_to_string(&path).unwrap();
        let name = path.strip_prefix(root()).unwrap().display().to_string();
        let excerpt = |offset: usize, text: String| {
            let line = markdown[..offset].matches('\n').count() + 1;
            Excerpt { place: format!("{name}:{line}"), text }
        };
        let mut page = Self { path, anchors: BTreeSet::new(), links: vec![], examples: vec![] };
        // The text since the last heading or code block began.
        let mut text = String::new();
        let mut is_toml = false;
        for (event, range) in Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter()
        {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(excerpt(range.start, dest_url.into_string()));
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    is_toml = matches!(kind, CodeBlockKind::Fenced(tag) if tag.to_lowercase().starts_with("toml"));
                }
                Event::Text(words) | Event::Code(words) => text.push_str(&words),
                Event::End(TagEnd::Heading(_)) => page.add_anchor(&text),
                Event::End(TagEnd::CodeBlock) if is_toml => {
                    page.examples.push(excerpt(range.start, text.clone()));
                }
                _ => {}
            }
        }
        page
    }

    /// GitHub drops a heading's punctuation, joins its words with hyphens, and numbers repeats.
    fn add_anchor(&mut self, heading: &str) {
        let mut slug = heading.to_lowercase().replace(' ', "-");
        slug.retain(|c| c.is_alphanumeric() || matches!(c, '-' | '_'));
        let mut anchor = slug.clone();
        let mut repeats = 0;
        while !self.anchors.insert(anchor) {
            repeats += 1;
            anchor = format!("{slug}-{repeats}");
        }
    }
}
