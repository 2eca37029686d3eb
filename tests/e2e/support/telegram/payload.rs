//! Telegram's objects.

use serde_json::{Value, json};

use crate::support::ledger::{Post, number};
use crate::support::{BOT, FORUM, Room, THREAD_TITLE, TITLES, Upload, User};

pub const USERNAME: &str = "juniper_bot";
const FIRST_GROUP: i64 = -1_001_000_000_000;
/// A topic's id is that of the message that opened it; 1 is the general topic.
pub const FIRST_TOPIC: i64 = 100;

pub fn chat_id(room: Room) -> i64 {
    match room {
        Room::Group(index) => FIRST_GROUP - index,
        Room::Thread(_) => chat_id(FORUM),
        Room::PrivateThread(_) => panic!("Telegram has no private threads"),
        Room::Dm(user) => user,
    }
}

pub fn room(params: &Value) -> Option<Room> {
    Some(match (number(&params["chat_id"])?, number(&params["message_thread_id"])) {
        (id, Some(topic)) if id == chat_id(FORUM) => Room::Thread(topic - FIRST_TOPIC),
        (id, _) if id > 0 => Room::Dm(id),
        (id, _) => Room::Group(FIRST_GROUP - id),
    })
}

pub fn user(user: User) -> Value {
    let username = if user == BOT { USERNAME.into() } else { format!("member{}", user.id) };
    json!({"id": user.id, "is_bot": user.is_bot, "first_name": user.name, "username": username})
}

pub fn message(post: &Post) -> Value {
    let id = chat_id(post.room);
    let date = post.at.as_second();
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

/// `message` with `file` on it, and its text as the caption.
pub fn attach(mut message: Value, id: usize, file: &Upload) -> Value {
    let fields = message.as_object_mut().unwrap();
    for (from, to) in [("text", "caption"), ("entities", "caption_entities")] {
        let value = fields.remove(from);
        fields.extend(value.map(|value| (to.into(), value)));
    }
    let mut object = json!({
        "file_id": id.to_string(), "file_size": file.bytes.len(), "mime_type": file.media_type,
    });
    match file.media_type {
        "image/png" => {
            object["width"] = 800.into();
            message["photo"] = json!([{"file_id": "thumbnail", "width": 90}, object]);
        }
        "audio/ogg" => message["voice"] = object,
        "video/mp4" => message["video"] = object,
        _ => {
            object["file_name"] = file.name.as_str().into();
            message["document"] = object;
        }
    }
    message
}
