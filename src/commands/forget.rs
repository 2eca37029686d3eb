//! `/forget`.

use super::Invocation;
use crate::calls::{Interruption, recover_turn};
use crate::chat::{Answer, Body};
use crate::gate::{Withdrawal, withdraw};
use crate::i18n::Phrase;
use crate::store::Result;

/// Stops the caller's work, and erases their words everywhere.
pub(super) fn erase_caller(invocation: &Invocation<'_>) -> Result<Answer> {
    let commands = invocation.commands;
    let person = invocation.caller.id();
    commands.activities.stop_all_of(person);
    let erased = invocation.write(|db| {
        // First, since each queues a note that names them.
        for call in db.calls().pending_of(person)? {
            withdraw(db, invocation.config, &call, &Withdrawal::Cancelled(&invocation.caller))?;
        }
        for turn in db.turns().of(person)? {
            recover_turn(db, invocation.config, &turn, Interruption::Stop)?;
        }
        db.erasure().forget(person)
    })?;
    commands.store.purge_journal()?;
    let answer = invocation.settings.language.say(Phrase::Forgotten { count: &erased.to_string() });
    Ok(Answer::Private(Body::text(answer)))
}
