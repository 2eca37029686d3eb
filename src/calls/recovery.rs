//! Puts turns and calls in order after they were cut off, so that no call is run again or left without a result.

use super::outcome::{WAITING, report_unknown};
use crate::chat::{Body, Untrusted};
use crate::config::Config;
use crate::context::{Entry, ToolCall};
use crate::domain::{Call, CallState, Fate, Origin, RunOutcome, Turn, TurnId, Work};
use crate::gate::{Withdrawal, withdraw, write_cards};
use crate::i18n::Phrase;
use crate::store::{Db, Result, Speakers};

/// What cut a turn off.
#[derive(Clone, Copy, PartialEq)]
pub enum Interruption {
    Restart,
    Stop,
    Fault,
}

/// What is left of a turn that was cut off.
#[derive(Clone, Copy, PartialEq)]
pub enum Recovery {
    CanGoOn,
    Ended,
}

/// Closes the calls that `turn` had begun, and gives each call of the model's a result.
pub fn recover_turn(
    db: &Db<'_>,
    config: &Config,
    turn: &Turn,
    why: Interruption,
) -> Result<Recovery> {
    let mut cut_off = db.calls().of_turn(turn.id, CallState::Running)?;
    // An approved call runs apart from the turn that asked for it.
    cut_off.retain(|call| call.card.is_none());
    cut_off.iter().try_for_each(|call| report_unknown(db, config, call))?;
    write_cards(db, config, turn.id, None)?;
    let mut waiting = db.calls().of_turn(turn.id, CallState::Pending)?;
    // The agent that asked has gone with the turn.
    for call in waiting.extract_if(.., |call| call.origin == Origin::Agent).collect::<Vec<_>>() {
        withdraw(db, config, &call, &Withdrawal::Expired)?;
    }

    let entries = db.entries().of_turn(turn.transcript, turn.id)?;
    for (index, call) in unanswered(&entries).enumerate() {
        let text = match index {
            _ if index < cut_off.len() && cut_off.iter().any(|it| it.tool == call.name) => {
                "It was cut off: outcome unknown. Do not call it again."
            }
            0 if waiting.iter().any(|it| it.tool == call.name) => WAITING,
            _ => "It did not run, because the turn was interrupted.",
        };
        let call_id = call.id.clone();
        let failed = text != WAITING;
        let result = Entry::Result { call_id, text: Untrusted::new(text), failed };
        db.entries().append(turn.page(), None, &result, Speakers::Gateway)?;
    }
    match why {
        Interruption::Restart if cut_off.is_empty() && waiting.is_empty() => {
            return Ok(Recovery::CanGoOn);
        }
        Interruption::Stop if !entries.is_empty() => {
            let note = Entry::note("that request was withdrawn. Do not act on it.");
            db.entries().append(turn.page(), None, &note, Speakers::Gateway)?;
        }
        Interruption::Fault => {
            db.outbox().post(
                turn.reply(),
                &Body::text(config.at(turn.address()).language.say(Phrase::OwnFault)),
            )?;
        }
        Interruption::Restart | Interruption::Stop => {}
    }
    let fate = match why {
        Interruption::Stop => Fate::Stopped,
        Interruption::Restart if cut_off.is_empty() => Fate::OnCard,
        Interruption::Restart | Interruption::Fault => Fate::OwnFault,
    };
    db.turns().end_as(turn, fate).map(|()| Recovery::Ended)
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

/// Closes the calls of work that was cut off. An approved one that is running ends by itself.
pub fn abandon(db: &Db<'_>, config: &Config, turn: TurnId) -> Result<()> {
    db.calls().open_in(turn)?.iter().try_for_each(|(state, call)| match state {
        CallState::Running if call.card.is_some() => Ok(()),
        CallState::Running => report_unknown(db, config, call),
        _ => withdraw(db, config, call, &Withdrawal::Expired),
    })
}

/// Closes the approved calls that the last process was running. One that ran inside a turn is left
/// to that turn.
pub fn recover_approved_calls(db: &Db<'_>, config: &Config) -> Result<()> {
    let running = db.calls().in_state(CallState::Running)?;
    let mut approved = running.iter().filter(|call| call.card.is_some());
    approved.try_for_each(|call| close_as_unknown(db, config, call))
}

/// Closes an approved call that may or may not have taken effect, and tells whoever made it.
pub fn close_as_unknown(db: &Db<'_>, config: &Config, call: &Call) -> Result<()> {
    report_unknown(db, config, call)?;
    // An approved delegate's own calls have no turn left that would close them.
    if db.turns().get(call.turn)?.is_none() {
        let running = db.calls().of_turn(call.turn, CallState::Running)?;
        let mut inner = running.iter().filter(|it| it.card.is_none());
        inner.try_for_each(|it| report_unknown(db, config, it))?;
    }
    match call.origin {
        Origin::Command | Origin::Agent => return Ok(()),
        Origin::Draft => return db.jobs().decide_run(call.turn, RunOutcome::Lapsed),
        Origin::Model => {}
    }
    let note = format!("{} was cut off: outcome unknown. Do not call it again.", call.in_words());
    call.follow_up(db, Work::Record(Entry::note(note)), &[])
}
