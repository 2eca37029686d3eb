//! The fields of the Bot API that doorkeep reads. Any others are passed over.

use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
pub struct Update {
    pub message: Option<Message>,
    pub callback_query: Option<CallbackQuery>,
}

#[derive(Deserialize)]
pub struct Me {
    pub id: i64,
    pub username: String,
    pub can_read_all_group_messages: Option<bool>,
}

#[derive(Deserialize)]
pub struct User {
    pub id: i64,
    #[serde(default)]
    pub is_bot: bool,
    #[serde(default)]
    pub first_name: String,
    #[serde(default)]
    pub last_name: String,
}

#[derive(Deserialize)]
pub struct Chat {
    pub id: i64,
    #[serde(rename = "type")]
    pub kind: String,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub is_forum: bool,
}

#[derive(Deserialize)]
pub struct Message {
    pub message_id: i64,
    pub chat: Chat,
    pub date: i64,
    pub from: Option<User>,
    pub sender_chat: Option<Chat>,
    pub message_thread_id: Option<i64>,
    #[serde(default)]
    pub is_topic_message: bool,
    #[serde(alias = "caption")]
    pub text: Option<String>,
    #[serde(default, alias = "caption_entities")]
    pub entities: Vec<Entity>,
    pub reply_to_message: Option<Box<Message>>,
    pub forum_topic_created: Option<IgnoredAny>,
    pub forward_origin: Option<IgnoredAny>,
    /// What older API servers send in place of `forward_origin`.
    pub forward_date: Option<IgnoredAny>,
    #[serde(default)]
    pub is_automatic_forward: bool,
    pub via_bot: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Entity {
    #[serde(rename = "type")]
    pub kind: String,
    pub offset: usize,
    pub length: usize,
    pub user: Option<User>,
}

#[derive(Deserialize)]
pub struct CallbackQuery {
    pub id: String,
    pub from: User,
    pub message: Option<Message>,
    pub data: Option<String>,
}

#[derive(Deserialize)]
pub struct Member {
    pub user: User,
    #[serde(default)]
    pub is_anonymous: bool,
}

#[derive(Deserialize)]
pub struct Sent {
    pub message_id: i64,
}
