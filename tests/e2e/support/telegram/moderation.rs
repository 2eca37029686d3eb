//! The methods that act on members and messages, with Telegram's rules.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::payload::{room, user};
use crate::support::cast::*;
use crate::support::house::{OWNER, Resident, Standing};
use crate::support::ledger::{Ledger, Refusal, items, number, string};

/// `None` for a method that is not one of these.
pub fn answer(ledger: &mut Ledger, method: &str, params: &Value) -> Option<Result<Value, Refusal>> {
    let house = ledger.house.as_mut()?;
    let bad = |reason: &str| Some(Err(Refusal::new(400, &format!("Bad Request: {reason}"))));
    let [target, message] = ["user_id", "message_id"].map(|key| number(&params[key]).unwrap_or(0));
    match method {
        "getChat" => {
            return Some(Ok(
                json!({"type": "supergroup", "permissions": {"can_send_messages": true, "can_send_polls": true}}),
            ));
        }
        "getChatMember" => {
            let has_rights = house.bot_has_rights;
            return house.find(target).map_or(bad("member not found"), |it| {
                Some(Ok(member(it, it.user != BOT || has_rights)))
            });
        }
        "restrictChatMember" | "banChatMember" | "unbanChatMember" => {
            let Some(resident) = house.within_reach(target).filter(|it| it.rank == 0) else {
                return bad("not enough rights to restrict/unrestrict chat member");
            };
            resident.standing = standing_after(method, resident.standing, params);
        }
        "deleteMessages" | "pinChatMessage" | "unpinChatMessage" if !house.bot_has_rights => {
            return bad("not enough rights");
        }
        "pinChatMessage" => house.pinned.push(message),
        "unpinChatMessage" => house.pinned.retain(|it| *it != message),
        "setMessageReaction" => {
            house.reactions.retain(|(at, _)| *at != message);
            house.reactions.extend(
                items(&params["reaction"]).iter().map(|it| (message, string(&it["emoji"]))),
            );
        }
        "sendPoll" => {
            house.polls.push((string(&params["question"]), items(&params["options"]).len()))
        }
        "deleteMessages" => {
            let ids: Vec<_> = items(&params["message_ids"]).iter().filter_map(number).collect();
            if !(1..=100).contains(&ids.len()) {
                return Some(Err(ledger.violation("a deletion takes 1 to 100 messages")));
            }
            let here = ledger
                .posts
                .iter_mut()
                .filter(|post| Some(post.room) == room(params) && ids.contains(&post.id));
            here.for_each(|post| post.deleted = true);
        }
        _ => return None,
    }
    Some(Ok(json!(true)))
}

fn standing_after(method: &str, before: Standing, params: &Value) -> Standing {
    let until = number(&params["until_date"]).unwrap_or(0);
    let is_for_ever = !(30..=366 * 86_400).contains(&(until - Timestamp::now().as_second()));
    match method {
        "banChatMember" => Standing::Banned,
        "unbanChatMember" if params["only_if_banned"] == true && before != Standing::Banned => {
            before
        }
        "unbanChatMember" => Standing::Absent,
        // Any restriction replaces a ban.
        _ if before == Standing::Banned => Standing::Absent,
        _ if params["permissions"]["can_send_messages"] == true => Standing::Member,
        _ if is_for_ever => Standing::MutedUntil(Timestamp::MAX),
        _ => Standing::MutedUntil(Timestamp::from_second(until).unwrap()),
    }
}

fn member(resident: &Resident, has_rights: bool) -> Value {
    let status = match resident.standing {
        _ if resident.user == OWNER => "creator",
        _ if resident.rank > 0 => "administrator",
        Standing::Member => "member",
        Standing::MutedUntil(_) => "restricted",
        Standing::Absent => "left",
        Standing::Banned => "kicked",
    };
    let may = resident.rank > 0 && has_rights;
    json!({
        "status": status, "user": user(resident.user), "is_member": status == "restricted",
        "can_restrict_members": may, "can_delete_messages": may, "can_pin_messages": may,
    })
}
