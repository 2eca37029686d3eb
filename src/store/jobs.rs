//! Jobs: how far each is trusted, what it remembers, and its runs.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::Result;
use super::json::{Json, json, time};
use crate::domain::{JobRecord, RunOutcome, RunRow, StreakCause, StreakEnd, TranscriptId, TurnId};

const RUNS_KEPT: u32 = 1000;

fn run_row(row: &Row<'_>) -> rusqlite::Result<RunRow> {
    Ok(RunRow { turn: row.get(0)?, outcome: json(row, 1)?, run: json(row, 2)? })
}

subject! {
    /// The records and runs of jobs.
    JobRecords, jobs
}

impl JobRecords<'_> {
    /// What is kept of the job `name`, which is a blank record if it has never run.
    pub fn get(&self, name: &str) -> Result<JobRecord> {
        Ok(self
            .db
            .one("SELECT record FROM jobs WHERE name = ?", [name], |row| json(row, 0))?
            .unwrap_or_default())
    }

    /// Replaces what is kept of the job `name`.
    pub fn put(&self, name: &str, record: &JobRecord) -> Result<()> {
        let sql =
            "INSERT INTO jobs (name, record) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET record = ?2";
        self.db.run(sql, params![name, Json(record)]).map(drop)
    }

    /// Records that the streak of the job `name` ends now.
    pub fn end_streak(&self, name: &str, cause: StreakCause) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO meta VALUES ('streak ' || ?, ?)";
        self.db.run(sql, params![name, Json(StreakEnd { at: Timestamp::now(), cause })]).map(drop)
    }

    /// When and why the job's streak last ended, if it ever has.
    pub fn streak_end(&self, name: &str) -> Result<Option<StreakEnd>> {
        self.db.one("SELECT value FROM meta WHERE key = 'streak ' || ?", [name], |row| json(row, 0))
    }

    /// When the job last fell due.
    pub fn last_due(&self, name: &str) -> Result<Option<Timestamp>> {
        self.db.one(
            "SELECT last_due FROM jobs WHERE name = ? AND last_due IS NOT NULL",
            [name],
            |row| time(row, 0),
        )
    }

    /// Records that the job fell due at `due`.
    pub fn set_last_due(&self, name: &str, due: Timestamp) -> Result<()> {
        let sql = "INSERT INTO jobs VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET last_due = ?2";
        self.db.run(sql, params![name, due.as_millisecond(), Json(JobRecord::default())]).map(drop)
    }

    /// Stores a run that is beginning.
    pub fn add_run(&self, job: &str, transcript: TranscriptId, row: &RunRow) -> Result<()> {
        let old = "DELETE FROM runs WHERE job = ?1 AND settled AND turn <=
                   (SELECT turn FROM runs WHERE job = ?1 AND settled = 1 ORDER BY turn DESC LIMIT 1 OFFSET ?2)";
        self.db.run(old, params![job, RUNS_KEPT])?;
        let values = params![row.turn, job, transcript, Json(row.outcome), Json(&row.run)];
        self.db.run("INSERT INTO runs VALUES (?, ?, ?, ?, 0, ?)", values).map(drop)
    }

    /// A draft's card may have been decided already, and that outcome stands.
    pub fn update_run(&self, row: &RunRow) -> Result<()> {
        self.db.run("UPDATE runs SET run = ? WHERE turn = ?", params![Json(&row.run), row.turn])?;
        self.decide_run(row.turn, row.outcome)
    }

    /// Records how the run of `turn` ended.
    pub fn decide_run(&self, turn: TurnId, outcome: RunOutcome) -> Result<()> {
        let sql = "UPDATE runs SET outcome = ? WHERE turn = ? AND outcome IN (?, ?)";
        self.db
            .run(
                sql,
                params![Json(outcome), turn, Json(RunOutcome::Running), Json(RunOutcome::Waiting)],
            )
            .map(drop)
    }

    /// Its report is the record from now on, so what the run said and read goes.
    pub fn mark_settled(&self, turn: TurnId) -> Result<()> {
        for sql in [
            "UPDATE runs SET settled = 1 WHERE turn = ?",
            "DELETE FROM entries WHERE turn = ?",
            "DELETE FROM sources WHERE transcript = (SELECT transcript FROM runs WHERE turn = ?)",
        ] {
            self.db.run(sql, [turn])?;
        }
        Ok(())
    }

    /// The runs that the job's record does not take into account yet.
    pub fn unsettled_runs(&self, job: &str) -> Result<Vec<RunRow>> {
        self.db.all(
            "SELECT turn, outcome, run FROM runs WHERE job = ? AND settled = 0 ORDER BY turn",
            [job],
            run_row,
        )
    }

    /// Newest first.
    pub fn runs(&self, job: &str, most: u32) -> Result<Vec<RunRow>> {
        let sql = "SELECT turn, outcome, run FROM runs WHERE job = ? ORDER BY turn DESC LIMIT ?";
        self.db.all(sql, params![job, most], run_row)
    }

    /// The run `turn`, if it is one of `job`.
    pub fn run(&self, job: &str, turn: TurnId) -> Result<Option<RunRow>> {
        let sql = "SELECT turn, outcome, run FROM runs WHERE job = ? AND turn = ?";
        self.db.one(sql, params![job, turn], run_row)
    }

    /// The job whose run wrote `transcript`, if one did.
    pub fn behind(&self, transcript: TranscriptId) -> Result<Option<String>> {
        self.db.one("SELECT job FROM runs WHERE transcript = ?", [transcript], |row| row.get(0))
    }
}
