//! `/run`, `/solo`, `/catchup` and `/identity`: a turn beside the session's, in a transcript of its own.

use super::Invocation;
use crate::chat::{Address, Answer, Place, Untrusted};
use crate::config::{Config, parse_duration};
use crate::context::{Author, Entry, Said};
use crate::domain::{Lane, Request, TranscriptId, Work};
use crate::i18n::Phrase;
use crate::policy::Member;
use crate::services::{Bucket, Topic};
use crate::store::{Db, Result};
use crate::time::ago;

/// Queues a call that the caller typed.
pub(super) fn run(invocation: &Invocation<'_>) -> Result<Answer> {
    enqueue(invocation, Work::Run(Untrusted::new(invocation.argument())))
}

/// Queues the call `line` about `place`, for someone who asks from the staff's chat `asked_in`.
/// It runs there, with the roles and the rights that they have there.
pub(super) fn run_from_afar(
    db: &Db<'_>,
    config: &Config,
    caller: &Member,
    place: &Place,
    asked_in: Address,
    line: String,
) -> Result<TranscriptId> {
    let request =
        Request::new(caller.clone(), place.clone(), None, Work::Run(Untrusted::new(line)));
    let request = Request { asked_in: Some(asked_in), urgent: true, ..request };
    let transcript = db.transcripts().begin_side(
        place,
        &Author::from(&caller.sender),
        config.at(place.address).persona,
    )?;
    db.turns()
        .enqueue(Lane::of_side_requests(place.address, caller.id()), transcript, &request)
        .map(|()| transcript)
}

/// Queues a question in a transcript of its own.
pub(super) fn solo(invocation: &Invocation<'_>) -> Result<Answer> {
    let said = Said::addressed(
        Author::from(&invocation.caller.sender),
        Untrusted::new(invocation.argument()),
    );
    let stamp = invocation.settings.stamp(&invocation.caller, None, invocation.command.sent_at);
    enqueue(invocation, Work::Answer(Entry::Said(Said { stamp: Some(stamp), ..said })))
}

/// Queues a summary of the period that the argument names, or of the last day.
pub(super) fn catch_up(invocation: &Invocation<'_>) -> Result<Answer> {
    let period = Some(invocation.argument()).filter(|it| !it.is_empty()).unwrap_or("24h");
    match parse_duration(period) {
        Ok(period) => enqueue(invocation, Work::CatchUp(ago(period))),
        Err(_) => Ok(Answer::Private(invocation.text(Phrase::CatchupUsage))),
    }
}

/// Queues the identity test.
pub(super) fn identity(invocation: &Invocation<'_>) -> Result<Answer> {
    enqueue(invocation, Work::TestIdentity)
}

/// Queues `work` for the caller, within their rate.
pub(super) fn enqueue(invocation: &Invocation<'_>, work: Work) -> Result<Answer> {
    let Invocation { commands, services, config, settings, caller, command } = invocation;
    let request = Request::new(caller.clone(), command.place.clone(), command.message, work);
    let request =
        Request { sent_at: Some(command.sent_at), urgent: settings.is_staff(caller), ..request };
    invocation.write(|db| {
        if services.throttle.admits_under(
            settings.limits,
            caller.id(),
            Bucket::of_message(command.sent_at),
        ) {
            let opener = Author::from(&caller.sender);
            let transcript =
                db.transcripts().begin_side(&command.place, &opener, settings.persona)?;
            db.turns().enqueue(
                Lane::of_side_requests(invocation.session(), caller.id()),
                transcript,
                &request,
            )?;
        } else {
            let topic = Topic::TooFast(caller.id());
            commands.notices.post_once(db, config, topic, Phrase::TooFast, invocation.reply())?;
        }
        Ok(Answer::Accepted)
    })
}
