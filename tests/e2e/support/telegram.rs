//! A fake of Telegram's Bot API.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::any;
use axum::{Json, Router};
use regex::Regex;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::chat::Chat;
use super::ledger::{
    Call, Ledger, Op, Post, Refusal, SharedLedger, Version, items, number, string,
};
use super::server::{hang_up, serve};
use super::{BOT, FORUM, HALL, Room, THREAD_TITLE, TITLES, User, YARD};

const TOKEN: &str = "900:fake-telegram-token-for-tests-only";
const USERNAME: &str = "juniper_bot";
const FIRST_GROUP: i64 = -1_001_000_000_000;
/// A topic's id is that of the message that opened it; 1 is the general topic.
const FIRST_TOPIC: i64 = 100;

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
}

impl Telegram {
    pub async fn start() -> Self {
        let ledger = SharedLedger::new(Ledger { last_id: 5000, ..Ledger::default() }.into());
        let fake = Self { address: String::new(), ledger, queue: Arc::default() };
        let routes = Router::new().route("/{bot}/{method}", any(request)).with_state(fake.clone());
        Self { address: serve(|_| routes).await, ..fake }
    }

    async fn poll(&self, params: &Value) -> Value {
        let offset = number(&params["offset"]).unwrap_or(0);
        self.queue.send_modify(|queue| {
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
        let (address, chats) = (&self.address, [HALL, YARD, FORUM].map(chat_id));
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
            payload["reply_to_message"] = message(self.ledger.lock().post(id).unwrap());
        }
        self.raw_event("message", payload);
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
            queue.last_id += 1;
            queue.unconfirmed.push(json!({"update_id": queue.last_id, kind: payload}));
        });
    }

    fn disconnect(&self, _code: Option<u16>) {
        self.queue.send_modify(|queue| queue.disconnects += 1);
    }
}

async fn request(
    State(fake): State<Telegram>,
    Path((bot, method)): Path<(String, String)>,
    body: Bytes,
) -> (StatusCode, Json<Value>) {
    let params: Value = serde_json::from_slice(&body).unwrap_or_default();
    let op = match method.as_str() {
        "sendMessage" => Op::Send,
        "editMessageText" => Op::Edit,
        "deleteMessage" => Op::Delete,
        "sendChatAction" => Op::Typing,
        "getChatAdministrators" => Op::Lookup,
        _ => Op::Other,
    };
    let call = Call { op, name: method.clone(), room: room(&params), params: params.clone() };
    let result = fake.ledger.lock().handle(call, |ledger| match bot.strip_prefix("bot") {
        Some(TOKEN) => answer(ledger, &method, &params),
        _ => Err(Refusal::new(401, "Unauthorized")),
    });
    let result = match result {
        Ok(_) if method == "getUpdates" => fake.poll(&params).await,
        Ok(result) => result,
        Err(Refusal { status, reason, retry_after }) => {
            let mut body = json!({"ok": false, "error_code": status, "description": reason});
            if let Some(seconds) = retry_after {
                body["parameters"] = json!({"retry_after": seconds});
            }
            return (StatusCode::from_u16(status).unwrap(), Json(body));
        }
    };
    (StatusCode::OK, Json(json!({"ok": true, "result": result})))
}

fn answer(ledger: &mut Ledger, method: &str, params: &Value) -> Result<Value, Refusal> {
    let bad = |reason: &str| Refusal::new(400, &format!("Bad Request: {reason}"));
    let target = number(&params["message_id"]).unwrap_or(0);
    match method {
        "getMe" => return Ok(user(BOT)),
        "getChatAdministrators" => {
            let admin = |it: &User| json!({"status": "administrator", "user": user(*it)});
            return Ok(ledger.badged.iter().map(admin).collect());
        }
        "createForumTopic" if params["chat_id"] == chat_id(FORUM) => {
            return Ok(json!({"message_thread_id": FIRST_TOPIC + 99, "name": params["name"]}));
        }
        "createForumTopic" => {
            return Err(Refusal::new(400, "Bad Request: the chat is not a forum"));
        }
        "sendMessage" => {
            let room = room(params).ok_or_else(|| bad("chat not found"))?;
            let version = version(params).map_err(|reason| ledger.violation(reason))?;
            let reply_to = number(&params["reply_parameters"]["message_id"]);
            return Ok(message(&ledger.add(BOT, room, reply_to, version)));
        }
        "editMessageText" => {
            let version = version(params).map_err(|reason| ledger.violation(reason))?;
            let post = ledger.own_post(target).ok_or_else(|| bad("message to edit not found"))?;
            if (post.text(), &post.latest().buttons) == (&version.text, &version.buttons) {
                return Err(bad("message is not modified"));
            }
            post.versions.push(version);
            return Ok(message(post));
        }
        "deleteMessage" => {
            ledger.own_post(target).ok_or_else(|| bad("message to delete not found"))?.deleted =
                true;
        }
        "answerCallbackQuery" => ledger.acknowledged.extend(number(&params["callback_query_id"])),
        "setMyCommands" => ledger.commands = items(&params["commands"]).to_vec(),
        "getUpdates" | "sendChatAction" | "deleteWebhook" => {}
        _ => return Err(ledger.violation(&format!("the fake has no method {method}"))),
    }
    Ok(json!(true))
}

