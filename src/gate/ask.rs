//! Puts a call on a card.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::audit::Event;
use super::literal::fit_one_card;
use super::posting::{tell, write_card};
use super::proposal::Inspector;
use super::refusal::Refusal;
use super::ruling::settles_alone;
use super::verdict::Verdict;
use super::{Gate, audit};
use crate::chat::{Address, Mention, PlaceKind};
use crate::config::Config;
use crate::domain::{Call, CallState, Card, NewPost, Origin, TranscriptId};
use crate::i18n::Phrase;
use crate::policy::Need;
use crate::store::{Db, Result};
use crate::time::from_now;

/// A call that needs approval, on its way to a card.
pub(super) struct Question {
    pub call: Call,
    pub needs: Vec<Need>,
    /// The transcript that it was made in, whose voices come with any quote of the card.
    pub source: TranscriptId,
    /// The round whose other calls it may share a card with.
    pub round: Option<String>,
}

impl Gate {
    /// Puts a call on a card, or refuses it if none can be shown or it could only fail.
    pub(super) async fn ask(
        &self,
        config: &Config,
        mut question: Question,
        inspector: &dyn Inspector,
    ) -> Result<Verdict> {
        let at = match card_place(config, &question) {
            Ok(at) => at,
            Err(refusal) => return self.refuse(config, question.call, refusal),
        };
        // A platform action has been looked over already.
        if question.call.right.is_none() {
            match inspector.inspect(&question.call).await {
                Ok(details) => question.call.details = details,
                Err(refusal) => return self.refuse(config, question.call, refusal),
            }
        }
        let pings = self.pings(config, at, &question).await?;
        let place = &question.call.place;
        let platform = self.directory.platform(place.address);
        let link = platform.and_then(|it| it.messenger().link(place, question.call.message));
        let refusal =
            self.store.write(|db| put_on_a_card(db, config, &question, (at, pings, link)))?;
        refusal.map_or(Ok(Verdict::Wait), |refusal| self.refuse(config, question.call, refusal))
    }

    /// Whom a card in `at` notifies. In a private thread a mention would add that person to it.
    async fn pings(
        &self,
        config: &Config,
        at: Address,
        question: &Question,
    ) -> Result<Vec<Mention>> {
        let Question { call, needs, .. } = question;
        if at == call.address() && call.place.kind != PlaceKind::Group {
            return Ok(Vec::new());
        }
        let mut pings = self.directory.approvers(config, at, call, needs).await;
        for ping in &mut pings {
            if let Mention::User(id, name) = ping
                && let Some(known) = self.store.read(|db| db.voices().last_name_of(*id))?
            {
                *name = known;
            }
        }
        Ok(pings)
    }
}

/// Where the card goes, or why there can be none.
fn card_place(
    config: &Config,
    Question { call, needs, .. }: &Question,
) -> Result<Address, Refusal> {
    let approvals = config.at(call.address()).approvals;
    if call.capacity.is_silent() {
        return Err(Refusal::NotInThisCapacity);
    }
    if !fit_one_card([&call.arguments]) {
        return Err(Refusal::TooLongToShow);
    }
    if let Some(staff) = call.asked_in {
        return Ok(staff);
    }
    // No approver is in a DM, and none can be called into a private thread.
    let is_for_staff = approvals.staff_only || call.place.kind != PlaceKind::Group;
    match approvals.chat {
        _ if !is_for_staff || settles_alone(config, &call.requester, call, needs) => {
            Ok(call.address())
        }
        Some(staff) if !staff.same_place(call.address()) => Ok(staff),
        None if call.place.is_dm() => Err(Refusal::NoApprovalsChat),
        _ => Ok(call.address()),
    }
}

/// Stores the call as pending, unless there is a reason to refuse it.
fn put_on_a_card(
    db: &Db<'_>,
    config: &Config,
    question: &Question,
    (at, pings, link): (Address, Vec<Mention>, Option<String>),
) -> Result<Option<Refusal>> {
    let Question { call, needs, source, round } = question;
    let settings = config.at(call.address());
    let pending = db.calls().pending_of(call.requester.id())?;
    if let Some(twin) = pending.iter().find(|it| is_repeat(it, call)) {
        audit::call(db, twin, Event::Joined, None, "")?;
        let is_written = twin.card.as_ref().is_some_and(|it| it.round.is_none());
        return if is_written {
            tell(db, config, call, Phrase::CardJoined).map(|()| None)
        } else {
            Ok(None)
        };
    }
    if db.meta().is_paused(settings.community())? {
        return Ok(Some(Refusal::Paused));
    }
    let open_cards: BTreeSet<_> =
        pending.iter().filter_map(|it| Some(it.card.as_ref()?.post.0)).collect();
    let (post, expires_at) = match card_to_share(&pending, question, at) {
        Some(card) => (card.post, card.expires_at),
        None if settings.limits.pending_approvals.is_reached_by(open_cards.len()) => {
            return Ok(Some(Refusal::TooManyPending));
        }
        None => (
            db.outbox().open_card(NewPost::written(at, *source, call.requester.id()))?,
            expiry(config, call),
        ),
    };
    let card = Card {
        at,
        post,
        needs: needs.clone(),
        pings,
        grantable: call.caution.is_none()
            && call.origin != Origin::Draft
            && needs.iter().all(|need| need.quorum == 1),
        expires_at,
        grant_scope: settings.rules.grant_scope(&call.requester.roles, call.judged()),
        round: round.clone(),
        link,
        copy: None,
    };
    let call = Call { card: Some(card), ..call.clone() };
    db.calls().add(&call, CallState::Pending)?;
    audit::call(db, &call, Event::Asked, None, "")?;
    if round.is_none() {
        write_card(db, config, vec![call])?;
    }
    Ok(None)
}

/// An unwritten card of the same round that the same people decide, and that has room.
fn card_to_share<'a>(pending: &'a [Call], question: &Question, at: Address) -> Option<&'a Card> {
    let has_room = |card: &Card| {
        let on_it =
            pending.iter().filter(|it| it.card.as_ref().is_some_and(|own| own.post == card.post));
        fit_one_card(on_it.chain([&question.call]).map(|it| &it.arguments))
    };
    let is_alike = |card: &Card| {
        card.round.is_some()
            && (&card.round, card.at, &card.needs) == (&question.round, at, &question.needs)
    };
    pending
        .iter()
        .filter_map(|call| call.card.as_ref())
        .find(|card| is_alike(card) && has_room(card))
}

fn expiry(config: &Config, call: &Call) -> Timestamp {
    let timeout = match call.job(config) {
        Some(job) if call.origin == Origin::Draft => job.draft_timeout,
        _ => config.at(call.address()).approvals.timeout,
    };
    from_now(timeout)
}

fn is_repeat(pending: &Call, call: &Call) -> bool {
    (pending.address(), &pending.tool, &pending.arguments)
        == (call.address(), &call.tool, &call.arguments)
}
