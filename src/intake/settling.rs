//! Makes one turn of one sender's quick messages.

use std::time::Duration;

use crate::chat::{Incoming, SenderKind};
use crate::config::PlaceSettings;
use crate::context::Attention;
use crate::domain::{Lane, Request, Turn, Work};
use crate::store::{Db, Result};
use crate::time::from_now;

const MOST_MESSAGES: usize = 10;
/// However much is added, a turn waits no longer than this many times `settle`.
const MOST_WAITS: u32 = 5;

/// A turn that waits for more from its sender.
pub(super) struct Settling {
    first: Turn,
    additions: Vec<Turn>,
}

impl Settling {
    /// The turn that `message` adds to, if there is one.
    pub fn of(
        db: &Db<'_>,
        settings: PlaceSettings<'_>,
        message: &Incoming,
    ) -> Result<Option<Self>> {
        // A reply begins something new, and only a person is one sender.
        if settings.settle().is_zero()
            || message.quote.is_some()
            || message.sender.kind != SenderKind::Person
        {
            return Ok(None);
        }
        let mut waiting =
            db.turns().settling(&Lane::of_session(message.place.address), message.sender.id)?;
        let Some(at) = waiting.iter().rposition(|it| it.request.continues.is_none()) else {
            return Ok(None);
        };
        let additions = waiting.split_off(at + 1);
        let latest = settings.settle() * MOST_WAITS + Duration::from_secs(1);
        let takes_it = |first: &Turn| {
            let is_soon = first
                .request
                .sent_at
                .and_then(|at| at.checked_add(latest).ok())
                .is_some_and(|end| message.sent_at <= end);
            is_soon
                && additions.len() + 1 < MOST_MESSAGES
                && !(first.request.is_optional() && message.addressed)
        };
        Ok(waiting.pop().filter(takes_it).map(|first| Self { first, additions }))
    }

    /// What the turn asks of the agent, and so what each addition does.
    pub fn attention(&self) -> Attention {
        if self.first.request.is_optional() { Attention::Optional } else { Attention::Addressed }
    }

    /// Queues `request` as a part of the turn, which then waits again.
    pub fn add(
        &self,
        db: &Db<'_>,
        settings: PlaceSettings<'_>,
        mut request: Request,
    ) -> Result<()> {
        let due = from_now(settings.settle());
        std::iter::once(&self.first)
            .chain(&self.additions)
            .try_for_each(|turn| db.turns().hold(turn.id, due))?;
        if let Work::Answer(entry) = request.work {
            request.work = Work::Record(entry);
        }
        let request = Request {
            continues: self.first.request.message,
            urgent: false,
            wants_thread: false,
            ..request
        };
        db.turns().enqueue_for(
            due,
            Lane::of_session(settings.address),
            self.first.transcript,
            &request,
        )
    }
}
