//! `/run`, `/solo` and `/identity`: a turn beside the session's, with no voice in it but the caller's.

use super::Invocation;
use crate::chat::{Answer, Untrusted};
use crate::context::{Author, Entry, Said};
use crate::store::{Lane, Request, Result, Work};
use crate::turn::throttle::Bucket;

pub(super) fn run(invocation: &Invocation<'_>) -> Result<Answer> {
    enqueue(invocation, Work::Run(Untrusted::new(invocation.argument())))
}

pub(super) fn solo(invocation: &Invocation<'_>) -> Result<Answer> {
    let said = Said::addressed(
        Author::from(&invocation.caller.sender),
        Untrusted::new(invocation.argument()),
    );
    enqueue(invocation, Work::Answer(Entry::Said(said)))
}

pub(super) fn identity(invocation: &Invocation<'_>) -> Result<Answer> {
    enqueue(invocation, Work::TestIdentity)
}

fn enqueue(invocation: &Invocation<'_>, work: Work) -> Result<Answer> {
    let Invocation { gateway, setup, config, caller, command } = invocation;
    let request = Request::new(caller.clone(), command.place.clone(), command.message, work);
    let request = Request { sent_at: Some(command.sent_at), ..request };
    invocation.write(|db| {
        if setup.throttle.admits(caller.id(), Bucket::of_message(command.sent_at)) {
            let opener = Author::from(&caller.sender);
            let transcript = db.side_transcript(&command.place, &opener, &config.persona)?;
            db.enqueue(Lane::beside(invocation.session(), caller.id()), transcript, &request)?;
        } else {
            gateway.say_too_fast(db, config, caller.id(), invocation.reply())?;
        }
        Ok(Answer::Accepted)
    })
}
