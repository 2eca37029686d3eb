//! Every way in which a call on a card ends without running, and a grant ends early.

use super::audit::Record;
use super::{Event, Gate, Refusal, audit, card};
use crate::chat::{Address, Body, Phrase, Untrusted};
use crate::config::Config;
use crate::context::{Author, Entry};
use crate::policy::{Member, Voice};
use crate::store::{
    CallState, Db, Grant, Lane, NewPost, Origin, Request, Result, RunOutcome, StoredCall, Work,
};

pub enum Withdrawal<'a> {
    Denied(&'a Member),
    /// By `/new` or `/pause`.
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

pub fn revoke(db: &Db<'_>, grant: &Grant, by: &Member) -> Result<()> {
    db.remove_grant(&grant.id)?;
    let record = Record {
        call: Some(grant.id.clone()),
        tool: Some(grant.tool.clone()),
        arguments: grant.arguments.clone().into(),
        ..Record::new(Event::Revoked, grant.session, Some(by))
    };
    record.write(db)
}

impl StoredCall {
    /// How a gateway note names the call.
    pub fn in_words(&self) -> String {
        format!("your call to {} for {}", self.tool, Author::from(&self.requester.sender).label())
    }

    /// Queues `work` in the call's own transcript, for the same requester and with the same voices.
    pub fn follow_up(&self, db: &Db<'_>, work: Work, more_voices: &[Voice]) -> Result<()> {
        let voices = [&self.voices, more_voices].concat();
        // A job's run waits for its calls, and reads on by itself.
        if let (Some(_), Work::Answer(entry) | Work::Record(entry)) = (self.capacity.job(), &work) {
            return db.append((self.transcript, self.turn), None, entry, &voices).map(drop);
        }
        let (requester, place) = (self.requester.clone(), self.place.clone());
        let request = Request { voices, ..Request::new(requester, place, self.message, work) };
        let lane = Lane::of_session(self.place.address);
        db.enqueue(lane, self.transcript, &request)
    }
}

impl Gate {
    /// Cancels the cards and grants of one session, or with `None` of all.
    pub fn clear(
        db: &Db<'_>,
        config: &Config,
        session: Option<Address>,
        by: &Member,
    ) -> Result<()> {
        let within = |address| session.is_none_or(|session| session == address);
        for call in db.calls(CallState::Pending)?.iter().filter(|it| within(it.place.address)) {
            withdraw(db, config, call, &Withdrawal::Cancelled(by))?;
        }
        db.grants()?.iter().filter(|it| within(it.session)).try_for_each(|it| revoke(db, it, by))
    }

    pub fn set_paused(
        db: &Db<'_>,
        config: &Config,
        paused: bool,
        by: &Member,
        from: Address,
    ) -> Result<()> {
        db.set_paused(paused)?;
        Record::new(if paused { Event::Paused } else { Event::Resumed }, from, Some(by))
            .write(db)?;
        if paused { Self::clear(db, config, None, by) } else { Ok(()) }
    }
}
