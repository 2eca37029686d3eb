//! Keeps the posts of a card in line with its calls.

use super::card::CardText;
use crate::chat::{Body, PlaceKind};
use crate::config::Config;
use crate::domain::{Call, CallState, Card, TurnId};
use crate::i18n::Phrase;
use crate::store::{Db, Result};
/// Shows the card of `calls` with its buttons, wherever it is posted.
pub(super) fn show_open(db: &Db<'_>, config: &Config, calls: &[Call]) -> Result<()> {
    let Some(text) = CardText::of(config, calls) else { return Ok(()) };
    db.outbox().show_card(text.card.post, text.open())?;
    text.card.copy.map_or(Ok(()), |(at, post)| db.outbox().show_card(post, text.copy(at)))
}

/// Takes the buttons off the card of `calls` for good, and says `ending` there.
pub(super) fn show_closed(
    db: &Db<'_>,
    config: &Config,
    calls: &[Call],
    ending: &str,
) -> Result<()> {
    let Some(text) = CardText::of(config, calls) else { return Ok(()) };
    let mut posts = std::iter::once((text.card.at, text.card.post)).chain(text.card.copy);
    posts.try_for_each(|(at, post)| db.outbox().close_card(post, text.closed(at, ending)))
}

/// Writes the cards of `turn` that are still taking calls: those of one `round`, or with `None` all.
/// Once a card is written no call joins it, so that a press approves only what was shown.
pub fn write_cards(db: &Db<'_>, config: &Config, turn: TurnId, round: Option<&str>) -> Result<()> {
    let is_due = |call: &Call| {
        let own = call.card.as_ref().and_then(|card| card.round.as_deref());
        own.is_some() && (round.is_none() || round == own)
    };
    while let Some(first) = db.calls().of_turn(turn, CallState::Pending)?.into_iter().find(is_due) {
        write_card(db, config, db.calls().on_card_of(&first, CallState::Pending)?)?;
    }
    Ok(())
}

/// Writes the one card that `calls` are on, and tells whoever would not see it.
pub(super) fn write_card(db: &Db<'_>, config: &Config, mut calls: Vec<Call>) -> Result<()> {
    let cards = || calls.iter().filter_map(|call| call.card.as_ref());
    let Some(first) = cards().next() else { return Ok(()) };
    let card = Card {
        round: None,
        // One button cannot say two things.
        grantable: cards().all(|it| it.grantable && it.grant_scope == first.grant_scope),
        ..first.clone()
    };
    for call in &mut calls {
        call.card = Some(card.clone());
        db.calls().advance(call, CallState::Pending, CallState::Pending)?;
    }
    show_open(db, config, &calls)?;
    match calls.first().filter(|call| card.at != call.notice().to && call.capacity.job().is_none())
    {
        Some(call) if call.place.kind == PlaceKind::Group => {
            tell(db, config, call, Phrase::CardSentOn)
        }
        Some(call) => tell(db, config, call, Phrase::CardSentOnFromPrivate),
        None => Ok(()),
    }
}

/// Answers the request behind `call` with `phrase`.
pub(super) fn tell(db: &Db<'_>, config: &Config, call: &Call, phrase: Phrase) -> Result<()> {
    let head = call.notice();
    db.outbox().post(head, &Body::text(config.at(call.address()).language.say(phrase)))
}
