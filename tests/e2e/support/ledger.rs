//! What a fake platform remembers, and the faults that it has been told to show.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde_json::Value;

use super::server::hang_up;
use super::{BOT, Room, Upload, User};

pub type SharedLedger = Arc<Mutex<Ledger>>;

#[derive(Default)]
pub struct Ledger {
    /// Everyone's messages, oldest first.
    pub posts: Vec<Post>,
    pub calls: Vec<Call>,
    /// Each is spent on the next call of its kind.
    pub faults: Vec<(Op, Fault)>,
    /// The ids of the bot's messages that were made, while a fault hid that from it.
    pub unanswered: BTreeSet<i64>,
    /// Calls that the real platform would have refused as malformed.
    pub violations: Vec<String>,
    /// The menu that the bot registered, in the platform's own form.
    pub commands: Vec<Value>,
    /// Telegram's group administrators, or the holders of a Discord role.
    pub badged: Vec<User>,
    pub acknowledged: BTreeSet<i64>,
    /// Rises whenever the bot starts to listen.
    pub listens: usize,
    pub last_id: i64,
    /// The lowest id for something made at a given time, where ids tell the time.
    pub first_id_at: Option<fn(Timestamp) -> i64>,
    /// How far in the past new messages are dated.
    pub backdating: SignedDuration,
    /// What people have attached. A file's id is its index.
    pub files: Vec<Upload>,
    /// Whether the bot lacks the right to upload files.
    pub forbids_uploads: bool,
    /// On Telegram: whether the bot's privacy mode is on.
    pub privacy_mode: bool,
    /// On Telegram: a group that has become a supergroup, and that supergroup.
    pub moved: Option<(Room, Room)>,
    /// On Discord: how many shards the bot is told to use, if not one.
    pub shards: Option<u64>,
    /// On Discord: the `shard` of each Identify.
    pub logins: Vec<Value>,
    /// On Discord: the number of the last event that each Resume had seen.
    pub resumed_after: Vec<u64>,
    /// Set by the tests of moderation.
    pub house: Option<super::house::House>,
}

#[derive(Clone, Debug)]
pub struct Post {
    pub id: i64,
    pub author: User,
    pub room: Room,
    pub reply_to: Option<i64>,
    /// Oldest first, and never empty.
    pub versions: Vec<Version>,
    pub deleted: bool,
    pub at: Timestamp,
    /// Indexes into `Ledger::files`.
    pub files: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Version {
    pub text: String,
    /// Label and data.
    pub buttons: Vec<(String, String)>,
    /// The mentions in it that would notify someone.
    pub pings: Vec<String>,
    /// The request that wrote it.
    pub params: Value,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub op: Op,
    /// Telegram's method, or Discord's verb and path.
    pub name: String,
    pub room: Option<Room>,
    pub params: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Send,
    Edit,
    Delete,
    Typing,
    /// Asking who holds a badge.
    Lookup,
    /// Telegram's `getUpdates`.
    Poll,
    /// Reading a Discord channel's messages.
    History,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Status(u16),
    /// A status with one of Discord's error codes.
    Code(u16, u32),
    /// A 429 with this many seconds.
    RetryAfter(u64),
    /// The call takes effect, and is answered with this status.
    EffectThenStatus(u16),
    HangUp,
    EffectThenHangUp,
}

pub struct Refusal {
    pub status: u16,
    pub reason: String,
    pub retry_after: Option<u64>,
    pub code: u32,
    pub moved_to: Option<i64>,
}

impl Refusal {
    pub fn new(status: u16, reason: &str) -> Self {
        Self { status, reason: reason.into(), retry_after: None, code: 0, moved_to: None }
    }
}

impl Ledger {
    pub fn next_id(&mut self) -> i64 {
        let first = self.first_id_at.map_or(0, |at| at(Timestamp::now() - self.backdating));
        self.last_id = first.max(self.last_id + 1);
        self.last_id
    }

    pub fn add(&mut self, author: User, room: Room, reply_to: Option<i64>, first: Version) -> Post {
        let id = self.next_id();
        let at = Timestamp::now() - self.backdating;
        let versions = vec![first];
        let files = Vec::new();
        let post = Post { id, author, room, reply_to, versions, deleted: false, at, files };
        self.posts.push(post.clone());
        post
    }

    pub fn post(&self, id: i64) -> Option<&Post> {
        self.posts.iter().find(|post| post.id == id && !post.deleted)
    }

    /// A message that the bot may edit or delete.
    pub fn own_post(&mut self, id: i64) -> Option<&mut Post> {
        self.posts.iter_mut().find(|post| post.id == id && post.author == BOT && !post.deleted)
    }

    /// Refuses a malformed call, and makes the test fail at its end.
    pub fn violation(&mut self, reason: &str) -> Refusal {
        self.violations.push(reason.into());
        Refusal::new(400, reason)
    }

    /// Records `call` and runs its `effect`, unless a fault is due.
    pub fn handle(
        &mut self,
        call: Call,
        effect: impl FnOnce(&mut Self) -> Result<Value, Refusal>,
    ) -> Result<Value, Refusal> {
        let due = self.faults.iter().position(|(op, _)| *op == call.op);
        self.calls.push(call);
        let Some(index) = due else { return effect(self) };
        let (_, fault) = self.faults.remove(index);
        if matches!(fault, Fault::EffectThenStatus(_) | Fault::EffectThenHangUp) {
            let before = self.posts.len();
            effect(self)?;
            self.unanswered.extend(self.posts[before..].iter().map(|post| post.id));
        }
        Err(match fault {
            Fault::Status(status) | Fault::EffectThenStatus(status) => {
                Refusal::new(status, "Injected fault")
            }
            Fault::Code(status, code) => Refusal { code, ..Refusal::new(status, "Injected fault") },
            Fault::RetryAfter(seconds) => {
                Refusal { retry_after: Some(seconds), ..Refusal::new(429, "Too Many Requests") }
            }
            Fault::HangUp | Fault::EffectThenHangUp => hang_up(),
        })
    }
}

impl Post {
    pub fn latest(&self) -> &Version {
        self.versions.last().unwrap()
    }

    pub fn text(&self) -> &str {
        &self.latest().text
    }

    /// The data of the button with this label.
    pub fn button(&self, label: &str) -> Option<&str> {
        self.latest().buttons.iter().find(|(it, _)| it == label).map(|(_, data)| data.as_str())
    }

    pub fn names(&self, user: User) -> bool {
        self.text().contains(user.name) || self.text().contains(&format!("<@{}>", user.id))
    }

    /// The id that `/approve` and `/deny` take for this card.
    pub fn card_id(&self) -> String {
        let (_, rest) = self.text().rsplit_once("/approve ").expect("a card names its id");
        rest.chars().take(10).collect()
    }
}

impl Version {
    pub fn plain(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// An id, which clients send as a number or a string.
pub fn number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok())
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
