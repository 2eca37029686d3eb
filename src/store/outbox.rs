//! Posts: what should be on screen, and what is.
//!
//! A card that closes and a reply that grows are both a post with a new body. Whoever changes one
//! only says what it should look like; delivery sends, edits and deletes until it does.

use rusqlite::params;

use super::json::{Json, json, now, time};
use super::{Result, Wake};
use crate::chat::{Address, Body, Network};
use crate::domain::{NewPost, Post, PostId};
use crate::token;

subject! {
    /// The posts.
    Outbox, outbox
}

impl Outbox<'_> {
    /// A post that will not change.
    pub fn post(&self, head: NewPost, body: &Body) -> Result<()> {
        self.add(head, body, true).map(drop)
    }

    /// A post that is kept for `revise`, until `finish`.
    pub fn open(&self, head: NewPost, body: &Body) -> Result<PostId> {
        self.add(head, body, false)
    }

    /// Gives an open post a new body.
    pub fn revise(&self, id: PostId, body: &Body) -> Result<()> {
        self.change(id, body, false)
    }

    /// An empty body takes the post down.
    pub fn finish(&self, id: PostId, body: &Body) -> Result<()> {
        self.change(id, body, true)
    }

    fn add(&self, head: NewPost, body: &Body, is_final: bool) -> Result<PostId> {
        let sql = "INSERT INTO outbox (address, reply_to, transcript, body, final, nonce, at)
                   VALUES (?, ?, ?, ?, ?, ?, ?)";
        let nonce = token::random(14);
        self.db.wake(Wake::Posts(head.to));
        let values =
            params![head.to, head.reply_to, head.transcript, Json(body), is_final, nonce, now()];
        self.db.insert(sql, values).map(PostId)
    }

    fn change(&self, id: PostId, body: &Body, is_final: bool) -> Result<()> {
        let sql = "UPDATE outbox SET body = ?, final = ?, revision = revision + 1
                   WHERE id = ? AND NOT final RETURNING address";
        if let Some(address) =
            self.db.one(sql, params![Json(body), is_final, id], |row| row.get(0))?
        {
            self.db.wake(Wake::Posts(address));
        }
        Ok(())
    }

    /// The oldest post at `address` that is not yet as it should be.
    pub fn next(&self, address: Address) -> Result<Option<Post>> {
        let sql = "SELECT id, reply_to, transcript, body, revision, shown, nonce, at FROM outbox
                   WHERE address = ? AND shown_revision < revision ORDER BY id LIMIT 1";
        self.db.one(sql, [address], |row| {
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

    /// The addresses at which a post is not yet as it should be.
    pub fn waiting_addresses(&self) -> Result<Vec<Address>> {
        let sql = "SELECT DISTINCT address FROM outbox WHERE shown_revision < revision";
        self.db.all(sql, [], |row| row.get(0))
    }

    /// Whether some revision of the post has gone out whole.
    pub fn is_shown(&self, id: PostId) -> Result<bool> {
        Ok(self.db.count("SELECT shown_revision FROM outbox WHERE id = ?", [id])? > 0)
    }

    /// Keeps what has gone out so far. `complete` says that this revision needs nothing more.
    pub fn record_delivery(&self, post: &Post, complete: bool) -> Result<()> {
        for message in post.shown.iter().filter_map(|shown| shown.message) {
            self.db.seen().mark_seen(post.head.to, message, post.head.transcript)?;
        }
        let done = "DELETE FROM outbox WHERE id = ? AND final AND revision = ?";
        if complete && self.db.run(done, params![post.id, post.revision])? > 0 {
            return Ok(());
        }
        let sql = "UPDATE outbox SET shown = ?, shown_revision = coalesce(?, shown_revision) WHERE id = ?";
        self.db
            .run(sql, params![Json(&post.shown), complete.then_some(post.revision), post.id])
            .map(drop)
    }

    /// Has every unfinished post on `network` sent again. One account cannot edit another's
    /// messages, and does not hear of presses on its cards.
    pub fn show_anew(&self, network: Network) -> Result<()> {
        let sql = "UPDATE outbox SET shown = '[]', revision = revision + 1
                   WHERE address GLOB ? || ':*' RETURNING address";
        let addresses = self.db.all(sql, [network.as_str()], |row| row.get(0))?;
        addresses.into_iter().for_each(|address| self.db.wake(Wake::Posts(address)));
        Ok(())
    }
}
