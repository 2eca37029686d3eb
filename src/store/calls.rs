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
        // Details hold other people's names and words, which must not outlast their `/forget`.
        let has_ended =
            !matches!(to, CallState::Pending | CallState::Approved | CallState::Running);
        let bare = (has_ended && !call.details.is_empty())
            .then(|| Call { details: Vec::new(), ..call.clone() });
        let call = bare.as_ref().unwrap_or(call);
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

    /// The calls that share the card of `call`, itself among them, in the order that they were made.
    pub fn on_card_of(&self, call: &Call, state: CallState) -> Result<Vec<Call>> {
        let post = |it: &Call| it.card.as_ref().map(|card| card.post);
        let mut calls = self.of_turn(call.turn, state)?;
        calls.retain(|it| post(it).is_some() && post(it) == post(call));
        Ok(calls)
    }

    /// As `on_card_of`, in any state.
    #[cfg(test)]
    pub fn all_on_card_of(&self, call: &Call) -> Result<Vec<Call>> {
        let sql = "SELECT call FROM calls WHERE call ->> '$.card.post' = ? ORDER BY rowid";
        self.db.all(sql, [call.card.as_ref().map(|card| card.post)], stored)
    }

    /// Whether a call on the card of `call` is running, or is approved and comes before it.
    pub fn must_wait(&self, call: &Call) -> Result<bool> {
        let is_next =
            self.on_card_of(call, CallState::Approved)?.first().is_none_or(|it| it.id == call.id);
        Ok(!is_next || !self.on_card_of(call, CallState::Running)?.is_empty())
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
