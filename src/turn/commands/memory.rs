//! `/memory`, and `/memory delete N`.

use super::Invocation;
use crate::chat::text::spell_out;
use crate::chat::{Answer, Body, Phrase, Span};
use crate::context::{Author, Memory, MemoryId};
use crate::policy::screen;
use crate::store::Result;

const LISTED: usize = 40;

pub(super) fn show_or_delete(invocation: &Invocation<'_>) -> Result<Answer> {
    let argument = invocation.argument().to_lowercase();
    let body = match *argument.split_whitespace().collect::<Vec<_>>() {
        [] => list(invocation)?,
        ["delete", number] => match number.trim_start_matches('#').parse() {
            Ok(number) => invocation.text(delete(invocation, MemoryId(number))?),
            Err(_) => invocation.text(Phrase::MemoryUsage),
        },
        _ => invocation.text(Phrase::MemoryUsage),
    };
    Ok(Answer::Private(body))
}

fn may_delete(invocation: &Invocation<'_>, note: &Memory) -> bool {
    let caller = &invocation.caller;
    note.yields_to(caller.id(), &caller.roles) || note.subject() == Some(caller.id())
}

fn list(invocation: &Invocation<'_>) -> Result<Body> {
    let (config, audience) = (invocation.config, invocation.command.place.audience());
    let mut notes = invocation.gateway.store.read(|db| db.memories(audience))?;
    if notes.is_empty() {
        return Ok(invocation.text(Phrase::NoMemory));
    }
    let all = notes.len();
    notes.retain(|note| note.about.is_none() || may_delete(invocation, note));
    notes
        .sort_by_key(|note| (note.subject() != Some(invocation.caller.id()), note.about.is_some()));
    notes.truncate(LISTED);
    let counts = [notes.len(), all].map(|it| it.to_string());
    let footer = config.language.fill(Phrase::MemoryListed, &[&counts[0], &counts[1]]);
    let spans =
        notes.iter().flat_map(|note| describe(invocation, note)).chain([Span::Text(footer)]);
    Ok(spans.fold(Body::default(), Body::and))
}

fn describe(invocation: &Invocation<'_>, note: &Memory) -> [Span; 2] {
    let (language, masker) = (invocation.config.language, &invocation.config.masker);
    let named = |who: &Option<Author>, otherwise| {
        who.as_ref().map_or_else(|| language.say(otherwise).to_owned(), Author::caption)
    };
    let (about, by) =
        (named(&note.about, Phrase::MemoryThisChat), named(&note.author, Phrase::MemoryImported));
    let heading = language.fill(Phrase::MemoryLine, &[&note.id.to_string(), &about, &by]);
    let text = note.text.raw();
    match screen(text, masker) {
        Ok(()) => [Span::Text(heading), Span::Literal(text.to_owned())],
        Err(_) => [
            Span::Text(heading + language.say(Phrase::MemoryBlocked)),
            Span::Literal(spell_out(&masker.mask(text))),
        ],
    }
}

fn delete(invocation: &Invocation<'_>, id: MemoryId) -> Result<Phrase> {
    invocation.write(|db| match db.memory(invocation.command.place.audience(), id)? {
        None => Ok(Phrase::NoSuchMemory),
        Some(note) if !may_delete(invocation, &note) => Ok(Phrase::MemoryNotYours),
        Some(_) => {
            db.revise_memory(id, Some(&Author::from(&invocation.caller.sender)), None, &[])?;
            db.release_memory(id).map(|()| Phrase::MemoryDeleted)
        }
    })
}
