//! What tools returned, as the gateway saw it. No model writes here.

use rusqlite::params;

use super::Result;
use super::json::{Json, json};
use crate::chat::UserId;
use crate::context::Entry;
use crate::domain::{Call, Source, TranscriptId, Turn, TurnId, Work};

const MOST_READ: u32 = 400;
/// More than one turn makes, and few enough to read through for each answer.
const MOST_CITABLE: u32 = 48;

subject! {
    /// The record of evidence.
    Sources, sources
}

impl Sources<'_> {
    /// Keeps a tool's result as evidence for a later review.
    pub fn add(&self, transcript: TranscriptId, requester: UserId, source: &Source) -> Result<()> {
        let sql = "INSERT INTO sources (transcript, requester, at, source) VALUES (?, ?, ?, ?)";
        self.db
            .run(sql, params![transcript, requester, source.at.as_millisecond(), Json(source)])
            .map(drop)
    }

    /// As `add`, for the result of `call`, against which the answer of its turn is then checked.
    pub fn add_citable(&self, call: &Call, source: &Source) -> Result<()> {
        let sql = "INSERT INTO sources (transcript, requester, at, source, turn, message) VALUES (?, ?, ?, ?, ?, ?)";
        let at = source.at.as_millisecond();
        let values = params![
            call.transcript,
            call.requester.id(),
            at,
            Json(source),
            call.turn,
            call.message
        ];
        self.db.run(sql, values).map(drop)
    }

    /// Whether the turn that made `call` has had a citable result.
    pub fn has_citable(&self, call: &Call) -> Result<bool> {
        let sql = "SELECT 1 FROM sources WHERE transcript = ? AND turn = ? LIMIT 1";
        Ok(self.db.count(sql, params![call.transcript, call.turn])? > 0)
    }

    /// The turns whose citable results `turn` answers from: itself, and if it passes on what became
    /// of a card, the earlier ones for the same message.
    pub fn citing_turns(&self, turn: &Turn) -> Result<Vec<TurnId>> {
        let sql = "SELECT DISTINCT turn FROM sources WHERE transcript = ? AND turn NOT NULL
                   AND (turn = ? OR (? AND requester = ? AND message IS ?)) ORDER BY turn";
        let request = &turn.request;
        let follows_a_card = matches!(request.work, Work::Answer(Entry::Note { .. }));
        let values = params![
            turn.transcript,
            turn.id,
            follows_a_card,
            request.requester.id(),
            request.message
        ];
        self.db.all(sql, values, |row| row.get(0))
    }

    /// The newest few dozen citable results, oldest first.
    pub fn citable(&self, transcript: TranscriptId) -> Result<Vec<Source>> {
        let sql = "SELECT source FROM (
                       SELECT rowid AS id, source FROM sources WHERE transcript = ? AND turn NOT NULL
                       ORDER BY rowid DESC LIMIT ?)
                   ORDER BY id";
        self.db.all(sql, params![transcript, MOST_CITABLE], |row| json(row, 0))
    }

    /// The newest few hundred, oldest first.
    pub fn of(&self, transcript: TranscriptId) -> Result<Vec<Source>> {
        let sql = "SELECT source FROM sources WHERE transcript = ? ORDER BY rowid DESC LIMIT ?";
        let mut sources = self.db.all(sql, params![transcript, MOST_READ], |row| json(row, 0))?;
        sources.reverse();
        Ok(sources)
    }
}
