//! `/whoami`: the ids that a config needs.

use super::Invocation;
use crate::chat::{Answer, Body, Phrase, Span};

pub(super) fn describe(invocation: &Invocation<'_>) -> Answer {
    let (language, caller) = (invocation.config.language, &invocation.caller);
    let mut ids = vec![
        (Phrase::WhoamiYou, caller.id().to_string()),
        (Phrase::WhoamiChat, invocation.session().to_string()),
    ];
    ids.extend(
        invocation.command.place.guild.map(|guild| (Phrase::WhoamiServer, guild.to_string())),
    );
    let body = ids.into_iter().fold(Body::default(), |body, (label, id)| {
        body.and(Span::Text(language.say(label).into()))
            .and(Span::Code(id))
            .and(Span::Text("\n".into()))
    });
    let roles = language.fill(Phrase::WhoamiRoles, &[&caller.roles.to_string()]);
    Answer::Private(body.and(Span::Text(roles)))
}
