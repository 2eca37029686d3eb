//! The gateway's own words to people. Each language has one Fluent file in this folder.

mod language;
mod phrase;

pub use language::Language;
pub use phrase::Phrase;
