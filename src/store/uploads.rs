//! The files that wait in the outbox. Each goes when its post does.

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::json::{now, time};
use crate::chat::{Body, OutgoingFile};
use crate::domain::{NewPost, PostId};

subject! {
    /// The files that are still to be sent.
    Uploads, uploads
}

impl Uploads<'_> {
    /// Adds a post that consists of `file`.
    pub fn post(&self, head: NewPost, file: &OutgoingFile) -> Result<()> {
        let post = self.db.outbox().open(head, &Body::default())?;
        self.db
            .run("INSERT INTO uploads VALUES (?, ?, ?)", params![post, file.name, file.bytes])?;
        self.db.outbox().finish(post, &Body::default())
    }

    /// The file of `post`, if it is one.
    pub fn of(&self, post: PostId) -> Result<Option<OutgoingFile>> {
        self.db.one("SELECT name, bytes FROM uploads WHERE post = ?", [post], |row| {
            Ok(OutgoingFile { name: row.get(0)?, bytes: row.get(1)? })
        })
    }

    /// Records that an attempt begins. If an earlier one may have arrived, it returns when that began.
    pub fn begin_attempt(&self, post: PostId) -> Result<Option<Timestamp>> {
        let sql = "SELECT attempted_at FROM outbox WHERE id = ? AND attempted_at NOT NULL";
        let earlier = self.db.one(sql, [post], |row| time(row, 0))?;
        let sql = "UPDATE outbox SET attempted_at = coalesce(attempted_at, ?) WHERE id = ?";
        self.db.run(sql, params![now(), post]).map(|_| earlier)
    }

    /// Records that no attempt so far has arrived.
    pub fn clear_attempt(&self, post: PostId) -> Result<()> {
        self.db.run("UPDATE outbox SET attempted_at = NULL WHERE id = ?", [post]).map(drop)
    }
}
