//! The people and rooms, the same on both platforms.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct User {
    pub id: i64,
    pub name: &'static str,
    pub is_bot: bool,
}

impl User {
    pub const fn new(id: i64, name: &'static str) -> Self {
        Self { id, name, is_bot: false }
    }

    pub fn dm(self) -> Room {
        Room::Dm(self.id)
    }
}

pub const BOT: User = User { id: 900, name: "Juniper", is_bot: true };
pub const OTHER_BOT: User = User { id: 901, name: "Weatherbot", is_bot: true };
pub const ANN: User = User::new(1001, "Ann");
pub const BOB: User = User::new(1002, "Bob");
/// Holds the role `admin`, like [`DEPUTY`].
pub const ADMIN: User = User::new(1101, "Odile");
pub const DEPUTY: User = User::new(1102, "Pavel");

/// Each platform derives its own ids from these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Room {
    /// An index into [`TITLES`].
    Group(i64),
    /// A public thread or a topic under [`FORUM`], from 1 to 99.
    Thread(i64),
    /// Under [`FORUM`], on Discord only.
    PrivateThread(i64),
    /// With the user of this id.
    Dm(i64),
}

pub const TITLES: [&str; 4] = ["Great Hall", "Courtyard", "Workshop", "Far Away"];
pub const HALL: Room = Room::Group(0);
pub const YARD: Room = Room::Group(1);
pub const FORUM: Room = Room::Group(2);
/// The bot is in it, and the config does not list it.
pub const UNLISTED: Room = Room::Group(3);
/// The thread or topic that the bot gets when it opens one.
pub const OPENED_THREAD: Room = Room::Thread(99);
pub const THREAD_TITLE: &str = "Set by any member";
