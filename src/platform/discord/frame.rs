//! The little that the bridge reads of the gateway's frames. No I/O.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::wire::Event;

const HEARTBEAT: u8 = 1;
const RESUME: u8 = 6;
const HELLO: u8 = 10;
/// The events that serenity needs to keep a session.
const SESSION_EVENTS: [&str; 2] = ["READY", "RESUMED"];

/// One frame, with its payload left unparsed.
#[derive(Deserialize)]
pub struct Frame<'a> {
    op: u8,
    /// The number of an event in its session.
    pub s: Option<u64>,
    t: Option<String>,
    #[serde(borrow)]
    d: Option<&'a RawValue>,
}

/// A shard's session, as `READY` describes it.
#[derive(Deserialize)]
pub struct Session {
    pub session_id: String,
    pub resume_gateway_url: String,
    /// This shard's number, and how many there are.
    pub shard: Option<[u32; 2]>,
    pub user: Account,
    /// The number of the last event that has arrived in it.
    #[serde(skip)]
    pub last_event: u64,
}

/// A user, of whom only the id is read.
#[derive(Deserialize)]
pub struct Account {
    pub id: String,
}

impl<'a> Frame<'a> {
    /// Parses a frame. `None` if `text` is not a frame.
    pub fn read(text: &'a str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    /// Whether it is the gateway's greeting.
    pub fn is_hello(&self) -> bool {
        self.op == HELLO
    }

    /// Whether it says that a session has begun or has been resumed.
    pub fn makes_live(&self) -> bool {
        self.t.as_deref().is_some_and(|name| SESSION_EVENTS.contains(&name))
    }

    /// The session that it begins, if it is a `READY`.
    pub fn session_begun(&self) -> Option<Session> {
        let payload = self.d.filter(|_| self.t.as_deref() == Some("READY"))?;
        serde_json::from_str(payload.get()).ok()
    }

    /// The id of the session that it asks for, if it is a Resume.
    pub fn session_resumed(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct Resume {
            session_id: String,
        }
        let payload = self.d.filter(|_| self.op == RESUME)?;
        serde_json::from_str(payload.get()).ok().map(|it: Resume| it.session_id)
    }

    /// Whether serenity needs it to keep its session. It gets no other event.
    pub fn concerns_the_session(&self) -> bool {
        self.t.is_none() || self.makes_live()
    }

    /// Its event, if that is one that doorkeep reads. Discord's echoes of what `bot` writes are not.
    pub fn event(&self, bot: &str) -> Option<Event> {
        let name = self.t.as_deref()?;
        let payload = self.d.map(RawValue::get).filter(|it| !is_written_by(it, bot))?;
        let read = |payload| Event::read(Value::from_iter([("t", name.into()), ("d", payload)]));
        let event = serde_json::from_str::<Value>(payload).and_then(read).ok();
        if event.is_none() && matches!(name, "MESSAGE_CREATE" | "INTERACTION_CREATE") {
            tracing::warn!("skipped an unreadable Discord message");
        }
        event
    }

    /// A heartbeat or a Resume with `last_event` for its number, since serenity sees too few events
    /// to know that. `None` for any other frame, and where serenity has set its count back to 0.
    pub fn renumbered(&self, last_event: u64) -> Option<String> {
        let mut payload: Value = serde_json::from_str(self.d?.get()).ok()?;
        let number = match self.op {
            HEARTBEAT => &mut payload,
            RESUME => payload.get_mut("seq")?,
            _ => return None,
        };
        *Some(number).filter(|it| **it != 0)? = last_event.into();
        Some(json!({"op": self.op, "d": payload}).to_string())
    }
}

fn is_written_by(payload: &str, account: &str) -> bool {
    #[derive(Deserialize)]
    struct Written {
        author: Account,
    }
    serde_json::from_str(payload).is_ok_and(|it: Written| it.author.id == account)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn heartbeats_and_resumes_carry_the_number_of_the_last_event() {
        let check = |op: u8, said: Value, sent: Option<Value>| {
            let frame = |payload| json!({"op": op, "d": payload}).to_string();
            assert_eq!(Frame::read(&frame(said)).unwrap().renumbered(40), sent.map(frame));
        };
        let resume = |number: u64| json!({"session_id": "a", "token": "b", "seq": number});
        check(HEARTBEAT, json!(1), Some(json!(40)));
        check(RESUME, resume(1), Some(resume(40)));
        check(RESUME, resume(0), None);
        check(2, json!({"token": "b"}), None);
    }
}
