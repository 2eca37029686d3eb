//! Turns Markdown, HTML and PDF into text, at a cost that a file cannot choose.

pub mod html;
pub mod pdf;
mod split;

pub use split::{Passage, split_markdown, split_plain};
