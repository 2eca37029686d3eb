//! `/stop`.

use super::Order;
use crate::chat::{Answer, Phrase};

/// Stops the caller's own work. Only if there is none does it reach for other people's.
pub(super) fn stop(order: &Order<'_>) -> Answer {
    let activities = order.gateway.activities.in_session(order.session()).into_iter();
    let (own, others): (Vec<_>, Vec<_>) =
        activities.partition(|it| it.requester == order.caller.id());
    let chosen = match (own.is_empty(), others.is_empty()) {
        (true, true) => return Answer::Private(order.text(Phrase::NothingToStop)),
        (true, false) if !order.holds_role() => return order.needs_role(),
        (true, false) => others,
        (false, _) => own,
    };
    chosen.iter().for_each(|activity| activity.stop.cancel());
    Answer::Public(order.text(Phrase::Stopped))
}
