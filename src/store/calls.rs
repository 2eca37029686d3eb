//! Tool calls that were let through or put on a card.

use rusqlite::params;

use super::json::{Json, json, now};
use super::{Result, Wake};
use crate::chat::UserId;
use crate::domain::{Call, CallState, TurnId};

subject! {
    /// The calls that were let through or put on a card.
    Calls, calls
}

impl Calls<'_> {
    /// Stores a new call.
    pub fn add(&self, call: &Call, state: CallState) -> Result<()> {
        let values = params![call.id, state.as_str(), now(), Json(call)];
        self.announce(call);
        self.db.run("INSERT INTO calls VALUES (?, ?, ?, ?)", values).map(drop)
    }

    /// Returns whether the call was still in the state `from`. This is what makes each step once.
    pub fn advance(&self, call: &Call, from: CallState, to: CallState) -> Result<bool> {
        let sql = "UPDATE calls SET state = ?, call = ? WHERE id = ? AND state = ?";
        self.announce(call);
        Ok(self.db.run(sql, params![to.as_str(), Json(call), call.id, from.as_str()])? > 0)
    }

    fn announce(&self, call: &Call) {
        if call.card.is_some() {
            self.db.wake(Wake::Cards);
        }
    }

    /// The call `id`, if it is in `state`.
    pub fn get(&self, id: &str, state: CallState) -> Result<Option<Call>> {
        let sql = "SELECT call FROM calls WHERE id = ? AND state = ?";
        self.db.one(sql, [id, state.as_str()], stored)
    }

    /// The calls in `state`, oldest first.
    pub fn in_state(&self, state: CallState) -> Result<Vec<Call>> {
        self.db.all(
            "SELECT call FROM calls WHERE state = ? ORDER BY rowid",
            [state.as_str()],
            stored,
        )
    }

    /// The calls of `turn` that are in `state`, oldest first.
    pub fn of_turn(&self, turn: TurnId, state: CallState) -> Result<Vec<Call>> {
        let sql =
            "SELECT call FROM calls WHERE call ->> '$.turn' = ? AND +state = ? ORDER BY rowid";
        self.db.all(sql, params![turn, state.as_str()], stored)
    }

    /// Those of `turn` that have not ended yet.
    pub fn open_in(&self, turn: TurnId) -> Result<Vec<(CallState, Call)>> {
        let mut open = Vec::new();
        for state in [CallState::Pending, CallState::Approved, CallState::Running] {
            open.extend(self.of_turn(turn, state)?.into_iter().map(|call| (state, call)));
        }
        Ok(open)
    }

    /// The calls of `requester` that wait on a card.
    pub fn pending_of(&self, requester: UserId) -> Result<Vec<Call>> {
        let sql = "SELECT call FROM calls INDEXED BY calls_requester
                   WHERE state = 'pending' AND call ->> '$.requester.sender.id' = ?";
        self.db.all(sql, [requester], stored)
    }

    /// The calls on cards that have not begun to run, whether they are approved or not.
    pub fn not_begun(&self) -> Result<Vec<Call>> {
        Ok([self.in_state(CallState::Pending)?, self.in_state(CallState::Approved)?].concat())
    }

    /// The pending call whose card expires first.
    pub fn next_to_expire(&self) -> Result<Option<Call>> {
        let sql = "SELECT call FROM calls INDEXED BY calls_expiry
                   WHERE state = 'pending' ORDER BY call ->> '$.card.expires_at' LIMIT 1";
        self.db.one(sql, [], stored)
    }
}

fn stored(row: &rusqlite::Row<'_>) -> rusqlite::Result<Call> {
    json(row, 0)
}
