//! The gateway's own words to people. Each language has one Fluent file in this folder.

mod fates;
mod labels;
mod language;
mod owned_phrase;
mod phrase;
mod plain;
mod tags;
#[cfg(test)]
mod tests;

pub use language::Language;
pub use owned_phrase::OwnedPhrase;
pub use phrase::Phrase;
pub use plain::{join_distinct, plain_io_cause, plain_network_cause};
