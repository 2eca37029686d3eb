//! A `Body` in each platform's own form, split into messages. No I/O.

#[cfg(test)]
mod card_tests;
pub mod discord;
mod emphasis;
mod escape;
mod events;
mod inline;
mod split;
mod styled;
mod table;
pub mod telegram;
pub mod terminal;
#[cfg(test)]
mod tests;

use self::events::parse;
use crate::chat::{Body, Part};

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
