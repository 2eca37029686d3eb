//! `/run`, `/solo` and `/identity`: a turn beside the session's, with no voice in it but the caller's.

use super::Order;
use crate::chat::{Answer, Untrusted};
use crate::context::{Author, Entry, Said};
use crate::store::{Lane, Request, Result, Work};

pub(super) fn run(order: &Order<'_>) -> Result<Answer> {
    enqueue(order, Work::Run(Untrusted::new(order.argument())))
}

pub(super) fn solo(order: &Order<'_>) -> Result<Answer> {
    let said =
        Said::addressed(Author::from(&order.caller.sender), Untrusted::new(order.argument()));
    enqueue(order, Work::Answer(Entry::Said(said)))
}

pub(super) fn identity(order: &Order<'_>) -> Result<Answer> {
    enqueue(order, Work::TestIdentity)
}

fn enqueue(order: &Order<'_>, work: Work) -> Result<Answer> {
    let Order { gateway, setup, config, caller, command } = order;
    let request = Request::new(caller.clone(), command.place.clone(), command.message, work);
    let request = Request { sent_at: Some(command.sent_at), ..request };
    order.write(|db| {
        if gateway.within_limits(db, setup, caller, order.reply())? {
            let opener = Author::from(&caller.sender);
            let transcript = db.side_transcript(&command.place, &opener, &config.persona)?;
            db.enqueue(Lane::beside(order.session(), caller.id()), transcript, &request)?;
        }
        Ok(Answer::Accepted)
    })
}
