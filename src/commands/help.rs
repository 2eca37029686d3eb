//! `/help`.

use super::Invocation;
use crate::chat::{Answer, Body, CommandName};
use crate::config::PlaceSettings;
use crate::i18n::{Language, Phrase};

/// Lists every command.
pub(super) fn list(invocation: &Invocation<'_>) -> Answer {
    let PlaceSettings { language, persona, .. } = invocation.settings;
    let mut lines = vec![language.say(Phrase::HelpIntro { name: &persona.name })];
    lines.extend(CommandName::ALL.iter().map(|&name| usage(language, name)));
    Answer::Private(Body::text(lines.join("\n")))
}

/// One command's line, such as `/approve ID: Approve a waiting call`.
pub(super) fn usage(language: Language, name: CommandName) -> String {
    let arguments = name.arguments().iter().map(|(argument, is_required)| match is_required {
        true => format!(" {}", argument.to_uppercase()),
        false => format!(" [{}]", argument.to_uppercase()),
    });
    format!(
        "/{}{}: {}",
        name.as_str(),
        arguments.collect::<String>(),
        language.command_summary(name)
    )
}
