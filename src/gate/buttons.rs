//! The buttons of a card, and what a press on one asks for.

use crate::chat::{Button, Colour};
use crate::domain::Card;
use crate::i18n::{Language, Phrase};
use crate::policy::GrantScope;

/// What a press asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Approve,
    /// Approve, and do not ask again for an hour.
    Grant,
    Deny,
}

impl Choice {
    const ALL: [Self; 3] = [Self::Approve, Self::Deny, Self::Grant];

    /// Its word in a button's data.
    fn verb(self) -> &'static str {
        match self {
            Self::Approve => "approve",
            Self::Deny => "deny",
            Self::Grant => "grant",
        }
    }
}

/// The choice and the call's id in a button's data.
pub fn parse_button(data: &str) -> Option<(Choice, &str)> {
    let (verb, id) = data.split_once(':')?;
    Choice::ALL.into_iter().find(|choice| choice.verb() == verb).map(|choice| (choice, id))
}

/// The buttons of `card`, whose first call is `id`.
pub(super) fn of(language: Language, card: &Card, id: &str) -> Vec<Button> {
    let button = |choice: Choice| {
        let (label, colour) = match (choice, card.grant_scope) {
            (Choice::Approve, _) => (Phrase::ButtonApprove, Some(Colour::Green)),
            (Choice::Deny, _) => (Phrase::ButtonDeny, Some(Colour::Red)),
            (Choice::Grant, GrantScope::Call) => (Phrase::ButtonGrant, None),
            (Choice::Grant, GrantScope::Tool) => (Phrase::ButtonGrantTool, None),
        };
        Button { label: language.say(label), data: format!("{}:{id}", choice.verb()), colour }
    };
    Choice::ALL
        .into_iter()
        .filter(|&it| card.grantable || it != Choice::Grant)
        .map(button)
        .collect()
}
