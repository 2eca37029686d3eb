//! `/forget`.

use std::time::Duration;

use super::Invocation;
use crate::calls::{Interruption, recover_turn};
use crate::chat::Answer;
use crate::gate::{Withdrawal, withdraw};
use crate::i18n::Phrase;
use crate::store::Result;

/// How often a slash command looks whether its erasure has finished.
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// Stops the caller's work, and has their words erased everywhere. The answer to a typed command is
/// posted by the worker that finishes the erasure.
pub(super) async fn erase_caller(invocation: &Invocation<'_>) -> Result<Answer> {
    let commands = invocation.commands;
    let person = invocation.caller.id();
    let report_to = invocation.command.message.map(|_| invocation.reply());
    commands.activities.stop_all_of(person);
    // Or those that are only noted would be written after the erasure.
    commands.store.write_fates();
    let request = invocation.write(|db| {
        // First, since each queues a note that names them.
        for call in db.calls().not_begun()?.iter().filter(|it| it.requester.id() == person) {
            withdraw(db, invocation.config, call, &Withdrawal::Cancelled(&invocation.caller))?;
        }
        for turn in db.turns().of(person)? {
            recover_turn(db, invocation.config, &turn, Interruption::Stop)?;
        }
        // What waits behind a typed command in its own chat was said after it.
        db.arrivals().remove_all_of(person, report_to.map(|it| it.to.chat))?;
        super::report::forget(db, invocation.config, person)?;
        db.forgetting().begin(person, report_to)
    })?;
    if report_to.is_some() {
        return Ok(Answer::Accepted);
    }
    loop {
        let unfinished = commands.store.read(|db| db.forgetting().unfinished())?;
        let answer = match unfinished.iter().find(|it| it.id == request.id) {
            None => invocation.text(Phrase::Forgotten { count: &request.count.to_string() }),
            Some(waiting) if waiting.is_held_up => invocation.text(Phrase::ForgettingWaits),
            Some(_) => {
                tokio::time::sleep(LOOK_EVERY).await;
                continue;
            }
        };
        return Ok(Answer::Private(answer));
    }
}
