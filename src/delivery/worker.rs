//! Sends, edits and deletes until each post in the outbox is on screen as it should be.

use std::sync::Arc;
use std::time::Instant;

use tracing::Instrument;

use super::job_notices::report_lost_post;
use super::retry::{RISKY_REPEATS, SAFE_REPEATS, persist};
use crate::chat::text::first_chars;
use crate::chat::{
    Address, Body, Envelope, MessageId, Messenger, OutgoingFile, Part, Platform, SendError, Span,
};
use crate::config::Config;
use crate::domain::{CallState, Post, PostId, Shown};
use crate::gate::{Directory, Refusal, Withdrawal, withdraw};
use crate::i18n::{Language, Phrase};
use crate::services::{CurrentServices, Queue, follow_move};
use crate::store::{AFTER_FAILURE, Db, Result, Store};
use crate::token::digest;

/// Longer than any card can be, since a card must be read in full.
const FILE_FROM_CHARS: usize = 20_000;

/// Delivers the posts in the outbox.
pub struct Delivery {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub directory: Arc<Directory>,
}

/// Whether a revision of a post needs more work.
#[derive(Clone, Copy, PartialEq)]
enum Revision {
    PartlyShown,
    Settled,
}

impl Delivery {
    /// Whether any post waits for a platform that is on.
    pub fn has_work(&self, db: &Db<'_>) -> Result<bool> {
        Ok(db.outbox().waiting_addresses()?.iter().any(|&at| self.directory.platform(at).is_some()))
    }

    /// Delivers the oldest post at `at`. Those for a platform that is off wait until it is on.
    pub async fn deliver_next(&self, at: Address) -> Result<Queue> {
        let Some(platform) = self.directory.platform(at) else { return Ok(Queue::Empty) };
        let next = |db: &Db<'_>| match db.outbox().next(at)? {
            Some(post) => Ok(Some((db.uploads().of(post.id)?, post))),
            None => Ok(None),
        };
        let Some((upload, post)) = self.store.snapshot(next)? else { return Ok(Queue::Empty) };
        let span = tracing::error_span!("post", chat = %at);
        match upload {
            Some(file) => self.upload(platform.messenger(), post, file).instrument(span).await?,
            None => self.deliver(platform, post).instrument(span).await?,
        }
        Ok(Queue::MayHaveMore)
    }

    async fn deliver(&self, platform: &dyn Platform, mut post: Post) -> Result<()> {
        let began = Instant::now();
        let monitor = platform.monitor();
        let platform = platform.messenger();
        let at = post.head.to;
        let config = self.services.get().config.clone();
        let body = post.wording.for_showing(&config.masker);
        let parts = platform.render(&body);
        let mut shown = None;
        if let Some(shorter) = with_a_file(config.at(at).language, &body, &parts) {
            // Without the right to upload, it goes out as messages after all.
            shown = self.show_all(platform, &mut post, &shorter).await.ok();
        }
        let failure = match shown {
            Some(()) => None,
            None => self.show_all(platform, &mut post, &parts).await.err(),
        };
        match failure {
            Some(SendError::Moved(to)) if to != at.chat => {
                return follow_move(&self.store, &self.services, at.chat, to);
            }
            Some(error) => {
                tracing::error!(%error, "cannot deliver a message");
                monitor.inspect(|it| {
                    it.erred(format!("cannot post in {at}: {error}; check the bot's rights there"))
                });
                self.store.write(|db| {
                    db.fates().note_refusal(
                        &post.head,
                        config.masker.mask(&error.to_string()).into_owned(),
                    );
                    withdraw_card(db, &config, post.id)
                })?;
                report_lost_post(&self.store, &self.directory, &config, &post, &error).await?;
            }
            None => monitor.iter().for_each(|it| it.took(began.elapsed())),
        }
        self.record(&post, Revision::Settled).await;
        Ok(())
    }

    async fn show_all(
        &self,
        platform: &dyn Messenger,
        post: &mut Post,
        parts: &[Part],
    ) -> Result<(), SendError> {
        let mut outcome = Ok(());
        let mut surplus = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let digest = digest(&[&serde_json::json!(part).to_string()]);
            if post.shown.get(index).is_some_and(|shown| shown.digest == digest) {
                continue;
            }
            let message = match show(platform, post, index, part, &digest).await {
                Ok(message) => Some(message),
                // Nobody may approve a call of which they have seen only a part.
                Err(error) if parts.iter().any(|it| !it.buttons.is_empty()) => return Err(error),
                Err(error @ SendError::Moved(_)) => return Err(error),
                Err(error) => {
                    outcome = Err(error);
                    None
                }
            };
            let shown = Shown { message, digest };
            match post.shown.get_mut(index) {
                Some(before) if before.message == message || message.is_none() => {
                    before.digest = shown.digest
                }
                Some(before) => surplus.push(std::mem::replace(before, shown)),
                None => post.shown.push(shown),
            }
            if index + 1 < parts.len() {
                self.record(post, Revision::PartlyShown).await;
            }
        }
        surplus.extend(post.shown.split_off(parts.len().min(post.shown.len())));
        for message in surplus.iter().filter_map(|shown| shown.message) {
            if let Err(error) =
                persist(SAFE_REPEATS, || platform.delete(post.head.to, message)).await
            {
                tracing::warn!(%error, "cannot take a message down");
            }
        }
        outcome
    }

    /// Stores what has gone out. It waits out every failure, since starting over would send the same
    /// message again and again.
    async fn record(&self, post: &Post, revision: Revision) {
        let record = |db: &Db<'_>| db.outbox().record_delivery(post, revision == Revision::Settled);
        while let Err(error) = self.store.write(record) {
            tracing::error!(%error, "work is held up");
            tokio::time::sleep(AFTER_FAILURE).await;
        }
    }
}

