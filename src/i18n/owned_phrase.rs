//! A phrase that is kept until the reader's language is known.

use super::{Language, Phrase};

/// A `Phrase` with its own copy of its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnedPhrase {
    id: &'static str,
    arguments: Box<[(&'static str, String)]>,
}

impl OwnedPhrase {
    /// The phrase in `language`.
    pub fn said_in(&self, language: Language) -> String {
        let arguments = self.arguments.iter().map(|(name, value)| (*name, value.as_str()));
        language.message(self.id, &arguments.collect())
    }
}

impl From<Phrase<'_>> for OwnedPhrase {
    fn from(phrase: Phrase<'_>) -> Self {
        let (id, arguments) = phrase.parts();
        let arguments = arguments.into_iter().map(|(name, value)| (name, value.to_owned()));
        Self { id, arguments: arguments.collect() }
    }
}
