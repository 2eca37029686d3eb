//! A fake of Telegram's Bot API.

mod api;
mod moderation;
mod payload;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::routing::{any, get};
use serde_json::{Value, json};
use tokio::sync::watch;

use self::payload::{USERNAME, attach, chat_id, message, user};
use super::chat::Chat;
use super::ledger::{Ledger, Post, SharedLedger, Version, number};
use super::server::{hang_up, serve};
use super::{FORUM, HALL, Room, User, YARD};

const TOKEN: &str = "900:fake-telegram-token-for-tests-only";

/// The id of the bot whose token is in this step of a path. It is the fake's token after any id.
fn bot_id(step: &str) -> Option<i64> {
    let (id, secret) = step.strip_prefix("bot")?.split_once(':')?;
    id.parse().ok().filter(|_| TOKEN.split_once(':').is_some_and(|(_, own)| own == secret))
}

#[derive(Clone)]
pub struct Telegram {
    address: String,
    ledger: SharedLedger,
    queue: Arc<watch::Sender<Queue>>,
}

#[derive(Default)]
struct Queue {
    unconfirmed: Vec<Value>,
    last_id: i64,
    disconnects: usize,
    /// What `getWebhookInfo` reports. Polls work all the same.
    webhook: String,
    /// The kinds of update that the bot last asked for.
    allowed: Option<Vec<Value>>,
}

impl Telegram {
    pub async fn start() -> Self {
        let ledger = SharedLedger::new(Ledger { last_id: 5000, ..Ledger::default() }.into());
        let fake = Self { address: String::new(), ledger, queue: Arc::default() };
        let routes = Router::new()
            .route("/{bot}/{method}", any(api::request))
            .route("/file/{bot}/files/{id}", get(api::download))
            .with_state(fake.clone());
        Self { address: serve(|_| routes).await, ..fake }
    }

    async fn poll(&self, params: &Value) -> Value {
        let offset = number(&params["offset"]).unwrap_or(0);
        self.queue.send_modify(|queue| {
            queue.allowed = params["allowed_updates"].as_array().cloned().or(queue.allowed.take());
            queue.unconfirmed.retain(|update| number(&update["update_id"]) >= Some(offset));
        });
        let mut changes = self.queue.subscribe();
        let disconnects = changes.borrow().disconnects;
        self.ledger.lock().listens += 1;
        let news =
            changes.wait_for(|it| !it.unconfirmed.is_empty() || it.disconnects > disconnects);
        let patience = Duration::from_secs(params["timeout"].as_u64().unwrap_or(0));
        let _ = tokio::time::timeout(patience, news).await;
        let queue = self.queue.borrow();
        if queue.disconnects > disconnects {
            hang_up();
        }
        let limit = params["limit"].as_u64().unwrap_or(100) as usize;
        queue.unconfirmed.iter().take(limit).cloned().collect()
    }
}

impl Chat for Telegram {
    fn network(&self) -> &'static str {
        "telegram"
    }

    fn ledger(&self) -> &SharedLedger {
        &self.ledger
    }

    fn config(&self) -> String {
        let address = &self.address;
        let chats = [HALL, YARD, FORUM].map(chat_id);
        format!("[telegram]\napi_url = 'http://{address}'\nchats = {chats:?}\npace = false\n")
    }

    fn token(&self) -> (&'static str, &'static str) {
        ("TELEGRAM_BOT_TOKEN", TOKEN)
    }

    fn chat_id(&self, room: Room) -> i64 {
        chat_id(room)
    }

    fn listing_id(&self, room: Room) -> i64 {
        chat_id(room)
    }

    fn deliver(&self, post: &Post, mention: bool) {
        let mut payload = message(post);
        if mention {
            payload["text"] = format!("@{USERNAME} {}", post.text()).into();
            payload["entities"] =
                json!([{"type": "mention", "offset": 0, "length": USERNAME.len() + 1}]);
        }
        if let Some(id) = post.reply_to {
            let ledger = self.ledger.lock();
            let parent = ledger.post(id).unwrap();
            payload["reply_to_message"] = match parent.files.last() {
                Some(&file) => attach(message(parent), file, &ledger.files[file]),
                None => message(parent),
            };
        }
        let files: Vec<_> =
            post.files.iter().map(|&id| (id, self.ledger.lock().files[id].clone())).collect();
        match &files[..] {
            [] => self.raw_event("message", payload),
            [(id, file)] => self.raw_event("message", attach(payload, *id, file)),
            // The caption goes on the last item, so the first ones alone address nobody.
            [earlier @ .., (id, file)] => {
                payload["media_group_id"] = post.id.to_string().into();
                for (id, file) in earlier {
                    let mut item = attach(payload.clone(), *id, file);
                    item["message_id"] = self.ledger.lock().next_id().into();
                    item.as_object_mut().unwrap().retain(|key, _| !key.starts_with("caption"));
                    self.raw_event("message", item);
                }
                self.raw_event("message", attach(payload, *id, file));
            }
        }
    }

    fn edit(&self, post: &Post) {
        self.raw_event("edited_message", message(post));
    }

    fn join(&self, who: User, room: Room) {
        let mut notice = message(&self.ledger.lock().add(who, room, None, Version::default()));
        notice.as_object_mut().unwrap().remove("text");
        notice["new_chat_members"] = json!([user(who)]);
        if self.ledger.lock().badged.contains(&super::BOT) {
            let change = json!({
                "chat": notice["chat"], "from": user(who), "date": notice["date"],
                "old_chat_member": {"status": "left", "user": user(who)},
                "new_chat_member": {"status": "member", "user": user(who)},
            });
            self.raw_event("chat_member", change);
        }
        self.raw_event("message", notice);
    }

    fn command(&self, user: User, room: Room, name: &str, argument: &str) {
        let text = Version::plain(format!("/{name} {argument}").trim_end());
        let mut payload = message(&self.ledger.lock().add(user, room, None, text));
        payload["entities"] =
            json!([{"type": "bot_command", "offset": 0, "length": name.len() + 1}]);
        self.raw_event("message", payload);
    }

    fn press(&self, by: User, post: &Post, data: &str) -> i64 {
        let id = self.ledger.lock().next_id();
        let query = json!({
            "id": id.to_string(), "from": user(by), "message": message(post),
            "chat_instance": "1", "data": data,
        });
        self.raw_event("callback_query", query);
        id
    }

    fn badge(&self) -> String {
        format!("telegram-admins:{}", chat_id(HALL))
    }

    fn raw_event(&self, kind: &str, payload: Value) {
        self.queue.send_modify(|queue| {
            let unwanted = queue.allowed.as_ref().is_some_and(|it| !it.contains(&kind.into()));
            if unwanted && matches!(kind, "edited_message" | "chat_member") {
                return;
            }
            queue.last_id += 1;
            queue.unconfirmed.push(json!({"update_id": queue.last_id, kind: payload}));
        });
    }

    fn disconnect(&self, _code: Option<u16>) {
        self.queue.send_modify(|queue| queue.disconnects += 1);
    }
}
