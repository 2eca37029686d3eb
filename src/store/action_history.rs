//! The platform actions of the last weeks with their calls, for the operator to look through.

use jiff::Timestamp;
use rusqlite::params;
use serde_json::Value;

use super::Result;
use super::json::{Json, json, time};
use crate::chat::{Place, UserId};
use crate::domain::{Call, CallState};
use crate::policy::Arguments;

/// A platform action that was begun.
pub struct TakenAction {
    /// Its place among all actions, by which they are paged.
    pub position: i64,
    /// That of its call.
    pub id: String,
    pub requester: UserId,
    pub place: Place,
    pub summary: String,
    /// The call that reverses it, as `/run` takes it.
    pub undo: Option<String>,
    pub at: Timestamp,
    /// `None` once its requester has been forgotten.
    pub call: Option<Call>,
    /// Whether it is still running, or was cut off and so may not have taken effect.
    pub is_in_doubt: bool,
    /// The id of the call that has reversed it.
    pub undone_by: Option<String>,
}

/// As much of a finished action as tells what it reverses.
struct Later {
    position: i64,
    id: String,
    place: Place,
    tool: String,
    arguments: Arguments,
}

subject! {
    /// The platform actions that are still on record.
    ActionHistory, action_history
}

impl ActionHistory<'_> {
    /// The newest `most` from before the position `before`, newest first. It reads every later
    /// action too, so it is for `read_apart`.
    pub fn page(&self, before: i64, most: u32) -> Result<Vec<TakenAction>> {
        let sql = "SELECT a.rowid, a.call, a.requester, a.place, a.summary, a.undo, a.at, c.call,
                          coalesce(c.state != ?3, 0)
                   FROM actions a LEFT JOIN calls c ON c.id = a.call
                   WHERE a.rowid < ?1 ORDER BY a.rowid DESC LIMIT ?2";
        let mut actions =
            self.db.all(sql, params![before, most, CallState::Done.as_str()], |row| {
                Ok(TakenAction {
                    position: row.get(0)?,
                    id: row.get(1)?,
                    requester: row.get(2)?,
                    place: json(row, 3)?,
                    summary: row.get(4)?,
                    undo: row.get(5)?,
                    at: time(row, 6)?,
                    call: row.get::<_, Option<Json<Call>>>(7)?.map(|it| it.0),
                    is_in_doubt: row.get(8)?,
                    undone_by: None,
                })
            })?;
        let later = self.after(actions.last().map_or(i64::MAX, |it| it.position))?;
        for action in &mut actions {
            let Some((tool, wanted)) = action.undo.as_deref().and_then(parse_undo) else {
                continue;
            };
            let reversal = later.iter().find(|it| {
                it.position > action.position
                    && it.tool == tool
                    && is_same_group(&it.place, &action.place)
                    && has_all(&it.arguments, &wanted)
            });
            action.undone_by = reversal.map(|it| it.id.clone());
        }
        Ok(actions)
    }

    fn after(&self, position: i64) -> Result<Vec<Later>> {
        let sql = "SELECT a.rowid, a.call, a.place, c.call ->> '$.tool', c.call -> '$.arguments'
                   FROM actions a CROSS JOIN calls c ON c.id = a.call
                   WHERE a.rowid > ? AND c.state = ? ORDER BY a.rowid";
        self.db.all(sql, params![position, CallState::Done.as_str()], |row| {
            Ok(Later {
                position: row.get(0)?,
                id: row.get(1)?,
                place: json(row, 2)?,
                tool: row.get(3)?,
                arguments: json(row, 4)?,
            })
        })
    }
}

/// A ban in one channel is lifted from any other of its server.
fn is_same_group(one: &Place, other: &Place) -> bool {
    one.address.chat.network == other.address.chat.network && one.listed_id() == other.listed_id()
}

/// The tool and the arguments of an `undo`, which has either plain pairs or JSON.
fn parse_undo(undo: &str) -> Option<(&str, Arguments)> {
    let (tool, rest) = undo.split_once(' ')?;
    let pairs = || {
        let pairs = rest.split(' ').filter_map(|pair| pair.split_once('='));
        pairs
            .map(|(key, value)| {
                (key.to_owned(), value.parse::<bool>().map_or_else(|_| value.into(), Value::Bool))
            })
            .collect()
    };
    Some((tool, serde_json::from_str(rest).unwrap_or_else(|_| pairs())))
}

/// Whether `given` has each of `wanted`. A flag that is left out is false.
fn has_all(given: &Arguments, wanted: &Arguments) -> bool {
    wanted.iter().all(|(key, value)| {
        given.get(key).filter(|it| !it.is_null()).unwrap_or(&Value::Bool(false)) == value
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reverses(undo: &str, arguments: Value) -> bool {
        has_all(arguments.as_object().unwrap(), &parse_undo(undo).unwrap().1)
    }

    #[test]
    fn a_reversal_has_every_argument_of_the_undo() {
        let lift = "member_timeout user=7 duration=0s";
        assert!(reverses(lift, json!({"user": "7", "duration": "0s", "reason": "sorry"})));
        assert!(!reverses(lift, json!({"user": "7", "duration": "1h"})));
        assert!(!reverses(lift, json!({"user": "70", "duration": "0s"})));
        assert!(reverses("message_pin message=5 remove=false", json!({"message": "5"})));
        assert!(!reverses("message_pin message=5 remove=true", json!({"message": "5"})));
        let react = r#"message_react {"message":"5","emoji":"a","remove":true}"#;
        assert!(reverses(react, json!({"message": "5", "emoji": "a", "remove": true})));
        assert!(!reverses(react, json!({"message": "5", "emoji": "b", "remove": true})));
    }
}
