//! `/reminders`, and `/reminders cancel ID`.

use jiff::Timestamp;

use super::invocation::Invocation;
use crate::chat::text::shorten;
use crate::chat::{Answer, Body, Span};
use crate::i18n::Phrase;
use crate::store::Result;

const LISTED: usize = 40;
const SHOWN_CHARS: usize = 200;

/// Lists the caller's reminders, or cancels the one that the argument names.
pub(super) fn show_or_cancel(invocation: &Invocation<'_>) -> Result<Answer> {
    let argument = invocation.argument().to_lowercase();
    let body = match *argument.split_whitespace().collect::<Vec<_>>() {
        [] => list(invocation)?,
        ["cancel", id] => match id.trim_matches(['#', '`']).parse() {
            Ok(id) => cancel(invocation, id)?,
            Err(_) => invocation.text(Phrase::RemindersUsage),
        },
        _ => invocation.text(Phrase::RemindersUsage),
    };
    Ok(Answer::Private(body))
}

/// A text stays with its audience. A DM also gives the id and the time of those in other chats, since
/// they count against the limit even where their owner can no longer go.
fn list(invocation: &Invocation<'_>) -> Result<Body> {
    let store = &invocation.commands.store;
    let language = invocation.settings.language;
    let owner = invocation.caller.id();
    let place = &invocation.command.place;
    let here = store.read(|db| db.reminders().of(owner, place.audience()))?;
    let elsewhere = match place.is_dm() {
        true => store.read(|db| db.reminders().elsewhere(owner, place.audience()))?,
        false => Vec::new(),
    };
    let count = here.len() + elsewhere.len();
    if count == 0 {
        return Ok(invocation.text(Phrase::NoReminders));
    }
    let line = |id: i64, due: Timestamp, what: Span| {
        [Span::Code(id.to_string()), Span::Text(" ".into()), Span::Time(due), what]
    };
    let with_text = here.iter().map(|(id, it)| {
        line(*id, it.due, Span::Literal(shorten(it.text.raw(), SHOWN_CHARS).into_owned()))
    });
    let other_chat = Span::Text(format!(" {}\n", language.say(Phrase::ReminderElsewhere)));
    let without = elsewhere.iter().map(|&(id, due)| line(id, due, other_chat.clone()));
    let footer = language.say(Phrase::RemindersListed {
        shown: &count.min(LISTED).to_string(),
        count: &count.to_string(),
    });
    let spans = with_text.chain(without).take(LISTED).flatten().chain([Span::Text(footer)]);
    Ok(spans.fold(Body::default(), Body::and))
}

fn cancel(invocation: &Invocation<'_>, id: i64) -> Result<Body> {
    Ok(match invocation.write(|db| db.reminders().cancel(invocation.caller.id(), id))? {
        true => invocation.text(Phrase::ReminderCancelled { id: &id.to_string() }),
        false => invocation.text(Phrase::NoSuchReminder),
    })
}
