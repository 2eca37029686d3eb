//! The platforms' part of `crate::testing::fuzzing`.

pub use super::discord::fuzz as discord;
use super::markup;
pub use super::telegram::fuzz as telegram;
use crate::chat::text::utf16_len;
use crate::chat::{Body, Span};

/// Fuzzes the renderers. Each part fits its platform and pings nobody, also where the text is long
/// enough to be split.
pub fn markup(text: &str) {
    let padded = format!("{}{text}", "word ".repeat(395));
    for span in [Span::Markdown, Span::Text, Span::Code, Span::Literal] {
        let body = Body::default().and(span(padded.clone()));
        for part in markup::discord::render(&body) {
            assert!(utf16_len(&part.text) <= markup::discord::LIMIT && part.pings.is_empty());
        }
        for part in markup::telegram::render(&body) {
            let units = utf16_len(&part.text);
            assert!(units <= markup::telegram::LIMIT && part.pings.is_empty());
            assert!(part.styles.iter().all(|it| it.length > 0 && it.offset + it.length <= units));
        }
    }
}
