//! A `Body` in each platform's own form, split into messages. No I/O.

pub mod discord;
mod escape;
mod split;
mod styled;
mod table;
pub mod telegram;
#[cfg(test)]
mod tests;

use pulldown_cmark::{OffsetIter, Options, Parser};

use crate::chat::{Body, Part};

fn parse(markdown: &str) -> OffsetIter<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
        .into_offset_iter()
}

/// Whether the words after an opening fence are just the name of a language.
fn is_language(info: &str) -> bool {
    (1..=24).contains(&info.len())
        && info.chars().all(|c| c.is_ascii_alphanumeric() || "+-#._".contains(c))
}

fn with_buttons(mut parts: Vec<Part>, body: &Body) -> Vec<Part> {
    if let Some(last) = parts.last_mut() {
        last.buttons.clone_from(&body.buttons);
    }
    parts
}
