//! `/memory`, and `/memory delete N`.

use super::Order;
use crate::chat::text::spell_out;
use crate::chat::{Answer, Body, Phrase, Span};
use crate::context::{Author, Memory, MemoryId};
use crate::policy::screen;
use crate::store::Result;

const LISTED: usize = 40;

pub(super) fn show_or_delete(order: &Order<'_>) -> Result<Answer> {
    let argument = order.argument().to_lowercase();
    let body = match *argument.split_whitespace().collect::<Vec<_>>() {
        [] => list(order)?,
        ["delete", number] => match number.trim_start_matches('#').parse() {
            Ok(number) => order.text(delete(order, MemoryId(number))?),
            Err(_) => order.text(Phrase::MemoryUsage),
        },
        _ => order.text(Phrase::MemoryUsage),
    };
    Ok(Answer::Private(body))
}

fn may_delete(order: &Order<'_>, note: &Memory) -> bool {
    let caller = &order.caller;
    note.yields_to(caller.id(), &caller.roles) || note.subject() == Some(caller.id())
}

fn list(order: &Order<'_>) -> Result<Body> {
    let (config, audience) = (order.config, order.command.place.audience());
    let mut notes = order.gateway.store.read(|db| db.memories(audience))?;
    if notes.is_empty() {
        return Ok(order.text(Phrase::NoMemory));
    }
    let all = notes.len();
    notes.retain(|note| note.about.is_none() || may_delete(order, note));
    notes.sort_by_key(|note| (note.subject() != Some(order.caller.id()), note.about.is_some()));
    notes.truncate(LISTED);
    let counts = [notes.len(), all].map(|it| it.to_string());
    let footer = config.language.fill(Phrase::MemoryListed, &[&counts[0], &counts[1]]);
    let spans = notes.iter().flat_map(|note| describe(order, note)).chain([Span::Text(footer)]);
    Ok(spans.fold(Body::default(), Body::and))
}

fn describe(order: &Order<'_>, note: &Memory) -> [Span; 2] {
    let (language, masker) = (order.config.language, &order.config.masker);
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

fn delete(order: &Order<'_>, id: MemoryId) -> Result<Phrase> {
    order.write(|db| match db.memory(order.command.place.audience(), id)? {
        None => Ok(Phrase::NoSuchMemory),
        Some(note) if !may_delete(order, &note) => Ok(Phrase::MemoryNotYours),
        Some(_) => {
            db.revise_memory(id, Some(&Author::from(&order.caller.sender)), None, &[])?;
            db.release_memory(id).map(|()| Phrase::MemoryDeleted)
        }
    })
}
