//! Asks how people stand in a group. Nothing is kept, since a right must be that of the moment.

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::api::Api;
use crate::chat::{Authority, Name, NativeId, Place, Right, SendError, Survey, UserId};
use crate::platform::retry::repeat;

/// The field of a member that gives `right`, and its name in a group's settings.
pub fn behind(right: Right) -> (&'static str, &'static str) {
    match right {
        Right::TimeOut | Right::Kick | Right::Ban => ("can_restrict_members", "Ban users"),
        Right::DeleteMessages => ("can_delete_messages", "Delete messages"),
        Right::Pin => ("can_pin_messages", "Pin messages"),
        Right::Roles => ("can_promote_members", "Add new admins"),
        Right::React => ("can_send_messages", "Send messages"),
        Right::Poll => ("can_send_polls", "Send polls"),
    }
}

/// How the bot and `people` stand in `place`.
pub async fn survey(api: &Api, place: &Place, people: &[UserId]) -> Result<Survey, SendError> {
    if place.is_dm() {
        let people = people.iter().map(|&id| (id, Authority::in_a_dm())).collect();
        return Ok(Survey { bot: Authority::in_a_dm(), people, ..Survey::default() });
    }
    let id = place.address.chat.id;
    let chat = chat(api, id).await?;
    let me = api.own_id();
    let look_up = async |user: NativeId| {
        let found = match user.number() < 0 {
            // Someone who speaks as a channel, or as the group itself, which its admins do.
            true => Some(Authority { is_protected: user == id, ..Authority::default() }),
            false => member(api, id, user).await?.map(|it| authority(&it, &chat["permissions"])),
        };
        Ok::<_, SendError>(
            found.map(|it| Authority { is_protected: it.is_protected || user == me, ..it }),
        )
    };
    let mut look_ups = Vec::new();
    for user in people.iter().map(|it| it.id).chain([me]) {
        look_ups.push(look_up(user));
    }
    let mut found = try_join_all(look_ups).await?;
    let bot = found.pop().flatten().unwrap_or_default();
    let people = people.iter().zip(found).filter_map(|(&id, found)| Some((id, found?))).collect();
    Ok(Survey { bot, people, ..Survey::default() })
}

/// The group `id`, with its kind and what its members may do.
pub async fn chat(api: &Api, id: NativeId) -> Result<Value, SendError> {
    let params = json!({ "chat_id": id });
    repeat(2, || async { Ok(api.call("getChat", &params).await?) }).await
}

/// `user` as a member of `chat`, which they may have left. `None` if Telegram does not know them.
pub async fn member(api: &Api, chat: NativeId, user: NativeId) -> Result<Option<Value>, SendError> {
    let params = json!({ "chat_id": chat, "user_id": user });
    repeat(2, || async {
        match api.call("getChatMember", &params).await {
            Err(failure)
                if failure.says(&[
                    "user not found",
                    "member not found",
                    "participant_id_invalid",
                    "user_id",
                ]) =>
            {
                Ok(None)
            }
            answer => Ok(Some(answer?)),
        }
    })
    .await
}

/// What `member` may do in a group whose plain members have the `usual` permissions.
pub fn authority(member: &Value, usual: &Value) -> Authority {
    let status = member["status"].as_str().unwrap_or_default();
    let is_member =
        matches!(status, "creator" | "administrator" | "member") || member["is_member"] == true;
    let holds = |right: &Right| {
        let field = behind(*right).0;
        match status {
            "creator" => true,
            "administrator" => !right.is_privileged() || member[field] == true,
            "restricted" => is_member && usual[field] == true && member[field] == true,
            _ => is_member && usual[field] == true,
        }
    };
    let name =
        ["first_name", "last_name"].map(|part| member["user"][part].as_str().unwrap_or_default());
    Authority {
        name: Name::new(&name.join(" ")),
        is_member,
        is_protected: status == "creator",
        // Admins have no ranks, so none can act on another.
        rank: match status {
            "creator" => 2,
            "administrator" => 1,
            _ => 0,
        },
        rights: Right::ALL.into_iter().filter(holds).collect(),
        roles: Vec::new(),
    }
}
