//! `/forget`.

use super::Order;
use crate::chat::{Answer, Body, Phrase};
use crate::store::Result;
use crate::turn::interruption::{Interruption, mend};

pub(super) fn erase_caller(order: &Order<'_>) -> Result<Answer> {
    let (gateway, person) = (order.gateway, order.caller.id());
    gateway.activities.stop_all_of(person);
    let erased = order.write(|db| {
        for turn in db.turns_of(person)? {
            mend(db, order.config, &turn, Interruption::Stop)?;
        }
        db.forget(person)
    })?;
    gateway.store.purge_journal()?;
    let answer = order.config.language.fill(Phrase::Forgotten, &[&erased.to_string()]);
    Ok(Answer::Private(Body::text(answer)))
}
