//! Sends a file from the outbox, at most once.
//!
//! A message that may have arrived is sent again, since a duplicate beats a loss. A file can be
//! large and can be asked for again, so its chat is told instead.

use std::time::Duration;

use super::retry::persist;
use super::worker::Delivery;
use crate::chat::{Body, Envelope, MessageId, Messenger, OutgoingFile, Part, SendError, Span};
use crate::domain::{NewPost, Post, PostId, Shown};
use crate::i18n::Phrase;
use crate::services::follow_move;
use crate::store::{Result, StoreError};
use crate::time::ago;

/// For so long, a platform that drops repeats surely still knows a nonce.
const NONCE_LASTS: Duration = Duration::from_secs(120);
const REPEATS: u32 = 3;

impl Delivery {
    /// Sends `file`, which is all of `post`, or tells its chat why that failed.
    pub(super) async fn upload(
        &self,
        platform: &dyn Messenger,
        mut post: Post,
        file: OutgoingFile,
    ) -> Result<()> {
        let to = post.head.to;
        let name = file.name.clone();
        let part = Part { file: Some(file), ..Part::default() };
        let envelope = Envelope { to, reply_to: None, nonce: post.nonce.clone(), only_for: None };
        let repeats = if platform.drops_repeats() { REPEATS } else { 0 };
        let outcome = persist(repeats, || self.attempt(platform, post.id, &envelope, &part)).await;
        let language = self.services.get().config.at(to).language;
        let news = match outcome {
            Ok(message) => {
                post.shown = vec![Shown { message: Some(message), digest: String::new() }];
                None
            }
            Err(SendError::Moved(chat)) if chat != to.chat => {
                return follow_move(&self.store, &self.services, to.chat, chat);
            }
            Err(error) => {
                tracing::error!(%error, "cannot deliver a file");
                Some(match error {
                    SendError::Unknown(_) => language.say(Phrase::FileUnconfirmed),
                    _ => language.say(Phrase::FileNotSent {
                        why: &crate::i18n::plain_network_cause(&error),
                    }),
                })
            }
        };
        let notice = news.map(|news| Body::text(format!("{news} ")).and(Span::Code(name)));
        self.store
            .write_retrying(|db| {
                if let Some(notice) = &notice {
                    db.outbox().post(NewPost::notice(to, None), notice)?;
                }
                db.outbox().record_delivery(&post, true)
            })
            .await
    }

    /// One attempt, unless it could show the file twice. It is on the disk before it begins, so
    /// that the next process knows of one that a crash cut off.
    async fn attempt(
        &self,
        platform: &dyn Messenger,
        post: PostId,
        envelope: &Envelope,
        part: &Part,
    ) -> Result<MessageId, SendError> {
        let held_up =
            |error: StoreError| SendError::Busy { reason: error.to_string(), retry_after: None };
        let earlier =
            self.store.write_synced(|db| db.uploads().begin_attempt(post)).map_err(held_up)?;
        if earlier.is_some_and(|began| !platform.drops_repeats() || began < ago(NONCE_LASTS)) {
            return Err(SendError::Unknown("an earlier attempt may have arrived".into()));
        }
        let outcome = platform.send(envelope, part).await;
        if earlier.is_none() && !matches!(outcome, Ok(_) | Err(SendError::Unknown(_))) {
            self.store
                .write_retrying(|db| db.uploads().clear_attempt(post))
                .await
                .map_err(held_up)?;
        }
        outcome
    }
}
