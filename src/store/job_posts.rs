//! What jobs have posted, until the conversation in that chat learns of it.

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::entries::entry;
use super::json::{DAY, Json, json, now};
use crate::chat::{Address, Body, Span, Untrusted};
use crate::context::Entry;
use crate::domain::NewPost;
use crate::policy::Voice;

/// A job that posts every minute must not fill the next prompt.
const KEPT: u32 = 3;
const LONGEST: i64 = 7 * DAY;

subject! {
    /// The posts of jobs that no transcript holds yet.
    JobPosts, job_posts
}

impl JobPosts<'_> {
    /// Posts the `draft` of the job `name`, which was written in the transcript of `head`.
    pub fn publish(&self, name: &str, head: NewPost, draft: &str) -> Result<()> {
        self.db.outbox().post(head, &Body::default().and(Span::Markdown(draft.to_owned())))?;
        let voices =
            head.transcript.map(|it| self.db.voices().of(it)).transpose()?.unwrap_or_default();
        let text = format!("your scheduled job {name} has posted this here:");
        let entry = Entry::Note { text, detail: Some(Untrusted::new(draft)) };
        let session = head.to.shortest();
        let values = params![session, now(), Json(entry), Json(Voice::all_nameless(&voices))];
        self.db.run(
            "INSERT INTO job_posts (session, at, entry, voices) VALUES (?, ?, ?, ?)",
            values,
        )?;
        let sql = "DELETE FROM job_posts WHERE session = ?1 AND id NOT IN
                       (SELECT id FROM job_posts WHERE session = ?1 ORDER BY id DESC LIMIT ?2)";
        self.db.run(sql, params![session, KEPT]).map(drop)
    }

    /// Takes out those of `session`, oldest first, each with the voices behind it.
    pub fn take(&self, session: Address) -> Result<Vec<(Entry, Vec<Voice>)>> {
        let sql = "SELECT entry, voices FROM job_posts WHERE session = ? ORDER BY id";
        let posts =
            self.db.all(sql, [session.shortest()], |row| Ok((entry(row, 0), json(row, 1)?)))?;
        if !posts.is_empty() {
            self.db.run("DELETE FROM job_posts WHERE session = ?", [session.shortest()])?;
        }
        Ok(posts)
    }

    /// Erases those that are too old to be asked about, or from before `retained`.
    pub(super) fn expire(&self, retained: Timestamp) -> Result<()> {
        let limit = retained.as_millisecond().max(now() - LONGEST);
        self.db.run("DELETE FROM job_posts WHERE at < ?", [limit]).map(drop)
    }
}
