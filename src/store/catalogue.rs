//! Sessions and transcripts as the operator browses them, across all audiences. No tool may use it.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::Result;
use super::entries::entry;
use super::json::{Json, json, time};
use super::transcripts::{Standing, THREAD_TITLE, Title, standing};
use crate::chat::{Address, UserId};
use crate::context::{Author, Entry, EntryId};
use crate::domain::TranscriptId;

/// How many of a transcript's newest entries its speakers are taken from.
const HEARD: u32 = 200;

/// A transcript, with what a list is filtered and sorted by.
#[derive(Clone, Copy)]
pub struct Listed {
    pub id: TranscriptId,
    pub session: Address,
    pub standing: Standing,
}

/// What has gone on in a transcript.
pub struct Activity {
    pub entries: i64,
    pub started: Timestamp,
    pub last_active: Timestamp,
    /// Whoever has spoken lately, the latest first.
    pub speakers: Vec<Author>,
}

/// An entry with its time.
pub struct Dated {
    pub id: EntryId,
    pub at: Timestamp,
    pub entry: Entry,
}

fn listed(row: &Row<'_>) -> rusqlite::Result<Listed> {
    Ok(Listed { id: row.get(0)?, session: row.get(1)?, standing: standing(row, 2)? })
}

subject! {
    /// All sessions and transcripts, for the operator.
    Catalogue, catalogue
}

impl Catalogue<'_> {
    /// Every transcript, the one with the newest entry first.
    pub fn transcripts(&self) -> Result<Vec<Listed>> {
        let sql = "SELECT id, session, standing FROM transcripts t
                   ORDER BY (SELECT max(id) FROM entries WHERE transcript = t.id) DESC, id DESC";
        self.db.all(sql, [], listed)
    }

    /// The transcripts of the session at `address`: the current one, and then the newest first. A
    /// thread that is a channel may be named without its parent.
    pub fn transcripts_of(&self, address: Address) -> Result<Vec<Listed>> {
        let sql = "SELECT id, session, standing FROM transcripts WHERE id IN (
                     SELECT id FROM transcripts WHERE session = ? OR session LIKE '%/' || ?)
                   ORDER BY standing != 'current', id DESC";
        let mut all = self.db.all(sql, params![address, address.channel().number()], listed)?;
        all.retain(|it| it.session.same_place(address));
        Ok(all)
    }

    /// The transcript `id`, if there is one.
    pub fn transcript(&self, id: TranscriptId) -> Result<Option<Listed>> {
        self.db.one("SELECT id, session, standing FROM transcripts WHERE id = ?", [id], listed)
    }

    /// Every session with its title.
    pub fn titles(&self) -> Result<Vec<(Address, Title)>> {
        // With `max`, the other columns are those of the row that has the maximum.
        let sql = format!(
            "SELECT place, opener, {THREAD_TITLE}, session FROM (
               SELECT session, place, opener, max(id + ((standing != 'side') << 48))
               FROM transcripts GROUP BY session) t"
        );
        self.db.all(&sql, [], |row| Ok((row.get(3)?, Title::read(row, 0)?)))
    }

    /// Everyone who has been heard, once for each name that they had. `/forget` takes the names away.
    pub fn people(&self) -> Result<Vec<(UserId, String)>> {
        let sql = "SELECT voice ->> '$.speaker[0]', voice ->> '$.speaker[1]'
                   FROM (SELECT DISTINCT voice FROM voices) WHERE voice ->> '$.speaker[1]' != '?'";
        self.db.all(sql, [], |row| Ok((row.get(0)?, row.get(1)?)))
    }

    /// The transcripts that hold a turn of any of `people`.
    pub fn spoken_in_by(&self, people: &[UserId]) -> Result<Vec<TranscriptId>> {
        let sql = "SELECT DISTINCT transcript FROM entries INDEXED BY entries_requester
                   WHERE requester IN (SELECT value FROM json_each(?))";
        self.db.all(sql, [Json(people)], |row| row.get(0))
    }

    /// What has gone on in the transcript `id`, which must exist.
    pub fn activity(&self, id: TranscriptId) -> Result<Activity> {
        let sql = r#"SELECT entry, max(id) FROM (
                       SELECT id, requester, entry FROM entries WHERE transcript = ? ORDER BY id DESC LIMIT ?)
                     WHERE entry GLOB '{"said"*' GROUP BY requester ORDER BY 2 DESC"#;
        let authors = self.db.all(sql, params![id, HEARD], |row| {
            Ok(if let Ok(Entry::Said(said)) = json(row, 0) { Some(said.author) } else { None })
        })?;
        let sql = "SELECT (SELECT count(*) FROM entries WHERE transcript = t.id), started_at,
                     coalesce((SELECT at FROM entries WHERE transcript = t.id ORDER BY id DESC), started_at)
                   FROM transcripts t WHERE id = ?";
        let activity = self.db.one(sql, [id], |row| {
            Ok(Activity {
                entries: row.get(0)?,
                started: time(row, 1)?,
                last_active: time(row, 2)?,
                speakers: authors.into_iter().flatten().collect(),
            })
        })?;
        Ok(activity.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
    }

    /// The oldest `most` entries of `transcript` from `first` on.
    pub fn entries(
        &self,
        transcript: TranscriptId,
        first: EntryId,
        most: u32,
    ) -> Result<Vec<Dated>> {
        let sql = "SELECT id, at, entry FROM entries WHERE transcript = ? AND id >= ? ORDER BY id LIMIT ?";
        self.db.all(sql, params![transcript, first, most], |row| {
            Ok(Dated { id: row.get(0)?, at: time(row, 1)?, entry: entry(row, 2) })
        })
    }

    /// The first of the `count` entries of `transcript` that come before `end`, if any do.
    pub fn step_back(
        &self,
        transcript: TranscriptId,
        end: EntryId,
        count: u32,
    ) -> Result<Option<EntryId>> {
        let sql = "SELECT min(id) FROM (
                     SELECT id FROM entries WHERE transcript = ? AND id < ? ORDER BY id DESC LIMIT ?)";
        Ok(self.db.one(sql, params![transcript, end, count], |row| row.get(0))?.flatten())
    }
}
