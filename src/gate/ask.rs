//! Puts a call on a card.

use jiff::Timestamp;

use super::ruling::settles_alone;
use super::{Event, Gate, Refusal, Verdict, audit, card};
use crate::chat::{Address, Body, Phrase};
use crate::config::Config;
use crate::policy::Need;
use crate::store::{CallState, Card, Db, NewPost, Origin, Result, StoredCall};

impl Gate {
    pub(super) async fn ask(
        &self,
        config: &Config,
        mut call: StoredCall,
        needs: Vec<Need>,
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
            let mine = db.pending_calls_of(call.requester.id())?;
            if let Some(twin) = mine.iter().find(|it| is_repeat(it, &call)) {
                audit::call(db, twin, Event::Joined, None, "")?;
                return tell(db, config, &call, Phrase::CardJoined).map(|()| None);
            }
            if db.is_paused()? {
                return Ok(Some(Refusal::Paused));
            }
            if config.limits.pending_approvals.is_reached_by(mine.len()) {
                return Ok(Some(Refusal::TooManyPending));
            }
            let head = NewPost { to: at, reply_to: None, transcript: Some(call.transcript) };
            let card = Card {
                at,
                post: db.open_post(head, &Body::default())?,
                grantable: call.caution.is_none()
                    && call.origin != Origin::Draft
                    && needs.iter().all(|need| need.quorum == 1),
                needs,
                pings,
                expires_at: Timestamp::now()
                    .saturating_add(match call.job(config) {
                        Some(job) if call.origin == Origin::Draft => job.draft_timeout,
                        _ => config.approvals.timeout,
                    })
                    .unwrap_or(Timestamp::MAX),
            };
            db.revise_post(card.post, &card::open(config.language, &call, &card))?;
            call.card = Some(card);
            db.add_call(&call, CallState::Pending)?;
            if at != call.place.address {
                tell(db, config, &call, Phrase::CardSentOn)?;
            }
            audit::call(db, &call, Event::Asked, None, "").map(|()| None)
        })?;
        refusal.map_or(Ok(Verdict::Wait), |refusal| self.refuse(config, call, refusal))
    }
}

fn card_place(config: &Config, call: &StoredCall, needs: &[Need]) -> Option<Address> {
    let stays = !call.place.is_dm() || settles_alone(config, &call.requester, call, needs);
    if stays { Some(call.place.address) } else { config.approvals.chat }
}

fn is_repeat(pending: &StoredCall, call: &StoredCall) -> bool {
    (pending.place.address, &pending.tool, &pending.arguments)
        == (call.place.address, &call.tool, &call.arguments)
}

fn tell(db: &Db<'_>, config: &Config, call: &StoredCall, phrase: Phrase) -> Result<()> {
    db.post(
        NewPost::notice(call.place.address, call.message),
        &Body::text(config.language.say(phrase)),
    )
}
