//! Welcomes newcomers, in batches that grow while more keep coming. No model runs for that.

use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::Notify;

use super::worker::Delivery;
use crate::chat::{Address, Body, Mention, Name, Span};
use crate::config::{Config, Welcome};
use crate::domain::NewPost;
use crate::i18n::{Language, Phrase};
use crate::store::{AFTER_FAILURE, Db, Newcomer, Result, StoreError};
use crate::time::ago;

/// Each welcome within this time doubles the pause before the next.
const WAVE: Duration = Duration::from_secs(3600);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// A batch names so many, and counts the rest.
const MOST_NAMED: usize = 10;

impl Delivery {
    /// Posts welcomes as they fall due, for ever. `added` tells it of each newcomer.
    pub async fn watch_newcomers(&self, added: &Notify) {
        loop {
            let wait = self.post_due_welcomes().unwrap_or_else(|error| {
                tracing::error!(%error, "welcomes are held up");
                Some(AFTER_FAILURE)
            });
            match wait {
                None => added.notified().await,
                Some(wait) => drop(tokio::time::timeout(wait, added.notified()).await),
            }
        }
    }

    /// Returns how long it is until the next welcome is due, if anyone still waits.
    fn post_due_welcomes(&self) -> Result<Option<Duration>> {
        let mut waits = Vec::new();
        for at in self.store.read(|db| db.newcomers().waiting_addresses())? {
            let earlier = self.store.read(|db| db.newcomers().welcomes_since(at, ago(WAVE)))?;
            match time_left(&earlier, Timestamp::now()) {
                Some(left) => waits.push(left),
                None => self.store.write(|db| self.welcome_all(db, at))?,
            }
        }
        Ok(waits.into_iter().min())
    }

    /// One transaction posts and ends the wait, so a crash neither loses a welcome nor repeats it.
    fn welcome_all(&self, db: &Db<'_>, at: Address) -> Result<()> {
        let config = &self.services.get().config;
        let settings = config.at(at);
        let mut batch = match db.newcomers().waiting(at) {
            // Left in, it would hold up every later welcome.
            Err(error @ StoreError::Damaged(_)) => {
                tracing::error!(%error, "a welcome is dropped");
                Vec::new()
            }
            waiting => waiting?,
        };
        let oldest = ago(settings.limits.stale_after.saturating_add(LONGEST_PAUSE));
        batch.retain(|it| it.joined_at >= oldest && self.may_post(config, &it.place));
        if let Some(template) = settings.welcome().filter(|_| !batch.is_empty()) {
            // So that `/forget` reaches quotes of it. It has no transcript, so a quote is outside text.
            let requester = if let [only] = &batch[..] { Some(only.id) } else { None };
            let head = NewPost { requester, ..NewPost::notice(at, None) };
            let names = names(&batch, settings.language);
            db.outbox().post(head, &filled_in(template, &names, config))?;
        }
        db.newcomers().mark_welcomed(at)
    }
}

/// What is left at `now` of the pause after the `earlier` welcomes of a wave.
fn time_left(earlier: &[Timestamp], now: Timestamp) -> Option<Duration> {
    let pause = Duration::from_secs(1 << earlier.len().min(16)).min(LONGEST_PAUSE);
    let passed = now.duration_since(*earlier.last()?).unsigned_abs();
    pause.checked_sub(passed).filter(|left| !left.is_zero())
}

/// What stands for `{name}`.
fn names(batch: &[Newcomer], language: Language) -> Vec<Span> {
    let mut spans = Vec::new();
    for newcomer in batch.iter().take(MOST_NAMED) {
        spans.extend((!spans.is_empty()).then(|| Span::Text(", ".into())));
        spans.push(Span::Mention(Mention::User(newcomer.id, inert(&newcomer.name))));
    }
    if batch.len() > MOST_NAMED {
        let count = &(batch.len() - MOST_NAMED).to_string();
        spans.push(Span::Text(format!(" {}", language.say(Phrase::WelcomeOthers { count }))));
    }
    spans
}

/// `name` with look-alikes for the signs by which a client finds links, commands and tags in text.
fn inert(name: &Name) -> Name {
    Name::new(&name.as_str().replace('.', "․").replace('/', "／").replace('#', "＃"))
}

fn filled_in(template: Welcome, names: &[Span], config: &Config) -> Body {
    let mut body = Body::default();
    for (index, mut piece) in template.pieces().enumerate() {
        if index > 0 {
            body.spans.extend_from_slice(names);
            // It goes on in mid-line, where Markdown would drop a space or begin a list.
            let rest = piece.trim_start_matches([' ', '-', '+', '>']).trim_start();
            body.spans.extend(piece.strip_suffix(rest).map(|joint| Span::Text(joint.into())));
            piece = rest;
        }
        body.spans.push(Span::Markdown(config.masker.mask(piece).into_owned()));
    }
    body
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many posts 200 joins make that come `gap` seconds apart.
    fn posts_for_a_wave(gap: i64) -> usize {
        let mut posted: Vec<Timestamp> = Vec::new();
        let mut anyone_waits = false;
        for second in 0..200 * gap + 600 {
            let now = Timestamp::from_second(second).unwrap();
            anyone_waits |= second % gap == 0 && second < 200 * gap;
            let first = posted.partition_point(|it| *it <= now - WAVE);
            if anyone_waits && time_left(&posted[first..], now).is_none() {
                posted.push(now);
                anyone_waits = false;
            }
        }
        assert!(!anyone_waits);
        posted.len()
    }

    #[test]
    fn a_slow_wave_makes_few_posts_too() {
        for gap in [1, 2, 3, 5, 10, 18, 30] {
            assert!(posts_for_a_wave(gap) <= 25, "{gap} s apart: {}", posts_for_a_wave(gap));
        }
    }
}
