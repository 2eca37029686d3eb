//! The messages that members have reported to the staff.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::params;

use super::Result;
use super::json::{Json, json, now, time};
use crate::chat::{Address, MessageId, UserId};
use crate::domain::Report;
use crate::time::ago;

subject! {
    /// The reports of the last days.
    Reports, reports
}

impl Reports<'_> {
    /// Stores a new report, or a change to one.
    pub fn save(&self, report: &Report) -> Result<()> {
        let sql = "INSERT INTO reports VALUES (?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET report = excluded.report";
        let chat = Address::from(report.place.address.chat);
        self.db.run(sql, params![report.id, chat, report.message, Json(report), now()]).map(drop)
    }

    /// The report `id`.
    pub fn get(&self, id: &str) -> Result<Option<Report>> {
        self.db.one("SELECT report FROM reports WHERE id = ?", [id], |row| json(row, 0))
    }

    /// The report of `message`, if anyone has made one.
    pub fn about(&self, at: Address, message: MessageId) -> Result<Option<Report>> {
        let sql = "SELECT report FROM reports WHERE chat = ? AND message = ?";
        self.db.one(sql, params![Address::from(at.chat), message], |row| json(row, 0))
    }

    /// Every report with the time when it was first made, newest first.
    pub fn all(&self) -> Result<Vec<(Timestamp, Report)>> {
        let sql = "SELECT at, report FROM reports ORDER BY at DESC";
        self.db.all(sql, [], |row| Ok((time(row, 0)?, json(row, 1)?)))
    }

    /// Those that may hold the name or the words of `person`.
    pub fn naming(&self, person: UserId) -> Result<Vec<Report>> {
        self.db
            .all("SELECT report FROM reports WHERE instr(report, ?)", [person], |row| json(row, 0))
    }

    /// Counts a report by `person`, and returns how many they had made in the hour before it.
    pub fn count_filing(&self, person: UserId) -> Result<i64> {
        self.db.run(
            "DELETE FROM filings WHERE at < ?",
            [ago(Duration::from_hours(1)).as_millisecond()],
        )?;
        let earlier = self.db.count("SELECT count(*) FROM filings WHERE person = ?", [person])?;
        self.db.run("INSERT INTO filings VALUES (?, ?)", params![person, now()]).map(|_| earlier)
    }

    /// Removes those from before `limit`, and returns them.
    pub fn take_older(&self, limit: Timestamp) -> Result<Vec<Report>> {
        self.db.all(
            "DELETE FROM reports WHERE at < ? RETURNING report",
            [limit.as_millisecond()],
            |row| json(row, 0),
        )
    }
}
