//! Puts a call on a card.

use jiff::Timestamp;

use super::ruling::settles_alone;
use super::{Event, Gate, Refusal, Verdict, audit, card};
use crate::chat::{Address, Body};
use crate::config::Config;
use crate::domain::{Call, CallState, Card, NewPost, Origin, TranscriptId};
use crate::i18n::Phrase;
use crate::policy::Need;
use crate::store::{Db, Result};

impl Gate {
    /// Posts a card for `call`, or refuses it if none can be shown. `source` is the transcript that
    /// it was made in, whose voices come with any quote of the card.
    pub(super) async fn ask(
        &self,
        config: &Config,
        mut call: Call,
        needs: Vec<Need>,
        source: TranscriptId,
    ) -> Result<Verdict> {
        if call.capacity.is_silent() {
            return self.refuse(config, call, Refusal::NotInThisCapacity);
        }
        if !card::can_show(&call.arguments) {
            return self.refuse(config, call, Refusal::TooLongToShow);
        }
        let Some(at) = card_place(config, &call, &needs) else {
            return self.refuse(config, call, Refusal::NoApprovalsChat);
        };
        let in_dm = call.place.is_dm() && at == call.place.address;
        let pings = if in_dm {
            Vec::new()
        } else {
            self.directory.approvers(config, at, &call, &needs).await
        };
        let refusal = self.store.write(|db| {
            let mine = db.calls().pending_of(call.requester.id())?;
            if let Some(twin) = mine.iter().find(|it| is_repeat(it, &call)) {
                audit::call(db, twin, Event::Joined, None, "")?;
                return tell(db, config, &call, Phrase::CardJoined).map(|()| None);
            }
            if db.meta().is_paused()? {
                return Ok(Some(Refusal::Paused));
            }
            if config.at(call.address()).limits.pending_approvals.is_reached_by(mine.len()) {
                return Ok(Some(Refusal::TooManyPending));
            }
            let head = NewPost::written(at, source, call.requester.id());
            let card = Card {
                at,
                post: db.outbox().open_card(head)?,
                grantable: call.caution.is_none()
                    && call.origin != Origin::Draft
                    && needs.iter().all(|need| need.quorum == 1),
                needs,
                pings,
                expires_at: Timestamp::now()
                    .saturating_add(match call.job(config) {
                        Some(job) if call.origin == Origin::Draft => job.draft_timeout,
                        _ => config.at(call.address()).approvals.timeout,
                    })
                    .unwrap_or(Timestamp::MAX),
            };
            db.outbox().show_card(
                card.post,
                card::open(config.at(call.address()).language, &call, &card),
            )?;
            call.card = Some(card);
            db.calls().add(&call, CallState::Pending)?;
            if at != call.place.address {
                tell(db, config, &call, Phrase::CardSentOn)?;
            }
            audit::call(db, &call, Event::Asked, None, "").map(|()| None)
        })?;
        refusal.map_or(Ok(Verdict::Wait), |refusal| self.refuse(config, call, refusal))
    }
}

fn card_place(config: &Config, call: &Call, needs: &[Need]) -> Option<Address> {
    let stays = !call.place.is_dm() || settles_alone(config, &call.requester, call, needs);
    if stays { Some(call.place.address) } else { config.at(call.address()).approvals.chat }
}

fn is_repeat(pending: &Call, call: &Call) -> bool {
    (pending.place.address, &pending.tool, &pending.arguments)
        == (call.place.address, &call.tool, &call.arguments)
}

fn tell(db: &Db<'_>, config: &Config, call: &Call, phrase: Phrase) -> Result<()> {
    db.outbox().post(
        NewPost::notice(call.place.address, call.message),
        &Body::text(config.at(call.address()).language.say(phrase)),
    )
}
