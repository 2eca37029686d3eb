//! `/help`.

use super::Invocation;
use crate::chat::{Answer, Body, CommandName, Phrase};

pub(super) fn list(invocation: &Invocation<'_>) -> Answer {
    let config = invocation.config;
    let mut lines = vec![config.language.fill(Phrase::HelpIntro, &[&config.persona.name])];
    lines.extend(CommandName::ALL.iter().map(|&name| usage(name)));
    Answer::Private(Body::text(lines.join("\n")))
}

/// `/approve ID: Approve a waiting call`
pub(super) fn usage(name: CommandName) -> String {
    let argument = name.argument().map(|(argument, _)| format!(" {}", argument.to_uppercase()));
    format!("/{}{}: {}", name.as_str(), argument.unwrap_or_default(), name.summary())
}
