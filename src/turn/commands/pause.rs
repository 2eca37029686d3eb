//! `/pause` and `/resume`.

use super::Order;
use crate::chat::{Answer, Phrase};
use crate::gate::Gate;
use crate::store::Result;

pub(super) fn set(order: &Order<'_>, paused: bool) -> Result<Answer> {
    order.write(|db| Gate::set_paused(db, order.config, paused, &order.caller, order.session()))?;
    Ok(Answer::Public(order.text(if paused { Phrase::Paused } else { Phrase::Resumed })))
}
