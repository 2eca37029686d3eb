//! `/why`.

use super::invocation::Invocation;
use crate::chat::{Answer, MessageId, Span};
use crate::i18n::Phrase;
use crate::store::{FateFilter, Result};

/// Says what became of the message that the command replies to or links to, or else of the
/// caller's last. Only staff learn of other people's, or read the error behind it.
pub(super) async fn explain(invocation: &Invocation<'_>) -> Result<Answer> {
    let Invocation { commands, settings, caller, command, .. } = invocation;
    let answer = |phrase| Ok(Answer::Private(invocation.text(phrase)));
    let chat = Some(invocation.session());
    let filter = match (&command.quote, invocation.argument()) {
        (Some(quote), _) => FateFilter { chat, message: Some(quote.id), ..FateFilter::default() },
        (None, "") => FateFilter { chat, person: Some(caller.id()), ..FateFilter::default() },
        (None, link) => match MessageId::in_link(link) {
            None => return answer(Phrase::WhyUnknown),
            message => FateFilter { chat, message, ..FateFilter::default() },
        },
    };
    commands.store.write_fates();
    let Some(record) =
        commands.store.read_apart(move |db| db.fates().newest(&filter, 1)).await?.pop()
    else {
        return answer(Phrase::WhyUnknown);
    };
    let is_staff = settings.is_staff(caller);
    if record.sender != caller.id() && !is_staff {
        return answer(Phrase::WhyNotYours);
    }
    let mut body = invocation.text(record.fate.into());
    body.spans.extend(record.detail.filter(|_| is_staff).map(Span::Literal));
    Ok(Answer::Private(body))
}
