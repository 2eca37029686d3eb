//! The platform actions that were taken, for the limit on them and for `/undo`. They hold ids alone.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::Result;
use super::json::{Json, json, now, time};
use crate::chat::{Captions, Name, Place, UserId};
use crate::domain::{Call, TranscriptId};
use crate::time::ago;

const KEPT: Duration = Duration::from_hours(30 * 24);
const REVERSIBLE: &str = "SELECT call, place, summary, undo, at FROM actions WHERE undo NOT NULL";

/// An action that can be reversed.
pub struct Reversible {
    /// That of its call.
    pub id: String,
    pub place: Place,
    pub summary: String,
    /// The call that reverses it, as `/run` takes it.
    pub undo: String,
    pub at: Timestamp,
}

subject! {
    /// The platform actions that were taken.
    Actions, actions
}

impl Actions<'_> {
    /// How many `requester` has had taken in the last hour.
    pub fn in_the_last_hour(&self, requester: UserId) -> Result<i64> {
        let sql = "SELECT count(*) FROM actions WHERE requester = ? AND at > ?";
        self.db.count(sql, params![requester, ago(Duration::from_hours(1)).as_millisecond()])
    }

    /// Records an action before it is taken, so that one which a crash cuts short counts and can be undone.
    pub fn begin(&self, call: &Call, summary: &str, undo: Option<&str>) -> Result<()> {
        // A DM's title is a person's name.
        let title = if call.place.is_dm() { Name::default() } else { call.place.title.clone() };
        let place = Place { title, captions: Captions::default(), ..call.place.clone() };
        let values = params![
            call.id,
            call.requester.id(),
            call.transcript,
            Json(place),
            summary,
            undo,
            now()
        ];
        self.db.run("INSERT INTO actions VALUES (?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    /// Takes back the record of an action that is known to have had no effect.
    pub fn take_back(&self, call: &Call) -> Result<()> {
        self.db.run("DELETE FROM actions WHERE call = ?", [&call.id]).map(drop)
    }

    /// Whether the one request of `transcript` has been carried out, or still may be.
    pub fn is_taken_or_under_way(&self, transcript: TranscriptId) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM actions WHERE transcript = ?1)
                       OR EXISTS (SELECT 1 FROM inbox WHERE transcript = ?1)
                       OR EXISTS (SELECT 1 FROM calls
                                  WHERE state IN ('pending', 'approved', 'running') AND call ->> '$.transcript' = ?1)";
        Ok(self.db.count(sql, [transcript])? > 0)
    }

    /// The action of the call `id`, if it can be reversed.
    pub fn reversible(&self, id: &str) -> Result<Option<Reversible>> {
        self.db.one(&format!("{REVERSIBLE} AND call = ?"), [id], read)
    }

    /// The newest `most` that can be reversed, newest first.
    pub fn latest_reversible(&self, most: u32) -> Result<Vec<Reversible>> {
        self.db.all(&format!("{REVERSIBLE} ORDER BY rowid DESC LIMIT ?"), [most], read)
    }

    /// Drops those that are too old to undo.
    pub fn expire(&self) -> Result<()> {
        self.db.run("DELETE FROM actions WHERE at < ?", [ago(KEPT).as_millisecond()]).map(drop)
    }
}

fn read(row: &Row<'_>) -> rusqlite::Result<Reversible> {
    Ok(Reversible {
        id: row.get(0)?,
        place: json(row, 1)?,
        summary: row.get(2)?,
        undo: row.get(3)?,
        at: time(row, 4)?,
    })
}