/// Reads a message that the bot wrote, and holds it to Telegram's limits.
fn version(params: &Value) -> Result<Version, &'static str> {
    let text = string(&params["text"]);
    let units = |text: &str| text.encode_utf16().count() as u64;
    let entities = items(&params["entities"]);
    let range = |entity: &Value| {
        let offset = entity["offset"].as_u64().unwrap_or(0);
        offset..offset + entity["length"].as_u64().unwrap_or(0)
    };
    let buttons: Vec<_> = items(&params["reply_markup"]["inline_keyboard"])
        .iter()
        .flat_map(items)
        .map(|button| (string(&button["text"]), string(&button["callback_data"])))
        .collect();
    if text.trim().is_empty() || units(&text) > 4096 {
        return Err("the text must have 1 to 4096 UTF-16 units");
    } else if !params["parse_mode"].is_null() {
        return Err("the fake takes entities, not a parse_mode");
    } else if entities.iter().map(range).any(|it| it.is_empty() || it.end > units(&text)) {
        return Err("an entity lies outside the text");
    } else if buttons.iter().any(|(_, data)| !(1..=64).contains(&data.len())) {
        return Err("callback data must have 1 to 64 bytes");
    }
    // Telegram itself finds an @username anywhere outside code.
    let in_code = |at: u64| {
        entities
            .iter()
            .any(|it| (it["type"] == "code" || it["type"] == "pre") && range(it).contains(&at))
    };
    let username = Regex::new(r"\B@[A-Za-z0-9_]{4,}").unwrap();
    let found = username.find_iter(&text).filter(|it| !in_code(units(&text[..it.start()])));
    let linked = entities
        .iter()
        .filter(|it| it["type"] == "text_mention" || string(&it["url"]).starts_with("tg://user"));
    let pings =
        found.map(|it| it.as_str().to_owned()).chain(linked.map(Value::to_string)).collect();
    Ok(Version { text, buttons, pings, params: params.clone() })
}

fn chat_id(room: Room) -> i64 {
    match room {
        Room::Group(index) => FIRST_GROUP - index,
        Room::Thread(_) => chat_id(FORUM),
        Room::PrivateThread(_) => panic!("Telegram has no private threads"),
        Room::Dm(user) => user,
    }
}

fn room(params: &Value) -> Option<Room> {
    Some(match (number(&params["chat_id"])?, number(&params["message_thread_id"])) {
        (id, Some(topic)) if id == chat_id(FORUM) => Room::Thread(topic - FIRST_TOPIC),
        (id, _) if id > 0 => Room::Dm(id),
        (id, _) => Room::Group(FIRST_GROUP - id),
    })
}

fn user(user: User) -> Value {
    let username = if user == BOT { USERNAME.into() } else { format!("member{}", user.id) };
    json!({"id": user.id, "is_bot": user.is_bot, "first_name": user.name, "username": username})
}

fn message(post: &Post) -> Value {
    let (id, date) = (chat_id(post.room), jiff::Timestamp::now().as_second());
    let chat = if id > 0 {
        json!({"id": id, "type": "private"})
    } else {
        let title = TITLES[(FIRST_GROUP - id) as usize];
        json!({"id": id, "type": "supergroup", "title": title, "is_forum": id == chat_id(FORUM)})
    };
    let mut payload = json!({
        "message_id": post.id, "from": user(post.author), "chat": chat, "date": date,
        "text": post.text(),
    });
    if let Room::Thread(index) = post.room {
        payload["message_thread_id"] = (FIRST_TOPIC + index).into();
        payload["is_topic_message"] = true.into();
        // In a topic, a message that answers nobody arrives as a reply to the topic's opening.
        payload["reply_to_message"] = json!({
            "message_id": FIRST_TOPIC + index, "from": user(BOT), "chat": chat, "date": date,
            "forum_topic_created": {"name": THREAD_TITLE, "icon_color": 0},
        });
    }
    payload
}
