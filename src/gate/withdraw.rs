//! Every way in which a call on a card ends without running.

use super::{Event, Refusal, audit, card};
use crate::chat::{Body, Untrusted};
use crate::config::Config;
use crate::context::Entry;
use crate::domain::{Call, CallState, NewPost, Origin, RunOutcome, Work};
use crate::i18n::Phrase;
use crate::policy::Member;
use crate::store::{Db, Result};

/// Why a call on a card ends without running.
pub enum Withdrawal<'a> {
    Denied(&'a Member),
    /// By `/new`, `/pause` or `/forget`.
    Cancelled(&'a Member),
    Expired,
    Refused(Refusal),
}

/// Closes the card, and tells the model and the requester what each needs to know.
pub fn withdraw(db: &Db<'_>, config: &Config, call: &Call, how: &Withdrawal<'_>) -> Result<()> {
    let state =
        if matches!(how, Withdrawal::Expired) { CallState::Expired } else { CallState::Denied };
    let was_pending = db.calls().advance(call, CallState::Pending, state)?;
    if !was_pending && !db.calls().advance(call, CallState::Approved, state)? {
        return Ok(());
    }
    let language = config.at(call.address()).language;
    let (event, actor, ending, reason) = match how {
        Withdrawal::Denied(it) => (
            Event::Denied,
            Some(*it),
            language.say(Phrase::CardDenied { who: &it.sender.caption() }),
            "it was denied.".into(),
        ),
        Withdrawal::Cancelled(it) => (
            Event::Cancelled,
            Some(*it),
            language.say(Phrase::CardCancelled { who: &it.sender.caption() }),
            "it was cancelled.".into(),
        ),
        Withdrawal::Expired => (
            Event::Expired,
            None,
            language.say(Phrase::CardExpired),
            "nobody approved it in time.".into(),
        ),
        Withdrawal::Refused(why) => (
            Event::Refused,
            None,
            language.say(Phrase::CardRefused { why: &why.explain(language) }),
            why.reason(),
        ),
    };
    audit::call(db, call, event, actor, &reason)?;

    let mut requester_sees_it = false;
    if let Some(card) = &call.card {
        let ending = config.masker.mask(&ending).into_owned();
        db.outbox().close_card(card.post, card::closed(language, call, card, ending))?;
        requester_sees_it = was_pending && card.at == call.place.address;
    }
    let follows_up = call.origin == Origin::Model && event == Event::Denied;
    let notice = match how {
        Withdrawal::Refused(why) => {
            Some(language.say(Phrase::NotRun { tool: &call.tool, why: &why.explain(language) }))
        }
        _ if requester_sees_it || follows_up => None,
        Withdrawal::Expired => Some(language.say(Phrase::RequestExpired { tool: &call.tool })),
        Withdrawal::Denied(_) | Withdrawal::Cancelled(_) => Some(
            language
                .say(Phrase::NotRun { tool: &call.tool, why: &language.say(Phrase::PressDenied) }),
        ),
    };
    if let Some(notice) = notice {
        db.outbox().post(NewPost::notice(call.place.address, call.message), &Body::text(notice))?;
    }
    if call.origin == Origin::Draft {
        db.jobs().decide_run(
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
