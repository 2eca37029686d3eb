//! What people can do on a fake platform, whichever it is.

use serde_json::Value;

use super::ledger::{Post, SharedLedger};
use super::{Room, User};

pub trait Chat {
    /// `telegram` or `discord`.
    fn network(&self) -> &'static str;

    fn ledger(&self) -> &SharedLedger;

    /// The platform's table of the config.
    fn config(&self) -> String;

    /// The variable that holds the bot's token, and the token.
    fn token(&self) -> (&'static str, &'static str);

    fn chat_id(&self, room: Room) -> i64;

    /// The id that the config's list of chats or guilds would need for `room`.
    fn listing_id(&self, room: Room) -> i64;

    /// Delivers a message that is in the ledger already.
    fn deliver(&self, post: &Post, mention: bool);

    /// Has `user` join `room`, with every event by which the platform tells the bot of that.
    fn join(&self, user: User, room: Room);

    /// Tells the bot that a message of someone's now reads as `post` does.
    fn edit(&self, post: &Post);

    fn command(&self, user: User, room: Room, name: &str, argument: &str);

    /// Picks an entry from a message's menu, which only Discord has.
    fn pick_from_menu(&self, _user: User, _room: Room, _data: Value) {
        panic!("this platform has no such menu");
    }

    /// Presses the button that carries `data`. The id returned enters `Ledger::acknowledged`.
    fn press(&self, user: User, post: &Post, data: &str) -> i64;

    /// How `[roles]` names the people in `Ledger::badged`.
    fn badge(&self) -> String;

    /// Sends any event: `("edited_message", …)` on Telegram, `("THREAD_UPDATE", …)` on Discord.
    fn raw_event(&self, kind: &str, payload: Value);

    /// Cuts the connection that events arrive on; Discord sends the close code first, if any.
    fn disconnect(&self, code: Option<u16>);
}
