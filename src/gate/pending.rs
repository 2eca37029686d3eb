//! The cards that someone in the staff's chat may decide, shown again there with their buttons.

use std::collections::{BTreeMap, HashMap, hash_map};

use super::Gate;
use super::card::CardText;
use crate::chat::{Address, Body, Place, PlaceKind, Sealed};
use crate::config::Config;
use crate::domain::{Call, CallState, Card, NewPost};
use crate::policy::Member;
use crate::store::{Db, Result};

/// The calls of one pending card.
pub struct PendingCard(Vec<Call>);

impl Gate {
    /// The cards that `caller` may decide from the staff's chat `place`, oldest first.
    pub async fn cards_for(
        &self,
        config: &Config,
        caller: &Member,
        place: &Place,
    ) -> Result<Vec<PendingCard>> {
        let mut by_post = BTreeMap::<i64, Vec<Call>>::new();
        for call in self.store.read(|db| db.calls().in_state(CallState::Pending))? {
            let written = call.card.as_ref().filter(|card| card.round.is_none());
            if let Some(card) =
                written.filter(|_| config.at(call.address()).is_staff_chat(place.address))
            {
                by_post.entry(card.post.0).or_default().push(call);
            }
        }
        let mut standing_in = HashMap::new();
        let mut cards = Vec::new();
        for calls in by_post.into_values() {
            let Some(call) = calls.first() else { continue };
            let source = (call.address().chat.network, call.place.listed_id());
            let caller = match standing_in.entry(source) {
                hash_map::Entry::Occupied(known) => known.into_mut(),
                hash_map::Entry::Vacant(free) => free
                    .insert(self.with_roles_at_source(config, call, place, caller.clone()).await),
            };
            let is_theirs = |card: &Card| {
                // A card that stayed in a DM or a private thread is for that audience alone.
                let is_private = call.place.kind != PlaceKind::Group && card.at == call.address();
                !is_private && card.needs.iter().any(|need| need.names(caller, call.requester.id()))
            };
            if call.card.as_ref().is_some_and(is_theirs) {
                cards.push(PendingCard(calls));
            }
        }
        Ok(cards)
    }
}

impl PendingCard {
    /// The card as it reads in `at`, for a message that cannot be edited later.
    pub fn text(&self, config: &Config, at: Address) -> Option<Sealed> {
        CardText::of(config, &self.0).map(|text| text.copy(at))
    }

    /// Posts the card again in `at`. That copy closes with it, and takes the place of any earlier one.
    pub fn post_copy(&self, db: &Db<'_>, config: &Config, at: Address) -> Result<()> {
        let Some(first) = self.0.first() else { return Ok(()) };
        let mut calls = db.calls().on_card_of(first, CallState::Pending)?;
        let Some(text) = CardText::of(config, &calls) else { return Ok(()) };
        if let Some((_, earlier)) = text.card.copy {
            db.outbox().close_card(earlier, Sealed::new(Body::default()))?;
        }
        let post =
            db.outbox().open_card(NewPost::written(at, first.transcript, first.requester.id()))?;
        db.outbox().show_card(post, text.copy(at))?;
        for call in &mut calls {
            call.card.iter_mut().for_each(|card| card.copy = Some((at, post)));
            db.calls().advance(call, CallState::Pending, CallState::Pending)?;
        }
        Ok(())
    }
}
