//! Posts each reminder when it is due. No model and no tool runs for that.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use tokio::sync::Notify;

use super::worker::Delivery;
use crate::chat::{Body, Mention, Place, Span};
use crate::config::Config;
use crate::domain::{NewPost, Reminder};
use crate::i18n::{Language, Phrase};
use crate::store::{AFTER_FAILURE, Db, Result, StoreError};

/// The wall clock can jump and the machine can sleep, so the time is read again this often.
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// A reminder that is later than this says when it was due.
const LATE: SignedDuration = SignedDuration::from_secs(120);

impl Delivery {
    /// Posts reminders as they fall due, for ever. `added` tells it of each new one, and while
    /// there are none it waits for nothing else.
    pub async fn watch_reminders(&self, added: &Notify) {
        match self.store.write_retrying(|db| db.reminders().settle_restored()).await {
            Ok(0) => {}
            Ok(count) => tracing::warn!(
                count,
                "reminders in this backup fell due before it was restored, and are dropped"
            ),
            Err(error) => tracing::error!(%error, "cannot look over the reminders"),
        }
        loop {
            let wait = self.post_a_reminder().unwrap_or_else(|error| {
                tracing::error!(%error, "reminders are held up");
                Some(AFTER_FAILURE)
            });
            match wait {
                None => added.notified().await,
                Some(Duration::ZERO) => tokio::task::yield_now().await,
                Some(wait) => drop(tokio::time::timeout(wait, added.notified()).await),
            }
        }
    }

    /// Posts the soonest reminder if it is due, and returns how long to wait before looking again.
    fn post_a_reminder(&self) -> Result<Option<Duration>> {
        let Some((id, due)) = self.store.read(|db| db.reminders().soonest())? else {
            return Ok(None);
        };
        if let Ok(left) = Duration::try_from(due.duration_since(Timestamp::now())) {
            return Ok(Some(left.min(LONGEST_WAIT)));
        }
        self.store.write(|db| self.post_and_remove(db, id))?;
        Ok(Some(Duration::ZERO))
    }

    /// One transaction does both, so a crash neither loses a reminder nor repeats it.
    fn post_and_remove(&self, db: &Db<'_>, id: i64) -> Result<()> {
        let config = &self.services.get().config;
        match db.reminders().get(id) {
            Ok(Some(reminder)) if self.may_post(config, &reminder.place) => {
                let to = reminder.place.address;
                let head = NewPost::written(to, reminder.transcript, reminder.owner);
                db.outbox().post(head, &wording(reminder, config.at(to).language))?;
            }
            Ok(_) => {
                tracing::info!(id, "a reminder is dropped, since its chat is no longer served")
            }
            // Left in, it would hold up every later one.
            Err(error @ StoreError::Damaged(_)) => {
                tracing::error!(id, %error, "a reminder is dropped")
            }
            Err(error) => return Err(error),
        }
        db.reminders().remove(id)
    }

    /// A platform that this run leaves out lists no chats, so its posts wait in the outbox.
    pub(super) fn may_post(&self, config: &Config, place: &Place) -> bool {
        match self.directory.platform(place.address) {
            Some(_) => config.serves(place),
            None => !config.at(place.address).is_off(),
        }
    }
}

fn wording(reminder: Reminder, language: Language) -> Body {
    let mut spans = vec![Span::Mention(Mention::User(reminder.owner, reminder.name))];
    if Timestamp::now().duration_since(reminder.due) > LATE {
        spans.push(Span::Text(format!(" {} ", language.say(Phrase::ReminderLate))));
        spans.push(Span::Time(reminder.due));
    } else {
        spans.push(Span::Text(format!(" {}", language.say(Phrase::ReminderDue))));
    }
    spans.extend([Span::Text("\n".into()), Span::Markdown(reminder.text.raw().to_owned())]);
    Body { spans, buttons: Vec::new() }
}
