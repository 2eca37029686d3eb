//! Every way in which a call on a card ends without running.

use super::{Event, Refusal, audit, card};
use crate::chat::{Body, Phrase, Untrusted};
use crate::config::Config;
use crate::context::Entry;
use crate::policy::Member;
use crate::store::{CallState, Db, NewPost, Origin, Result, RunOutcome, StoredCall, Work};

pub enum Withdrawal<'a> {
    Denied(&'a Member),
    /// By `/new`, `/pause` or `/forget`.
    Cancelled(&'a Member),
    Expired,
    Refused(Refusal),
}

/// Closes the card, and tells the model and the requester what each needs to know.
pub fn withdraw(
    db: &Db<'_>,
    config: &Config,
    call: &StoredCall,
    how: &Withdrawal<'_>,
) -> Result<()> {
    let state =
        if matches!(how, Withdrawal::Expired) { CallState::Expired } else { CallState::Denied };
    let was_pending = db.move_call(call, CallState::Pending, state)?;
    if !was_pending && !db.move_call(call, CallState::Approved, state)? {
        return Ok(());
    }
    let language = config.language;
    let by = |phrase, person: &Member| language.fill(phrase, &[&person.sender.caption()]);
    let (event, actor, ending, reason) = match how {
        Withdrawal::Denied(it) => {
            (Event::Denied, Some(*it), by(Phrase::CardDenied, it), "it was denied.".into())
        }
        Withdrawal::Cancelled(it) => {
            (Event::Cancelled, Some(*it), by(Phrase::CardCancelled, it), "it was cancelled.".into())
        }
        Withdrawal::Expired => (
            Event::Expired,
            None,
            language.say(Phrase::CardExpired).into(),
            "nobody approved it in time.".into(),
        ),
        Withdrawal::Refused(why) => (
            Event::Refused,
            None,
            language.fill(Phrase::CardRefused, &[&why.explain(language)]),
            why.reason(),
        ),
    };
    audit::call(db, call, event, actor, &reason)?;

    let mut requester_sees_it = false;
    if let Some(card) = &call.card {
        db.finish_post(card.post, &card::closed(language, call, card, ending))?;
        requester_sees_it = was_pending && card.at == call.place.address;
    }
    let follows_up = call.origin == Origin::Model && event == Event::Denied;
    let notice = match how {
        Withdrawal::Refused(why) => {
            Some(language.fill(Phrase::NotRun, &[&call.tool, &why.explain(language)]))
        }
        _ if requester_sees_it || follows_up => None,
        Withdrawal::Expired => Some(language.fill(Phrase::RequestExpired, &[&call.tool])),
        Withdrawal::Denied(_) | Withdrawal::Cancelled(_) => {
            Some(language.fill(Phrase::NotRun, &[&call.tool, language.say(Phrase::PressDenied)]))
        }
    };
    if let Some(notice) = notice {
        db.post(NewPost::notice(call.place.address, call.message), &Body::text(notice))?;
    }
    if call.origin == Origin::Draft {
        db.decide_run(
            call.turn,
            if event == Event::Denied { RunOutcome::Denied } else { RunOutcome::Lapsed },
        )?;
    }
    if call.origin == Origin::Model {
        let entry = Entry::Note {
            text: format!(
                "{} did not run. Do not call it again unasked. The reason:",
                call.in_words()
            ),
            detail: Some(Untrusted::new(reason)),
        };
        let work = if follows_up { Work::Answer(entry) } else { Work::Record(entry) };
        call.follow_up(db, work, &[])?;
    }
    Ok(())
}
