//! The little that the bridge reads of the gateway's frames. No I/O.

use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;

const RESUME: u8 = 6;
const HELLO: u8 = 10;
/// The events that serenity needs to keep a session.
const SESSION_EVENTS: [&str; 2] = ["READY", "RESUMED"];
/// serenity's types drop what they do not know, such as the text in a message's components and a
/// channel's newer flags. It hands on whole any event whose name it does not know, so this is put
/// before the names.
pub const VERBATIM: &str = "VERBATIM_";

/// One frame, with its payload left unparsed.
#[derive(Deserialize)]
pub struct Frame<'a> {
    op: u8,
    s: Option<u64>,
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

    /// An event under its [`VERBATIM`] name, or `None` for a frame that serenity must read itself.
    /// Its payload is one string, which serenity passes on without parsing it. Discord echoes what
    /// `bot` sends and edits, and those events keep only their number.
    pub fn verbatim(self, bot: &str) -> Option<String> {
        let name = self.t.as_deref().filter(|name| !SESSION_EVENTS.contains(name))?;
        let payload = self.d.map(RawValue::get).filter(|it| !is_written_by(it, bot));
        Some(json!({ "op": self.op, "s": self.s, "t": format!("{VERBATIM}{name}"), "d": payload.unwrap_or_default() }).to_string())
    }
}

fn is_written_by(payload: &str, account: &str) -> bool {
    #[derive(Deserialize)]
    struct Written {
        author: Account,
    }
    serde_json::from_str(payload).is_ok_and(|it: Written| it.author.id == account)
}
