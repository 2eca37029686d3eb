//! `/save`, `/saved` and `/saved delete N`.

use super::invocation::Invocation;
use crate::chat::text::{one_line, shorten};
use crate::chat::{Answer, Body, Quote, Span, UserId};
use crate::i18n::Phrase;
use crate::policy::Voice;
use crate::store::Result;

const MOST_ANSWERS: usize = 100;
const MOST_CHARS: usize = 4000;
const LISTED_CHARS: usize = 80;

/// Saves the argument, followed by the message that the command replies to.
pub(super) async fn save(invocation: &Invocation<'_>) -> Result<Answer> {
    let refuse = |phrase| Ok(Answer::Private(invocation.text(phrase)));
    let quote = invocation.command.quote.as_ref();
    let quoted = quote.map_or("", |quote| quote.text.raw());
    let text = format!("{}\n\n{quoted}", invocation.argument());
    let text = invocation.config.masker.mask(text.trim());
    if text.is_empty() {
        return refuse(Phrase::SaveUsage);
    }
    if text.chars().count() > MOST_CHARS {
        return refuse(Phrase::SaveTooLong { count: &MOST_CHARS.to_string() });
    }
    let (author, mut voices) = match quote {
        Some(quote) => behind(invocation, quote).await?,
        None => (None, Vec::new()),
    };
    voices.push(Voice::from(&invocation.caller));
    let audience = invocation.command.place.audience();
    invocation.write(|db| {
        if db.saved_answers().of(audience)?.len() >= MOST_ANSWERS {
            let full = Phrase::SavedFull { count: &MOST_ANSWERS.to_string() };
            return Ok(Answer::Private(invocation.text(full)));
        }
        let id =
            db.saved_answers().add(audience, invocation.caller.id(), author, &text, &voices)?;
        // In public, so that whoever wrote it learns that it is kept.
        Ok(Answer::Public(invocation.text(Phrase::Saved { id: &id.to_string() })))
    })
}

/// Who wrote `quote` or asked for it, and the voices in it.
async fn behind(
    invocation: &Invocation<'_>,
    quote: &Quote,
) -> Result<(Option<UserId>, Vec<Voice>)> {
    let commands = invocation.commands;
    if let Some(author) = quote.author.clone() {
        let author =
            commands.directory.member(invocation.config, &invocation.command.place, author).await;
        let voices = [Voice::from(&author)].into_iter().chain(quote.forwarded.then(Voice::outside));
        return Ok((Some(author.id()), voices.collect()));
    }
    commands.store.read(|db| {
        let at = invocation.session();
        let transcript = db.seen().transcript_behind(at, quote.id)?;
        let mut voices =
            transcript.map(|it| db.voices().ever_in(it)).transpose()?.unwrap_or_default();
        let is_unaccounted = transcript.is_none() || db.seen().is_card(at, quote.id)?;
        voices.extend(is_unaccounted.then(Voice::outside));
        Ok((db.seen().requester_behind(at, quote.id)?, voices))
    })
}

/// Lists this chat's saved answers, or deletes the one that the argument names.
pub(super) fn show_or_delete(invocation: &Invocation<'_>) -> Result<Answer> {
    let argument = invocation.argument().to_lowercase();
    let audience = invocation.command.place.audience();
    let phrase = match *argument.split_whitespace().collect::<Vec<_>>() {
        [] => return list(invocation).map(Answer::Private),
        ["delete", number] => match number.trim_start_matches('#').parse() {
            Ok(id) if invocation.write(|db| db.saved_answers().remove(audience, id))? => {
                Phrase::SavedDeleted
            }
            _ => Phrase::NoSuchSaved,
        },
        _ => Phrase::SavedUsage,
    };
    Ok(Answer::Private(invocation.text(phrase)))
}

fn list(invocation: &Invocation<'_>) -> Result<Body> {
    let audience = invocation.command.place.audience();
    let answers = invocation.commands.store.read(|db| db.saved_answers().of(audience))?;
    if answers.is_empty() {
        return Ok(invocation.text(Phrase::NothingSaved));
    }
    let lines = answers.iter().map(|answer| {
        let text = invocation.config.masker.mask(answer.text.raw());
        let line = one_line(&text);
        format!("{}: {}", answer.id, shorten(&line, LISTED_CHARS))
    });
    Ok(invocation.text(Phrase::SavedUsage).and(Span::Literal(lines.collect::<Vec<_>>().join("\n"))))
}
