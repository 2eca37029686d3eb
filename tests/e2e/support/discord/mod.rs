//! A fake of Discord's REST API and gateway.

mod gateway;
pub mod moderation;
pub mod payload;
mod rest;

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::routing::{any, get};
use parking_lot::Mutex;
use serde_json::{Value, json};

use self::gateway::Gateway;
use self::payload::{GUILD, ROLE, channel_id, guild_id};
use super::chat::Chat;
use super::ledger::{Ledger, Post, SharedLedger, items};
use super::server::serve;
use super::{Room, User};

const TOKEN: &str = "OTAw.fake00.discord-token-for-tests-only";
const EPOCH_MS: i64 = 1_420_070_400_000;

#[derive(Clone, Default)]
pub struct Discord {
    address: String,
    ledger: SharedLedger,
    gateway: Arc<Mutex<Gateway>>,
    interactions: Arc<Mutex<HashMap<i64, Interaction>>>,
    /// Every message that was announced, oldest first, as a channel's history gives it.
    history: Arc<Mutex<Vec<Value>>>,
}

struct Interaction {
    room: Room,
    /// The message whose button was pressed.
    pressed: Option<i64>,
    /// The message that `@original` means.
    original: Option<i64>,
}

impl Discord {
    pub async fn start() -> Self {
        let mut fake = Self::default();
        fake.ledger.lock().first_id_at = Some(|time| (time.as_millisecond() - EPOCH_MS) << 22);
        serve(|address| {
            fake.address = address.into();
            Router::new()
                .route("/api/v10/{*path}", any(rest::request))
                .route("/attachments/{id}", get(rest::download))
                .fallback(gateway::upgrade)
                .with_state(fake.clone())
        })
        .await;
        fake
    }

    fn socket_url(&self) -> String {
        format!("ws://{}", self.address)
    }

    fn interact(&self, user: User, room: Room, pressed: Option<&Post>, data: Value) -> i64 {
        let id = self.ledger.lock().next_id();
        let state = Interaction { room, pressed: pressed.map(|post| post.id), original: None };
        self.interactions.lock().insert(id, state);
        let event = payload::interaction(&self.ledger.lock(), id, user, room, pressed, data);
        self.raw_event("INTERACTION_CREATE", event);
        id
    }

    /// Every event of the current session, as sent.
    pub fn events(&self) -> Vec<Value> {
        self.gateway.lock().events.clone()
    }
}

impl Chat for Discord {
    fn network(&self) -> &'static str {
        "discord"
    }

    fn ledger(&self) -> &SharedLedger {
        &self.ledger
    }

    fn config(&self) -> String {
        let url = format!("http://{}/api/v10", self.address);
        format!("[discord]\napi_url = '{url}'\nguilds = [{GUILD}]\npace = false\n")
    }

    fn token(&self) -> (&'static str, &'static str) {
        ("DISCORD_BOT_TOKEN", TOKEN)
    }

    fn chat_id(&self, room: Room) -> i64 {
        channel_id(room)
    }

    fn listing_id(&self, room: Room) -> i64 {
        guild_id(room).expect("a DM is in no guild")
    }

    fn deliver(&self, post: &Post, mention: bool) {
        let ledger = self.ledger.lock();
        let mut event = payload::message_event(&ledger, post, mention);
        let url = |id| format!("http://{}/attachments/{id}", self.address);
        let attachments = |post: &Post| {
            post.files.iter().map(|&id| payload::attachment(&ledger.files[id], &url(id))).collect()
        };
        event["attachments"] = attachments(post);
        if let Some(parent) = post.reply_to.and_then(|id| ledger.post(id)) {
            event["referenced_message"]["attachments"] = attachments(parent);
        }
        self.raw_event("MESSAGE_CREATE", event);
    }

    fn edit(&self, post: &Post) {
        let mut event = payload::message_event(&self.ledger.lock(), post, false);
        event["edited_timestamp"] = json!(jiff::Timestamp::now());
        self.raw_event("MESSAGE_UPDATE", event);
    }

    fn join(&self, user: User, room: Room) {
        let mut ledger = self.ledger.lock();
        let notice = ledger.add(user, room, None, super::Version::default());
        let event =
            payload::with(payload::message_event(&ledger, &notice, false), json!({"type": 7}));
        self.raw_event("MESSAGE_CREATE", event);
    }

    fn command(&self, user: User, room: Room, name: &str, argument: &str) {
        let known = self.ledger.lock().commands.iter().find(|it| it["name"] == name).cloned();
        let known = known.unwrap_or_else(|| panic!("/{name} is not registered"));
        // Each option but the last takes one word. A client sends them in the order they were filled in.
        let declared = items(&known["options"]);
        let values = argument.splitn(declared.len(), ' ').filter(|it| !it.is_empty());
        let mut options: Vec<_> = declared
            .iter()
            .zip(values)
            .map(|(option, value)| json!({"name": option["name"], "type": 3, "value": value}))
            .collect();
        options.reverse();
        let data = json!({"id": known["id"], "name": name, "type": 1, "options": options});
        self.interact(user, room, None, data);
    }

    fn pick_from_menu(&self, user: User, room: Room, data: Value) {
        self.interact(user, room, None, data);
    }

    fn press(&self, user: User, post: &Post, data: &str) -> i64 {
        self.interact(user, post.room, Some(post), json!({"custom_id": data, "component_type": 2}))
    }

    fn badge(&self) -> String {
        format!("discord-role:{ROLE}")
    }

    fn raw_event(&self, kind: &str, payload: Value) {
        let mut gateway = self.gateway.lock();
        if kind == "MESSAGE_CREATE" {
            let mut kept = payload.clone();
            kept.as_object_mut().unwrap().retain(|key, _| key != "guild_id" && key != "member");
            self.history.lock().push(kept);
        }
        gateway.dispatch(kind, payload);
    }

    fn disconnect(&self, code: Option<u16>) {
        self.gateway.lock().close(code);
    }
}

impl Discord {
    /// Newest first.
    fn history(&self, channel: &Value) -> Vec<Value> {
        self.history
            .lock()
            .iter()
            .rev()
            .filter(|it| it["channel_id"] == *channel)
            .cloned()
            .collect()
    }

    /// A server as it is now, with the last message of each channel.
    fn guild(&self, id: i64) -> Value {
        let mut guild = payload::guild(id);
        for list in ["channels", "threads"] {
            for channel in guild[list].as_array_mut().unwrap() {
                channel["last_message_id"] =
                    json!(self.history(&channel["id"]).first().map(|it| &it["id"]));
            }
        }
        guild
    }

    /// Discord tells a bot of its own messages too.
    fn echo(&self, ledger: &Ledger, kind: &str, post: &Post) {
        self.raw_event(kind, payload::message_event(ledger, post, false));
    }
}
