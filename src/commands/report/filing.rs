//! Takes a member's report.

use super::post;
use crate::chat::text::shorten;
use crate::chat::{Address, Answer, Captions, MessageId, Place, Quote, Untrusted};
use crate::commands::invocation::Invocation;
use crate::domain::{NewPost, Report, Reporter};
use crate::i18n::Phrase;
use crate::store::{Db, Result};
use crate::token;

const TEXT_CHARS: usize = 700;
const REASON_CHARS: usize = 200;
/// Further reports of one message are taken, and add nothing.
const MOST_REPORTERS: usize = 100;

/// Reports the message that the command replies to or links to.
pub async fn file(invocation: &Invocation<'_>) -> Result<Answer> {
    let Invocation { config, settings, caller, command, .. } = invocation;
    let answer = |phrase| Ok(Answer::Private(invocation.text(phrase)));
    let Some(staff) = settings.approvals.chat.filter(|_| !command.place.is_dm()) else {
        return answer(Phrase::ReportNowhere);
    };
    let Some((quote, reason)) = reported(invocation).await else {
        return answer(Phrase::ReportUsage);
    };
    let reason = Untrusted::new(shorten(&config.masker.mask(reason), REASON_CHARS));
    let reporter = Reporter { id: caller.id(), name: caller.sender.name.clone(), reason };
    answer(invocation.write(|db| {
        let known = db.reports().about(invocation.session(), quote.id)?;
        let adds_nothing = |report: &Report| {
            report.is_closed
                || report.reporters.len() >= MOST_REPORTERS
                || report.reporters.iter().any(|it| it.id == reporter.id)
        };
        if known.as_ref().is_some_and(adds_nothing) {
            return Ok(Phrase::Reported);
        }
        if settings.limits.reports_per_hour.is_reached_by(db.reports().count_filing(caller.id())?) {
            return Ok(Phrase::ReportLimit);
        }
        let mut report = known.map_or_else(|| open(db, invocation, &quote, staff), Ok)?;
        report.reporters.push(reporter);
        post::show(db, config, &report).map(|()| Phrase::Reported)
    })?)
}

/// The message in question, and the reason that is given.
async fn reported<'a>(invocation: &'a Invocation<'_>) -> Option<(Quote, &'a str)> {
    let command = &invocation.command;
    // A quote from another chat goes by the id of the command itself.
    if let Some(quote) = command.quote.clone().filter(|it| Some(it.id) != command.message) {
        return Some((quote, invocation.argument()));
    }
    let argument = invocation.argument();
    let (link, reason) = argument.split_once(char::is_whitespace).unwrap_or((argument, ""));
    let id = MessageId::in_link(link)?;
    let found = invocation
        .commands
        .directory
        .moderation(invocation.session())?
        .message(&command.place, id)
        .await;
    let found =
        found.inspect_err(|error| tracing::warn!(%error, "cannot look up a reported message"));
    Some((found.ok()??, reason.trim()))
}

fn open(db: &Db<'_>, invocation: &Invocation<'_>, quote: &Quote, staff: Address) -> Result<Report> {
    let place = Place { captions: Captions::default(), ..invocation.command.place.clone() };
    let platform = invocation.commands.directory.platform(place.address);
    let files = quote.attachments.iter().map(|file| format!("\n[{}]", file.name.as_str()));
    let text = format!("{}{}", quote.text.raw(), files.collect::<String>());
    Ok(Report {
        id: token::random(10),
        message: quote.id,
        author: quote.author.clone().map(|it| (it.id, it.name)),
        text: Untrusted::new(shorten(invocation.config.masker.mask(&text).trim(), TEXT_CHARS)),
        link: platform.and_then(|it| it.messenger().link(&place, Some(quote.id))),
        shown: (staff, db.outbox().open_card(NewPost::notice(staff, None))?),
        place,
        reporters: Vec::new(),
        responses: Vec::new(),
        is_closed: false,
    })
}
