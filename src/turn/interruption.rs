//! Puts a turn in order after it was cut off, so that no call is run again or left without a result.

use super::outcome::{WAITING, report_unknown};
use crate::chat::{Body, Phrase, Untrusted};
use crate::config::Config;
use crate::context::{Entry, ToolCall};
use crate::gate::{Withdrawal, withdraw};
use crate::store::{CallState, Db, Origin, Result, Turn};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Interruption {
    Restart,
    Stop,
    Fault,
}

/// Returns whether the turn can go on. If not, it has been ended.
pub(super) fn mend(db: &Db<'_>, config: &Config, turn: &Turn, why: Interruption) -> Result<bool> {
    let mut cut_off = db.calls_of_turn(turn.id, CallState::Running)?;
    // An approved call runs apart from the turn that asked for it.
    cut_off.retain(|call| call.card.is_none());
    cut_off.iter().try_for_each(|call| report_unknown(db, config, call))?;
    let mut waiting = db.calls_of_turn(turn.id, CallState::Pending)?;
    // The agent that asked has gone with the turn.
    for call in waiting.extract_if(.., |call| call.origin == Origin::Agent).collect::<Vec<_>>() {
        withdraw(db, config, &call, &Withdrawal::Expired)?;
    }

    let entries = db.entries_of_turn(turn.transcript, turn.id)?;
    for (index, call) in unanswered(&entries).enumerate() {
        let text = match index {
            _ if index < cut_off.len() && cut_off.iter().any(|it| it.tool == call.name) => {
                "It was cut off: outcome unknown. Do not call it again."
            }
            0 if waiting.iter().any(|it| it.tool == call.name) => WAITING,
            _ => "It did not run, because the turn was interrupted.",
        };
        let (call_id, failed) = (call.id.clone(), text != WAITING);
        let result = Entry::Result { call_id, text: Untrusted::new(text), failed };
        db.append(turn.page(), None, &result, &[])?;
    }
    match why {
        Interruption::Restart if cut_off.is_empty() && waiting.is_empty() => return Ok(true),
        Interruption::Stop if !entries.is_empty() => {
            let note = Entry::note("that request was withdrawn. Do not act on it.");
            db.append(turn.page(), None, &note, &[])?;
        }
        Interruption::Fault => {
            db.post(turn.reply(), &Body::text(config.language.say(Phrase::OwnFault)))?;
        }
        Interruption::Restart | Interruption::Stop => {}
    }
    db.end_turn(turn.id).map(|()| false)
}

fn unanswered(entries: &[Entry]) -> impl Iterator<Item = &ToolCall> {
    let calls = entries.iter().flat_map(|entry| match entry {
        Entry::Reply { calls, .. } => calls.as_slice(),
        _ => &[],
    });
    calls.filter(|call| {
        !entries.iter().any(|it| matches!(it, Entry::Result { call_id, .. } if *call_id == call.id))
    })
}
