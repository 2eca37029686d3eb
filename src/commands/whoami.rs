//! `/whoami`: the ids that a config needs.

use super::Invocation;
use crate::chat::{Answer, Body, Span};
use crate::i18n::Phrase;

/// Tells the caller their id and their roles.
pub(super) fn describe(invocation: &Invocation<'_>) -> Answer {
    let language = invocation.settings.language;
    let caller = &invocation.caller;
    let mut ids = vec![
        (Phrase::WhoamiYou, caller.id().to_string()),
        (Phrase::WhoamiChat, invocation.session().to_string()),
    ];
    ids.extend(
        invocation.command.place.server.map(|server| (Phrase::WhoamiServer, server.to_string())),
    );
    let body = ids.into_iter().fold(Body::default(), |body, (label, id)| {
        body.and(Span::Text(language.say(label))).and(Span::Code(id)).and(Span::Text("\n".into()))
    });
    let roles = language.say(Phrase::WhoamiRoles { roles: &caller.roles.to_string() });
    Answer::Private(body.and(Span::Text(roles)))
}
