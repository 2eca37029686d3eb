//! `/forget`.

use super::Invocation;
use crate::chat::{Answer, Body, Phrase};
use crate::gate::{Withdrawal, withdraw};
use crate::store::Result;
use crate::turn::interruption::{Interruption, mend};

pub(super) fn erase_caller(invocation: &Invocation<'_>) -> Result<Answer> {
    let (gateway, person) = (invocation.gateway, invocation.caller.id());
    gateway.activities.stop_all_of(person);
    let erased = invocation.write(|db| {
        // First, since each queues a note that names them.
        for call in db.pending_calls_of(person)? {
            withdraw(db, invocation.config, &call, &Withdrawal::Cancelled(&invocation.caller))?;
        }
        for turn in db.turns_of(person)? {
            mend(db, invocation.config, &turn, Interruption::Stop)?;
        }
        db.forget(person)
    })?;
    gateway.store.purge_journal()?;
    let answer = invocation.config.language.fill(Phrase::Forgotten, &[&erased.to_string()]);
    Ok(Answer::Private(Body::text(answer)))
}
