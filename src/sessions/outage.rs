//! Puts a turn off while its model is down, so that it is answered later and blocks no other.

use std::time::Duration;

use jiff::Timestamp;

use crate::chat::Body;
use crate::config::Config;
use crate::context::Entry;
use crate::domain::{Turn, Work};
use crate::i18n::Phrase;
use crate::services::{NoticeLimiter, Topic};
use crate::store::{Db, Result};

const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Queues `turn` again after a pause, and tells its chat once. `took` is how long it failed for.
pub(super) fn put_off(
    db: &Db<'_>,
    config: &Config,
    notices: &NoticeLimiter,
    turn: &Turn,
    took: Duration,
) -> Result<()> {
    // As it is stored now, since its message may have been edited or erased meanwhile.
    let Some(mut turn) = db.turns().get(turn.id)? else { return Ok(()) };
    db.turns().finish_live_post(&turn, &Body::default())?;
    match db.entries().of_turn(turn.transcript, turn.id)?.as_slice() {
        // It must be the newest message when it is tried again, and must not fail others meanwhile.
        [Entry::Said(_)] | [.., Entry::Note { .. }] => db.entries().withdraw_newest(turn.page())?,
        _ => carry_on_later(&mut turn),
    }
    let failures = turn.request.failures;
    if failures == 0 {
        let topic = Topic::ModelDown(turn.address());
        notices.post_once(db, config, topic, Phrase::ModelDown, turn.reply())?;
    }
    let now = Timestamp::now();
    turn.request.failures = failures.saturating_add(1);
    turn.request.sent_at.get_or_insert(now);
    db.turns().put_off(&turn, now.saturating_add(pause(failures, took)).unwrap_or(now))
}

/// For a turn that has made calls, or has several messages. Those stay in the transcript, and a note asks for the rest.
fn carry_on_later(turn: &mut Turn) {
    let request = &mut turn.request;
    let note = format!(
        "you were cut off while working for the user with id {}. Finish that now, and repeat no call that has a result.",
        request.requester.id().id
    );
    request.work = Work::Answer(Entry::note(note));
    request.attachments.clear();
    request.quoted_attachments.clear();
    request.pictures.clear();
}

/// A retry that fails slowly waits longer, so that it takes a third of its chat's time at most.
fn pause(failures: u32, took: Duration) -> Duration {
    let growing = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(failures)).min(LONGEST_PAUSE);
    if failures == 0 { growing } else { growing.max(took.saturating_mul(2)) }
}
