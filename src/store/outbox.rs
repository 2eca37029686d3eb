//! Posts: what should be on screen, and what is.
//!
//! A card that closes and a reply that grows are both a post with a new body. Whoever changes one
//! only says what it should look like; the courier sends, edits and deletes until it does.

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::json::{Json, json, now, stored_as_inner, time};
use super::{Db, Result, TranscriptId, Wake};
use crate::chat::{Address, Body, MessageId};
use crate::token;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PostId(i64);
stored_as_inner!(PostId);

#[derive(Clone, Copy)]
pub struct NewPost {
    pub to: Address,
    pub reply_to: Option<MessageId>,
    /// The transcript whose voices are behind it.
    pub transcript: Option<TranscriptId>,
}

impl NewPost {
    pub fn notice(to: Address, reply_to: Option<MessageId>) -> Self {
        Self { to, reply_to, transcript: None }
    }
}

pub struct Post {
    pub id: PostId,
    pub head: NewPost,
    pub body: Body,
    pub revision: i64,
    /// One for each part that has gone out.
    pub shown: Vec<Shown>,
    pub nonce: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shown {
    /// `None` if the platform never answered.
    pub message: Option<MessageId>,
    /// Of the part as it was sent.
    pub digest: String,
}

impl Db<'_> {
    /// A post that will not change.
    pub fn post(&self, head: NewPost, body: &Body) -> Result<()> {
        self.add_post(head, body, true).map(drop)
    }

    /// A post that is kept for `revise_post`, until `finish_post`.
    pub fn open_post(&self, head: NewPost, body: &Body) -> Result<PostId> {
        self.add_post(head, body, false)
    }

    pub fn revise_post(&self, id: PostId, body: &Body) -> Result<()> {
        self.change_post(id, body, false)
    }

    /// An empty body takes the post down.
    pub fn finish_post(&self, id: PostId, body: &Body) -> Result<()> {
        self.change_post(id, body, true)
    }

    fn add_post(&self, head: NewPost, body: &Body, is_final: bool) -> Result<PostId> {
        let sql = "INSERT INTO outbox (address, reply_to, transcript, body, final, nonce, at)
                   VALUES (?, ?, ?, ?, ?, ?, ?)";
        let nonce = token::random(14);
        self.wake(Wake::Posts(head.to));
        let values =
            params![head.to, head.reply_to, head.transcript, Json(body), is_final, nonce, now()];
        self.insert(sql, values).map(PostId)
    }

    fn change_post(&self, id: PostId, body: &Body, is_final: bool) -> Result<()> {
        let sql = "UPDATE outbox SET body = ?, final = ?, revision = revision + 1
                   WHERE id = ? AND NOT final RETURNING address";
        if let Some(address) = self.one(sql, params![Json(body), is_final, id], |row| row.get(0))? {
            self.wake(Wake::Posts(address));
        }
        Ok(())
    }

    /// The oldest post at `address` that is not yet as it should be.
    pub fn next_post(&self, address: Address) -> Result<Option<Post>> {
        let sql = "SELECT id, reply_to, transcript, body, revision, shown, nonce, at FROM outbox
                   WHERE address = ? AND shown_revision < revision ORDER BY id LIMIT 1";
        self.one(sql, [address], |row| {
            Ok(Post {
                id: row.get(0)?,
                head: NewPost { to: address, reply_to: row.get(1)?, transcript: row.get(2)? },
                body: json(row, 3)?,
                revision: row.get(4)?,
                shown: json(row, 5)?,
                nonce: row.get(6)?,
                at: time(row, 7)?,
            })
        })
    }

    pub fn addresses_with_posts(&self) -> Result<Vec<Address>> {
        let sql = "SELECT DISTINCT address FROM outbox WHERE shown_revision < revision";
        self.all(sql, [], |row| row.get(0))
    }

    pub fn post_is_shown(&self, id: PostId) -> Result<bool> {
        Ok(self.count("SELECT shown_revision FROM outbox WHERE id = ?", [id])? > 0)
    }

    /// Keeps what has gone out so far. `complete` says that this revision needs nothing more.
    pub fn record_delivery(&self, post: &Post, complete: bool) -> Result<()> {
        for message in post.shown.iter().filter_map(|shown| shown.message) {
            self.see(post.head.to, message, post.head.transcript)?;
        }
        let done = "DELETE FROM outbox WHERE id = ? AND final AND revision = ?";
        if complete && self.run(done, params![post.id, post.revision])? > 0 {
            return Ok(());
        }
        let sql = "UPDATE outbox SET shown = ?, shown_revision = coalesce(?, shown_revision) WHERE id = ?";
        self.run(sql, params![Json(&post.shown), complete.then_some(post.revision), post.id])
            .map(drop)
    }
}
