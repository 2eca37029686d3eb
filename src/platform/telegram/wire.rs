//! The fields of the Bot API that doorkeep reads. Any others are passed over.

use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
pub struct Update {
    pub message: Option<Message>,
    pub edited_message: Option<Message>,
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
    /// People's private messages to a channel, each person in a topic of their own.
    #[serde(default)]
    pub is_direct_messages: bool,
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
    /// The part of the other message that the sender picked out.
    pub quote: Option<TextQuote>,
    /// Stands for a message in another chat or topic.
    pub external_reply: Option<ExternalReply>,
    pub forward_origin: Option<Origin>,
    /// What older API servers send in place of `forward_origin`.
    pub forward_date: Option<IgnoredAny>,
    #[serde(default)]
    pub is_automatic_forward: bool,
    pub via_bot: Option<User>,
    pub migrate_to_chat_id: Option<i64>,
    pub migrate_from_chat_id: Option<i64>,
    pub media_group_id: Option<String>,
    /// One picture in several sizes.
    #[serde(default)]
    pub photo: Vec<File>,
    pub document: Option<File>,
    pub voice: Option<File>,
    pub audio: Option<File>,
    pub animation: Option<IgnoredAny>,
    pub video: Option<IgnoredAny>,
    pub video_note: Option<IgnoredAny>,
    pub sticker: Option<IgnoredAny>,
    pub poll: Option<IgnoredAny>,
    pub checklist: Option<IgnoredAny>,
    pub location: Option<IgnoredAny>,
    pub contact: Option<IgnoredAny>,
    pub dice: Option<IgnoredAny>,
    pub game: Option<IgnoredAny>,
    pub story: Option<IgnoredAny>,
    pub paid_media: Option<IgnoredAny>,
    pub invoice: Option<IgnoredAny>,
    pub giveaway: Option<IgnoredAny>,
    pub rich_message: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct TextQuote {
    pub text: String,
}

#[derive(Deserialize)]
pub struct ExternalReply {
    pub origin: Origin,
}

/// Who first wrote a message. Someone who hides their account leaves only a name.
#[derive(Deserialize)]
pub struct Origin {
    pub sender_user: Option<User>,
    pub sender_user_name: Option<String>,
    #[serde(alias = "chat")]
    pub sender_chat: Option<Chat>,
}

#[derive(Deserialize)]
pub struct File {
    pub file_id: String,
    pub file_name: Option<String>,
    pub mime_type: Option<String>,
    pub file_size: Option<u64>,
    pub width: Option<u32>,
    /// Only `getFile` gives it.
    pub file_path: Option<String>,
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
