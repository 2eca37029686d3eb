//! `/new`.

use super::Order;
use crate::chat::{Answer, Phrase};
use crate::gate::Gate;
use crate::store::Result;

pub(super) fn start_afresh(order: &Order<'_>) -> Result<Answer> {
    if !order.command.place.is_dm() && !order.holds_role() {
        return Ok(order.needs_role());
    }
    order.write(|db| {
        Gate::clear(db, order.config, Some(order.session()), &order.caller)?;
        db.close_transcript(order.session())
    })?;
    Ok(Answer::Public(order.text(Phrase::NewSession)))
}
