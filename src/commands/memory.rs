//! `/memory`, and `/memory delete N`.

use super::Invocation;
use crate::chat::text::spell_out;
use crate::chat::{Answer, Body, Span};
use crate::context::{Author, Memory, MemoryId};
use crate::i18n::Phrase;
use crate::policy::screen;
use crate::store::Result;

const LISTED: usize = 40;

/// Lists this chat's notes, or deletes the one that the argument names.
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
    let audience = invocation.command.place.audience();
    let mut notes = invocation.commands.store.read(|db| db.notes().of(audience))?;
    if notes.is_empty() {
        return Ok(invocation.text(Phrase::NoMemory));
    }
    let all = notes.len();
    notes.retain(|note| note.about.is_none() || may_delete(invocation, note));
    notes
        .sort_by_key(|note| (note.subject() != Some(invocation.caller.id()), note.about.is_some()));
    notes.truncate(LISTED);
    let footer = invocation
        .settings
        .language
        .say(Phrase::MemoryListed { shown: &notes.len().to_string(), count: &all.to_string() });
    let spans =
        notes.iter().flat_map(|note| describe(invocation, note)).chain([Span::Text(footer)]);
    Ok(spans.fold(Body::default(), Body::and))
}

fn describe(invocation: &Invocation<'_>, note: &Memory) -> [Span; 2] {
    let language = invocation.settings.language;
    let masker = &invocation.config.masker;
    let named = |who: &Option<Author>, otherwise| {
        who.as_ref().map_or_else(|| language.say(otherwise), Author::caption)
    };
    let about = named(&note.about, Phrase::MemoryThisChat);
    let by = named(&note.author, Phrase::MemoryImported);
    let heading =
        language.say(Phrase::MemoryLine { id: &note.id.to_string(), about: &about, author: &by });
    let text = note.text.raw();
    match screen(text, masker) {
        Ok(()) => [Span::Text(heading), Span::Literal(text.to_owned())],
        Err(_) => [
            Span::Text(heading + &language.say(Phrase::MemoryBlocked)),
            Span::Literal(spell_out(&masker.mask(text))),
        ],
    }
}

fn delete(invocation: &Invocation<'_>, id: MemoryId) -> Result<Phrase<'static>> {
    invocation.write(|db| match db.notes().get(invocation.command.place.audience(), id)? {
        None => Ok(Phrase::NoSuchMemory),
        Some(note) if !may_delete(invocation, &note) => Ok(Phrase::MemoryNotYours),
        Some(_) => {
            db.notes().revise(id, Some(&Author::from(&invocation.caller.sender)), None, &[])?;
            db.prompt_notes().release(id).map(|()| Phrase::MemoryDeleted)
        }
    })
}
