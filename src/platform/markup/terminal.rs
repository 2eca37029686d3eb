//! Markdown for a terminal, where it reads well enough as it is written.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::parse;
use super::split::slice;

/// `source` without the marks of bold text and the backslashes that only escape a sign.
pub fn readable(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut done = 0;
    for (event, range) in parse(source) {
        let dropped = match event {
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => range,
            Event::Text(text) if slice(source, range.clone()).strip_prefix('\\') == Some(&text) => {
                range.start..range.start + 1
            }
            _ => continue,
        };
        out.push_str(slice(source, done..dropped.start));
        done = dropped.end;
    }
    out + slice(source, done..source.len())
}
