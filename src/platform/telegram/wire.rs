//! The fields of the Bot API that doorkeep reads. Any others are passed over.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

/// One thing that happened: a message, an edit, a button press or a change of membership.
#[derive(Deserialize)]
pub struct Update {
    pub message: Option<Message>,
    pub edited_message: Option<Message>,
    pub callback_query: Option<CallbackQuery>,
    pub chat_member: Option<MemberChange>,
}

/// The bot's own account.
#[derive(Default, Deserialize)]
pub struct Me {
    pub id: i64,
    pub username: String,
    /// Every name that the bot has, if it has several.
    pub active_usernames: Option<Vec<String>>,
    pub can_read_all_group_messages: Option<bool>,
}

impl Me {
    /// Whether `name`, without its `@`, is one of the bot's.
    pub fn is_named(&self, name: &str) -> bool {
        let mut names = self.active_usernames.iter().flatten().chain([&self.username]);
        names.any(|own| own.eq_ignore_ascii_case(name))
    }
}

/// An account, of a person or a bot.
#[derive(Clone, Deserialize)]
pub struct User {
    pub id: i64,
    #[serde(default)]
    pub is_bot: bool,
    #[serde(default)]
    pub first_name: String,
    #[serde(default)]
    pub last_name: String,
}

/// A DM, a group or a channel.
#[derive(Clone, Deserialize)]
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

/// A message, new or edited.
#[derive(Clone, Deserialize)]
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
    pub forum_topic_created: Option<Topic>,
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
    #[serde(default)]
    pub new_chat_members: Vec<User>,
    pub new_chat_title: Option<String>,
    pub migrate_to_chat_id: Option<i64>,
    pub migrate_from_chat_id: Option<i64>,
    pub media_group_id: Option<String>,
    #[serde(flatten)]
    pub files: Files,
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
    /// Left unparsed here, so that a tree too deep to read does not lose the message.
    pub rich_message: Option<Box<RawValue>>,
}

impl Message {
    /// Its topic, in a forum or a private chat. A chain of replies has a thread id too, and is no
    /// topic. A forum's General topic has none.
    pub fn topic(&self) -> Option<i64> {
        self.message_thread_id.filter(|_| self.is_topic_message)
    }

    /// The name that its topic was opened with. A reply to another message does not say.
    pub fn topic_name(&self) -> Option<&str> {
        let opening = self.reply_to_message.as_ref().filter(|_| self.is_topic_message)?;
        opening.forum_topic_created.as_ref()?.name.as_deref()
    }

    /// The message that it answers. Every other message in a topic arrives as a reply to the
    /// notice that opened it.
    pub fn replied_to(&self) -> Option<&Self> {
        self.reply_to_message.as_deref().filter(|parent| {
            parent.forum_topic_created.is_none() && self.topic() != Some(parent.message_id)
        })
    }

    /// Whether the words are someone else's. An inline bot's are, as much as a forward's.
    pub fn is_forwarded(&self) -> bool {
        self.is_automatic_forward
            || self.forward_origin.is_some()
            || self.forward_date.is_some()
            || self.via_bot.is_some()
    }

    /// Whether `other` is from the same sender in the same chat.
    pub fn has_sender_of(&self, other: &Self) -> bool {
        let sender = |it: &Self| {
            it.sender_chat.as_ref().map(|chat| chat.id).or(it.from.as_ref().map(|user| user.id))
        };
        self.chat.id == other.chat.id && sender(self) == sender(other)
    }
}

/// A topic of a forum.
#[derive(Clone, Deserialize)]
pub struct Topic {
    pub name: Option<String>,
}

/// The fields for a file that can be read, which a message and a rich block have alike.
#[derive(Clone, Deserialize)]
pub struct Files {
    /// One picture in several sizes.
    #[serde(default)]
    pub photo: Vec<File>,
    pub document: Option<File>,
    #[serde(alias = "voice_note")]
    pub voice: Option<File>,
    pub audio: Option<File>,
}

/// The part of a message that a reply quotes.
#[derive(Clone, Deserialize)]
pub struct TextQuote {
    #[serde(default)]
    pub text: String,
    #[serde(default)]
    pub entities: Vec<Entity>,
    /// What was picked out of a rich message.
    pub rich_texts: Option<Value>,
}

/// A message in another chat or topic that is replied to.
#[derive(Clone, Deserialize)]
pub struct ExternalReply {
    pub origin: Origin,
    #[serde(flatten)]
    pub files: Files,
}

/// Who first wrote a message. Someone who hides their account leaves only a name.
#[derive(Clone, Deserialize)]
pub struct Origin {
    pub sender_user: Option<User>,
    pub sender_user_name: Option<String>,
    #[serde(alias = "chat")]
    pub sender_chat: Option<Chat>,
}

/// A file that Telegram holds.
#[derive(Clone, Deserialize)]
pub struct File {
    pub file_id: String,
    pub file_name: Option<String>,
    pub mime_type: Option<String>,
    pub file_size: Option<u64>,
    pub width: Option<u32>,
    /// Only `getFile` gives it.
    pub file_path: Option<String>,
}

/// A marked range of a text, such as a mention or a link, in UTF-16 units.
#[derive(Clone, Deserialize)]
pub struct Entity {
    #[serde(rename = "type")]
    pub kind: String,
    pub offset: usize,
    pub length: usize,
    pub user: Option<User>,
    /// Where a link behind words leads.
    pub url: Option<String>,
}

impl Entity {
    /// The offset after its last UTF-16 unit.
    pub fn end(&self) -> usize {
        self.offset.saturating_add(self.length)
    }
}

/// A change in someone's membership of a chat, of which only its admins are told.
#[derive(Deserialize)]
pub struct MemberChange {
    pub chat: Chat,
    pub date: i64,
    pub old_chat_member: Membership,
    pub new_chat_member: Membership,
}

/// Whether someone is in a chat, and as what.
#[derive(Deserialize)]
pub struct Membership {
    pub user: User,
    pub status: String,
    /// Someone can be `restricted` without being in the chat.
    #[serde(default)]
    pub is_member: bool,
}

/// A button press.
#[derive(Deserialize)]
pub struct CallbackQuery {
    pub id: String,
    pub from: User,
    pub message: Option<Message>,
    pub data: Option<String>,
}

/// An administrator of a group.
#[derive(Deserialize)]
pub struct Member {
    pub user: User,
    #[serde(default)]
    pub is_anonymous: bool,
}

/// A message that the bot has sent.
#[derive(Deserialize)]
pub struct Sent {
    pub message_id: i64,
}
