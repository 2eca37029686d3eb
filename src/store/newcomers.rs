//! The people who wait for a welcome, and those who have had one lately.

use jiff::Timestamp;
use rusqlite::params;

use super::json::{DAY, Json, json, now, time};
use super::{Result, Wake};
use crate::chat::{Address, Name, Place, Sender, UserId};

/// For so long, someone who joins again is no newcomer.
const REMEMBERED: i64 = 7 * DAY;

/// Someone who waits for a welcome.
pub struct Newcomer {
    pub id: UserId,
    pub name: Name,
    pub place: Place,
    pub joined_at: Timestamp,
}

subject! {
    /// The people who have joined lately.
    Newcomers, newcomers
}

impl Newcomers<'_> {
    /// Puts `person` in line for a welcome in `place`, unless they have joined it lately.
    pub fn add(&self, place: &Place, person: &Sender, joined_at: Timestamp) -> Result<()> {
        let sql = "INSERT INTO newcomers (address, place, person, name, joined_at)
                   SELECT ?1, ?2, ?3, ?4, ?5 WHERE NOT EXISTS (
                       SELECT 1 FROM newcomers INDEXED BY newcomers_person
                       WHERE person = ?3 AND address = ?1)";
        let name = person.name.as_str();
        let values =
            params![place.address, Json(place), person.id, name, joined_at.as_millisecond()];
        self.db.wake(Wake::Newcomers);
        self.db.run(sql, values).map(drop)
    }

    /// The chats in which someone waits.
    pub fn waiting_addresses(&self) -> Result<Vec<Address>> {
        let sql = "SELECT DISTINCT address FROM newcomers WHERE name NOT NULL";
        self.db.all(sql, [], |row| row.get(0))
    }

    /// Those who wait at `at`, in the order in which they came.
    pub fn waiting(&self, at: Address) -> Result<Vec<Newcomer>> {
        let sql = "SELECT person, name, place, joined_at FROM newcomers
                   WHERE address = ? AND name NOT NULL ORDER BY id";
        self.db.all(sql, [at], |row| {
            Ok(Newcomer {
                id: row.get(0)?,
                name: Name::new(row.get_ref(1)?.as_str()?),
                place: json(row, 2)?,
                joined_at: time(row, 3)?,
            })
        })
    }

    /// Ends the wait of everyone at `at`, and lets go of their names.
    pub fn mark_welcomed(&self, at: Address) -> Result<()> {
        let sql =
            "UPDATE newcomers SET name = NULL, welcomed_at = ? WHERE address = ? AND name NOT NULL";
        self.db.run(sql, params![now(), at]).map(drop)
    }

    /// When each welcome at `at` after `since` was posted, oldest first.
    pub fn welcomes_since(&self, at: Address, since: Timestamp) -> Result<Vec<Timestamp>> {
        let sql = "SELECT DISTINCT welcomed_at FROM newcomers
                   WHERE address = ? AND welcomed_at > ? ORDER BY welcomed_at";
        self.db.all(sql, params![at, since.as_millisecond()], |row| time(row, 0))
    }

    /// Erases the name of `person`. Their id stays, or `/forget` would earn another welcome.
    pub(super) fn forget(&self, person: UserId) -> Result<()> {
        self.db.run("UPDATE newcomers SET name = NULL WHERE person = ?", [person]).map(drop)
    }

    /// Drops the joins that are too old to matter.
    pub(super) fn expire(&self) -> Result<()> {
        self.db.run("DELETE FROM newcomers WHERE joined_at < ?", [now() - REMEMBERED]).map(drop)
    }
}
