//! Messages that are too old to answer. They are kept, and summed up in one notice.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::Timestamp;

use super::Gateway;
use super::opening::begin;
use crate::chat::{Body, Phrase};
use crate::config::Config;
use crate::context::{Attention, Entry};
use crate::store::{Db, Lane, NewPost, Result, Turn, Work};

/// Long enough for the rest of a backlog to arrive.
const GATHERING: Duration = Duration::from_secs(1);
const NAMES: usize = 5;

pub(super) fn is_stale(config: &Config, sent_at: Timestamp) -> bool {
    let age = Duration::try_from(Timestamp::now().duration_since(sent_at));
    age.is_ok_and(|age| age > config.limits.stale_after)
}

/// A turn that is under way is finished, and a call's result is passed on, however late.
pub(super) fn is_missed(config: &Config, turn: &Turn) -> bool {
    !turn.started && turn.request.sent_at.is_some_and(|at| is_stale(config, at))
}

impl Gateway {
    pub(super) async fn sum_up_backlog(&self, config: &Config, lane: &Lane) -> Result<()> {
        tokio::time::sleep(GATHERING).await;
        self.store.write(|db| {
            let mut missed = Vec::new();
            while let Some(turn) = db.next_turn(lane)?.filter(|turn| is_missed(config, turn)) {
                let kept = match &turn.request.work {
                    Work::Answer(entry) | Work::Record(entry) => {
                        begin(db, config, &turn, entry, &[])?
                    }
                    _ => turn,
                };
                db.end_turn(kept.id)?;
                missed.extend(wanted_an_answer(&kept).then_some(kept));
            }
            report(db, config, &missed)
        })
    }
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
    db.append(last.page(), None, &note, &[])?;
    let names: BTreeSet<_> =
        missed.iter().map(|it| it.request.requester.sender.name.as_str()).collect();
    let more = if names.len() > NAMES { ", …" } else { "" };
    let names = names.into_iter().take(NAMES).collect::<Vec<_>>().join(", ") + more;
    let notice = config.language.fill(Phrase::Missed, &[&missed.len().to_string(), &names]);
    db.post(NewPost::notice(last.request.place.address, None), &Body::text(notice))
}
