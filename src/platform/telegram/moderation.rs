//! Acts on a group's members and messages. Telegram keeps no reason with an action.

use async_trait::async_trait;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::bot::Telegram;
use super::survey;
use crate::chat::{
    Address, Deed, LookupFailed, Moderation, Place, Right, SendError, Survey, UserId,
};
use crate::platform::retry::once;
use crate::time::from_now;

const BULK_SIZE: usize = 100;
/// To lift a restriction, each must be given back.
const PERMISSIONS: [&str; 16] = [
    "can_send_messages",
    "can_send_audios",
    "can_send_documents",
    "can_send_photos",
    "can_send_videos",
    "can_send_video_notes",
    "can_send_voice_notes",
    "can_send_polls",
    "can_send_other_messages",
    "can_add_web_page_previews",
    "can_react_to_messages",
    "can_edit_tag",
    "can_change_info",
    "can_invite_users",
    "can_pin_messages",
    "can_manage_topics",
];

#[async_trait]
impl Moderation for Telegram {
    async fn survey(&self, place: &Place, people: &[UserId]) -> Result<Survey, LookupFailed> {
        survey::survey(&self.api, place, people).await.map_err(|it| LookupFailed(it.to_string()))
    }

    async fn act(&self, place: &Place, deed: &Deed, _note: &str) -> Result<(), SendError> {
        let at = place.address;
        let mut is_basic_group = false;
        // Done to someone who has been banned meanwhile, each of these would lift the ban.
        if let Deed::TimeOut(user, _) | Deed::LiftTimeOut(user) | Deed::Kick(user) = deed {
            let member = survey::member(&self.api, at.chat.id, user.id).await.map_err(not_sent)?;
            if !member.is_some_and(|it| survey::authority(&it, &Value::Null).is_member) {
                return Err(SendError::Rejected("they are no longer a member".into()));
            }
            is_basic_group =
                survey::chat(&self.api, at.chat.id).await.map_err(not_sent)?["type"] == "group";
        }
        let batches = match deed {
            Deed::Delete(messages) => {
                messages.chunks(BULK_SIZE).map(|it| Deed::Delete(it.to_vec())).collect()
            }
            deed => vec![deed.clone()],
        };
        for deed in &batches {
            once(|| async {
                let (method, mut params) = request(at, deed, is_basic_group)?;
                params["chat_id"] = json!(at.chat.id);
                Ok(self.api.call::<IgnoredAny>(method, &params).await.map(drop)?)
            })
            .await?;
        }
        Ok(())
    }

    fn name_of(&self, right: Right) -> &'static str {
        survey::behind(right).1
    }
}

/// A look-up that got no answer leaves no doubt that the action was not taken.
fn not_sent(error: SendError) -> SendError {
    SendError::Busy { reason: error.to_string(), retry_after: None }
}

/// The call that does `deed` now, without its chat.
fn request(
    at: Address,
    deed: &Deed,
    is_basic_group: bool,
) -> Result<(&'static str, Value), SendError> {
    let restrict = |user: &UserId, may: bool, until: i64| {
        let permissions = Value::from_iter(PERMISSIONS.map(|name| (name, may)));
        (
            "restrictChatMember",
            json!({ "user_id": user.id, "permissions": permissions, "use_independent_chat_permissions": true, "until_date": until }),
        )
    };
    let is_channel = |user: &UserId| user.id.number() < 0;
    Ok(match deed {
        Deed::TimeOut(user, length) => restrict(user, false, from_now(*length).as_second()),
        Deed::LiftTimeOut(user) => restrict(user, true, 0),
        Deed::Ban(user) if is_channel(user) => {
            ("banChatSenderChat", json!({ "sender_chat_id": user.id }))
        }
        Deed::Unban(user) if is_channel(user) => {
            ("unbanChatSenderChat", json!({ "sender_chat_id": user.id }))
        }
        // In a supergroup, this removes a member and lets them come back.
        Deed::Kick(user) if !is_basic_group => ("unbanChatMember", json!({ "user_id": user.id })),
        Deed::Kick(user) | Deed::Ban(user) => ("banChatMember", json!({ "user_id": user.id })),
        Deed::Unban(user) => {
            ("unbanChatMember", json!({ "user_id": user.id, "only_if_banned": true }))
        }
        Deed::Delete(messages) => ("deleteMessages", json!({ "message_ids": messages })),
        Deed::Pin(message) => {
            ("pinChatMessage", json!({ "message_id": message, "disable_notification": true }))
        }
        Deed::Unpin(message) => ("unpinChatMessage", json!({ "message_id": message })),
        Deed::React(message, emoji) => {
            // Telegram's list has its emoji without the variation selector.
            let reaction = json!({ "type": "emoji", "emoji": emoji.replace('\u{FE0F}', "") });
            ("setMessageReaction", json!({ "message_id": message, "reaction": [reaction] }))
        }
        Deed::Unreact(message, _) => {
            ("setMessageReaction", json!({ "message_id": message, "reaction": [] }))
        }
        Deed::Poll { question, options } => {
            let options = Value::from_iter(options.iter().map(|text| json!({ "text": text })));
            let mut params = json!({ "question": question, "options": options });
            if let Some(topic) = at.thread {
                params["message_thread_id"] = json!(topic);
            }
            ("sendPoll", params)
        }
        Deed::AddRole(..) | Deed::RemoveRole(..) => {
            return Err(SendError::Rejected("Telegram has no roles".into()));
        }
    })
}
