//! Every way in which a call on a card ends without running.

use std::collections::BTreeSet;

use super::audit;
use super::audit::Event;
use super::posting::show_closed;
use super::refusal::Refusal;
use crate::chat::{Body, Mention, SenderKind, Span, Untrusted};
use crate::config::Config;
use crate::context::Entry;
use crate::domain::{Call, CallState, Origin, RunOutcome, Work};
use crate::i18n::{Language, Phrase};
use crate::policy::Member;
use crate::store::{Db, Result};

/// Why a call on a card ends without running.
pub enum Withdrawal<'a> {
    Denied {
        by: &'a Member,
        reason: Option<Untrusted>,
    },
    /// By `/new`, `/pause` or `/forget`.
    Cancelled(&'a Member),
    Expired,
    Refused(Refusal),
}

/// Ends `call`, with every other call on its card if that is still undecided. It closes the card,
/// and tells the model and the requester what each needs to know.
pub fn withdraw(db: &Db<'_>, config: &Config, call: &Call, how: &Withdrawal<'_>) -> Result<()> {
    let state =
        if matches!(how, Withdrawal::Expired) { CallState::Expired } else { CallState::Denied };
    let was_pending = db.calls().get(&call.id, CallState::Pending)?.is_some();
    let (calls, from) = match was_pending {
        true => (db.calls().on_card_of(call, CallState::Pending)?, CallState::Pending),
        false => (vec![call.clone()], CallState::Approved),
    };
    let (event, actor) = how.event();
    let reason = config.masker.mask(&how.reason()).into_owned();
    for call in &calls {
        if !db.calls().advance(call, from, state)? {
            return Ok(());
        }
        audit::call(db, call, event, actor, &reason)?;
    }
    let language = config.at(call.address()).language;
    show_closed(db, config, &calls, &config.masker.mask(&how.ending(language)))?;
    let sees_the_card =
        was_pending && call.card.as_ref().is_some_and(|it| it.at == call.notice().to);
    tell_the_requester(db, language, &calls, how, sees_the_card)?;
    match call.origin {
        Origin::Draft if event == Event::Denied => {
            db.jobs().decide_run(call.turn, RunOutcome::Denied)
        }
        Origin::Draft => db.jobs().decide_run(call.turn, RunOutcome::Lapsed),
        Origin::Model => tell_the_model(db, config, &calls, how),
        Origin::Command | Origin::Agent => Ok(()),
    }
}

fn tell_the_requester(
    db: &Db<'_>,
    language: Language,
    calls: &[Call],
    how: &Withdrawal<'_>,
    sees_the_card: bool,
) -> Result<()> {
    let Some(call) = calls.first() else { return Ok(()) };
    let tools: BTreeSet<_> = calls.iter().map(|it| it.tool.as_str()).collect();
    let tool = &Vec::from_iter(tools).join(", ");
    let not_run = |why: &str| Body::text(language.say(Phrase::NotRun { tool, why }));
    let requester = &call.requester.sender;
    let notice = match how {
        Withdrawal::Refused(why) => not_run(&why.explain(language)),
        _ if call.capacity.job().is_some() => return Ok(()),
        // The edit of a card notifies nobody.
        Withdrawal::Expired => {
            let notice = language.say(Phrase::RequestExpired { tool });
            match requester.kind == SenderKind::Person && !call.place.is_dm() {
                true => Body::default()
                    .and(Span::Mention(Mention::User(requester.id, requester.name.clone())))
                    .and(Span::Text(format!(" {notice}"))),
                false => Body::text(notice),
            }
        }
        _ if sees_the_card => return Ok(()),
        Withdrawal::Denied { reason: Some(_), .. } => not_run(&how.ending(language)),
        Withdrawal::Denied { .. } if call.origin == Origin::Model => return Ok(()),
        Withdrawal::Denied { .. } | Withdrawal::Cancelled(_) => {
            not_run(&language.say(Phrase::PressDenied))
        }
    };
    db.outbox().post(call.notice(), &notice)
}

fn tell_the_model(
    db: &Db<'_>,
    config: &Config,
    calls: &[Call],
    how: &Withdrawal<'_>,
) -> Result<()> {
    let Some((last, earlier)) = calls.split_last() else { return Ok(()) };
    let reason = match how {
        Withdrawal::Denied { by, reason: Some(words) } => {
            last.pass_on_words(db, by, Untrusted::new(config.masker.mask(words.raw())))?;
            "it was denied, for the reason in the last message.".to_owned()
        }
        _ => how.reason(),
    };
    let note = |call: &Call| Entry::Note {
        text: format!("{} did not run. Do not call it again unasked. The reason:", call.in_words()),
        detail: Some(Untrusted::new(reason.as_str())),
    };
    earlier.iter().try_for_each(|call| call.follow_up(db, Work::Record(note(call)), &[]))?;
    let speaks = match how {
        Withdrawal::Denied { .. } => true,
        // The results of its card's other calls have waited for this one.
        Withdrawal::Refused(_) => {
            last.is_last_on_its_card(db)?
                && !db.calls().on_card_of(last, CallState::Done)?.is_empty()
        }
        Withdrawal::Cancelled(_) | Withdrawal::Expired => false,
    };
    last.follow_up(
        db,
        if speaks { Work::Answer(note(last)) } else { Work::Record(note(last)) },
        &[],
    )
}

impl Withdrawal<'_> {
    /// What the audit log calls it, and who did it.
    fn event(&self) -> (Event, Option<&Member>) {
        match self {
            Self::Denied { by, .. } => (Event::Denied, Some(by)),
            Self::Cancelled(by) => (Event::Cancelled, Some(by)),
            Self::Expired => (Event::Expired, None),
            Self::Refused(_) => (Event::Refused, None),
        }
    }

    /// In the words of the audit log and of the model.
    fn reason(&self) -> String {
        match self {
            Self::Denied { reason: Some(words), .. } => format!("it was denied: {}", words.raw()),
            Self::Denied { reason: None, .. } => "it was denied.".into(),
            Self::Cancelled(_) => "it was cancelled.".into(),
            Self::Expired => "nobody approved it in time.".into(),
            Self::Refused(why) => why.reason(),
        }
    }

    /// The last line of the card.
    fn ending(&self, language: Language) -> String {
        match self {
            Self::Denied { by, reason: Some(words) } => language
                .say(Phrase::CardDeniedBecause { who: &by.sender.caption(), why: words.raw() }),
            Self::Denied { by, reason: None } => {
                language.say(Phrase::CardDenied { who: &by.sender.caption() })
            }
            Self::Cancelled(by) => {
                language.say(Phrase::CardCancelled { who: &by.sender.caption() })
            }
            Self::Expired => language.say(Phrase::CardExpired),
            Self::Refused(why) => language.say(Phrase::CardRefused { why: &why.explain(language) }),
        }
    }
}
