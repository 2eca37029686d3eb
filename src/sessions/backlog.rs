//! Messages that are too old to answer. They are kept, and summed up in one notice.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;

use super::opening::record_turn;
use crate::chat::Body;
use crate::config::{Config, PlaceSettings};
use crate::context::{Attention, Entry};
use crate::domain::{Fate, Lane, NewPost, Turn, Work};
use crate::i18n::Phrase;
use crate::store::{Db, Result, Speakers, Store};

/// Long enough for the rest of a backlog to arrive.
const GATHERING: Duration = Duration::from_secs(1);
const NAMES: usize = 5;

/// Whether a message from `sent_at` is too old to answer.
pub fn is_stale(settings: PlaceSettings<'_>, sent_at: Timestamp) -> bool {
    let age = Duration::try_from(Timestamp::now().duration_since(sent_at));
    age.is_ok_and(|age| age > settings.limits.stale_after)
}

/// Whether `turn` comes too late. One that is under way is finished, and a call's result is passed on, however late.
pub(super) fn is_missed(config: &Config, turn: &Turn) -> bool {
    !turn.started && turn.request.sent_at.is_some_and(|at| is_stale(config.at(turn.address()), at))
}

/// Puts the missed turns at the head of `lane` into their transcript, unanswered.
pub(super) async fn sum_up_backlog(store: &Store, config: &Config, lane: &Lane) -> Result<()> {
    tokio::time::sleep(GATHERING).await;
    store.write(|db| {
        let mut missed = Vec::new();
        while let Some(turn) = db.turns().next(lane)?.filter(|turn| is_missed(config, turn)) {
            db.fates().note_for(&turn.request, Fate::TooOld, None);
            let kept = match &turn.request.work {
                Work::Answer(entry) | Work::Record(entry) => record_turn(db, config, &turn, entry)?,
                _ => db.turns().end(turn.id).map(|()| turn)?,
            };
            missed.extend(wanted_an_answer(&kept).then_some(kept));
        }
        report(db, config, &missed)
    })
}

fn wanted_an_answer(turn: &Turn) -> bool {
    match &turn.request.work {
        Work::Record(_) => false,
        Work::Answer(Entry::Said(said)) => said.attention == Attention::Addressed,
        _ => true,
    }
}

fn report(db: &Db<'_>, config: &Config, missed: &[Turn]) -> Result<()> {
    let Some(last) = missed.last() else { return Ok(()) };
    let note = Entry::note("the messages above came too late. Act on them only if asked again.");
    db.entries().append(last.page(), None, &note, Speakers::Gateway)?;
    let names: BTreeSet<_> =
        missed.iter().map(|it| it.request.requester.sender.name.as_str()).collect();
    let more = if names.len() > NAMES { ", …" } else { "" };
    let names = names.into_iter().take(NAMES).collect::<Vec<_>>().join(", ") + more;
    let notice = config
        .at(last.address())
        .language
        .say(Phrase::Missed { count: &missed.len().to_string(), names: &names });
    db.outbox().post(NewPost::notice(last.request.place.address, None), &Body::text(notice))
}
