//! The template of a chat's `welcome`.

use super::mistake::Mistake;

const PLACEHOLDER: &str = "{name}";
/// With a full batch of names it still fits one message on every platform.
const MOST_CHARS: usize = 1000;

/// Markdown in which `{name}` stands for the newcomers.
pub struct Welcome(pub(super) String);

impl Welcome {
    /// The text before, between and after the placeholders.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        self.0.trim().split(PLACEHOLDER)
    }

    /// What is wrong with it, as the key of the chat table `table`.
    pub(super) fn mistake(&self, table: &str) -> Option<Mistake> {
        let keys = ["chats", table, "welcome"];
        if self.0.trim().is_empty() {
            let remedy = "write a greeting such as \"Welcome, {name}!\", or remove the key";
            return Some(Mistake::at(&keys, "the welcome is blank", remedy));
        }
        if self.0.chars().count() > MOST_CHARS {
            let remedy = format!("keep it to {MOST_CHARS} characters, and link to the rest");
            return Some(Mistake::at(&keys, "the welcome is too long", remedy));
        }
        let (_, rest) = self.pieces().find_map(|piece| piece.split_once('{'))?;
        let cause = match rest.split_once('}') {
            Some((unknown, _)) => format!("there is no placeholder `{{{unknown}}}`"),
            None => "a `{` opens no placeholder".to_owned(),
        };
        Some(Mistake::at(&keys, cause, "write {name} for the newcomer, and no other braces"))
    }
}