fn withdraw_card(db: &Db<'_>, config: &Config, post: PostId) -> Result<()> {
    let pending = db.calls().in_state(CallState::Pending)?;
    let call = pending.iter().find(|it| it.card.as_ref().is_some_and(|it| it.post == post));
    call.map_or(Ok(()), |call| {
        withdraw(db, config, call, &Withdrawal::Refused(Refusal::Undeliverable))
    })
}

/// For very long output: its first message, and then the whole as a file.
fn with_a_file(language: Language, body: &Body, parts: &[Part]) -> Option<[Part; 2]> {
    let (name, text) = body.spans.iter().find_map(|span| match span {
        Span::Markdown(text) if text.chars().count() > FILE_FROM_CHARS => Some(("answer.md", text)),
        Span::Literal(text) if text.chars().count() > FILE_FROM_CHARS => Some(("output.txt", text)),
        _ => None,
    })?;
    let file = Some(OutgoingFile { name: name.into(), bytes: text.clone().into_bytes() });
    let caption = language.say(Phrase::RestInFile);
    Some([parts.first()?.clone(), Part { text: caption, file, ..Part::default() }])
}

/// Edits the part's message, or sends one if there is none that can be edited.
async fn show(
    platform: &dyn Messenger,
    post: &Post,
    index: usize,
    part: &Part,
    digest: &str,
) -> Result<MessageId, SendError> {
    let to = post.head.to;
    if let Some(message) = post.shown.get(index).and_then(|shown| shown.message)
        && part.file.is_none()
    {
        match persist(SAFE_REPEATS, || platform.edit(to, message, part)).await {
            Ok(()) => return Ok(message),
            Err(error) => tracing::warn!(%error, "cannot edit a message; sending anew"),
        }
    }
    let envelope = Envelope {
        to,
        only_for: post.head.only_for,
        // The message that a thread was opened on has the thread's id, but lies outside it.
        reply_to: post.head.reply_to.filter(|it| index == 0 && Some(it.0) != to.thread),
        nonce: format!("{}{}{:x}", post.nonce, first_chars(digest, 6), index % 0x10000),
    };
    let repeats = if platform.drops_repeats() { SAFE_REPEATS } else { RISKY_REPEATS };
    persist(repeats, || platform.send(&envelope, part)).await
}
