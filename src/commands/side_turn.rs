//! `/run`, `/solo` and `/identity`: a turn beside the session's, with no voice in it but the caller's.

use super::Invocation;
use crate::chat::{Answer, Untrusted};
use crate::context::{Author, Entry, Said};
use crate::domain::{Lane, Request, Work};
use crate::i18n::Phrase;
use crate::services::{Bucket, Topic};
use crate::store::Result;

/// Queues a call that the caller typed.
pub(super) fn run(invocation: &Invocation<'_>) -> Result<Answer> {
    enqueue(invocation, Work::Run(Untrusted::new(invocation.argument())))
}

/// Queues a question in a transcript of its own.
pub(super) fn solo(invocation: &Invocation<'_>) -> Result<Answer> {
    let said = Said::addressed(
        Author::from(&invocation.caller.sender),
        Untrusted::new(invocation.argument()),
    );
    enqueue(invocation, Work::Answer(Entry::Said(said)))
}

/// Queues the identity test.
pub(super) fn identity(invocation: &Invocation<'_>) -> Result<Answer> {
    enqueue(invocation, Work::TestIdentity)
}

fn enqueue(invocation: &Invocation<'_>, work: Work) -> Result<Answer> {
    let Invocation { commands, services, config, settings, caller, command } = invocation;
    let request = Request::new(caller.clone(), command.place.clone(), command.message, work);
    let request =
        Request { sent_at: Some(command.sent_at), urgent: settings.is_staff(caller), ..request };
    invocation.write(|db| {
        if services.throttle.admits(caller.id(), Bucket::of_message(command.sent_at)) {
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
