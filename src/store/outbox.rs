//! Posts: what should be on screen, and what is.
//!
//! A card that closes and a reply that grows are both a post with a new body. Whoever changes one
//! only says what it should look like; delivery sends, edits and deletes until it does.

use rusqlite::params;

use super::json::{Json, json, now, time};
use super::{Result, Wake};
use crate::chat::{Address, Body, Network, Sealed};
use crate::domain::{NewPost, Post, PostId, Wording};
use crate::token;

/// An urgent post passes others only if at least this many are before it, so that a quiet chat
/// keeps its order.
const BACKLOG: i64 = 3;
/// With this many posts unsent, a chat is behind.
const BEHIND: i64 = 5;
const POST: &str =
    "SELECT id, reply_to, transcript, body, revision, shown, nonce, at, requester, urgent, sealed, only_for
                    FROM outbox WHERE address = ? AND shown_revision < revision";

/// Whether a post can change again.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Open,
    Final,
}

subject! {
    /// The posts.
    Outbox, outbox
}

impl Outbox<'_> {
    /// Adds a post that will not change.
    pub fn post(&self, head: NewPost, body: &Body) -> Result<()> {
        self.add(head, body, Stage::Final).map(drop)
    }

    /// Adds a post that is kept for `revise`, until `finish`.
    pub fn open(&self, head: NewPost, body: &Body) -> Result<PostId> {
        self.add(head, body, Stage::Open)
    }

    /// Gives an open post a new body.
    pub fn revise(&self, id: PostId, body: &Body) -> Result<()> {
        self.change(id, &Wording::Plain(body.clone()), Stage::Open)
    }

    /// Gives an open post its last body. An empty one takes the post down.
    pub fn finish(&self, id: PostId, body: &Body) -> Result<()> {
        self.change(id, &Wording::Plain(body.clone()), Stage::Final)
    }

    /// Adds the post for a card, which takes nothing but sealed bodies. Nothing goes out until it has one.
    pub fn open_card(&self, head: NewPost) -> Result<PostId> {
        let id = self.open(NewPost { urgent: true, ..head }, &Body::default())?;
        self.db.run("UPDATE outbox SET sealed = 1, revision = 0 WHERE id = ?", [id]).map(|_| id)
    }

    /// Sets what a card shows while it can be pressed.
    pub fn show_card(&self, id: PostId, card: Sealed) -> Result<()> {
        self.change(id, &Wording::Card(card), Stage::Open)
    }

    /// Sets what a card shows for good.
    pub fn close_card(&self, id: PostId, card: Sealed) -> Result<()> {
        self.change(id, &Wording::Card(card), Stage::Final)
    }

    fn add(&self, head: NewPost, body: &Body, stage: Stage) -> Result<PostId> {
        let sql = "INSERT INTO outbox (address, reply_to, transcript, requester, urgent, body, final, nonce, at, only_for)
                   VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let NewPost { to, reply_to, transcript, requester, urgent, only_for } = head;
        let is_final = stage == Stage::Final;
        let nonce = token::random(14);
        self.db.wake(Wake::Posts(to));
        let values = params![
            to,
            reply_to,
            transcript,
            requester,
            urgent,
            Json(body),
            is_final,
            nonce,
            now(),
            only_for
        ];
        self.db.insert(sql, values).map(PostId)
    }

    fn change(&self, id: PostId, wording: &Wording, stage: Stage) -> Result<()> {
        let sql = "UPDATE outbox SET body = ?, final = ?, revision = revision + 1
                   WHERE id = ? AND sealed = ? AND NOT final RETURNING address";
        let (body, is_sealed) = match wording {
            Wording::Plain(body) => (body, false),
            Wording::Card(card) => (card.body(), true),
        };
        let values = params![Json(body), stage == Stage::Final, id, is_sealed];
        if let Some(address) = self.db.one(sql, values, |row| row.get(0))? {
            self.db.wake(Wake::Posts(address));
        }
        Ok(())
    }

    /// The post at `address` that is next to be put right: the oldest, or in a backlog the oldest
    /// that is urgent.
    pub fn next(&self, address: Address) -> Result<Option<Post>> {
        let read = |row: &rusqlite::Row<'_>| post(row, address);
        let oldest = self.db.one(&format!("{POST} ORDER BY id LIMIT 1"), [address], read)?;
        if oldest.as_ref().is_none_or(|it| it.head.urgent) {
            return Ok(oldest);
        }
        let sql = format!("{POST} AND urgent ORDER BY id LIMIT 1");
        match self.db.one(&sql, [address], read)? {
            Some(urgent) if self.unsent_before(address, urgent.id, BACKLOG)? == BACKLOG => {
                Ok(Some(urgent))
            }
            _ => Ok(oldest),
        }
    }

    /// Whether so many posts wait at `address` that no more should be written for now.
    pub fn is_behind(&self, address: Address) -> Result<bool> {
        Ok(self.unsent_before(address, PostId(i64::MAX), BEHIND)? == BEHIND)
    }

    /// Counts no further than `most`.
    fn unsent_before(&self, address: Address, post: PostId, most: i64) -> Result<i64> {
        let sql = "SELECT count(*) FROM (
                       SELECT 1 FROM outbox WHERE address = ? AND id < ? AND shown_revision < revision LIMIT ?)";
        self.db.count(sql, params![address, post, most])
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
            self.db.seen().mark_ours(post, message)?;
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

fn post(row: &rusqlite::Row<'_>, to: Address) -> rusqlite::Result<Post> {
    let head = NewPost {
        to,
        reply_to: row.get(1)?,
        transcript: row.get(2)?,
        requester: row.get(8)?,
        urgent: row.get(9)?,
        only_for: row.get(11)?,
    };
    let is_sealed: bool = row.get(10)?;
    Ok(Post {
        id: row.get(0)?,
        head,
        wording: if is_sealed {
            Wording::Card(json(row, 3)?)
        } else {
            Wording::Plain(json(row, 3)?)
        },
        revision: row.get(4)?,
        shown: json(row, 5)?,
        nonce: row.get(6)?,
        at: time(row, 7)?,
    })
}
