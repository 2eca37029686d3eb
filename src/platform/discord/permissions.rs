//! Works out what someone may do from a server's roles and a channel's overwrites. No I/O.

use serde_json::Value;
use serenity::model::permissions::Permissions;

use crate::chat::Right;

/// serenity does not know it. Manage Messages no longer covers pins.
const PIN_MESSAGES: Permissions = Permissions::from_bits_retain(1 << 51);
/// A role with any of these makes its holders moderators.
pub const PRIVILEGES: Permissions = Permissions::ADMINISTRATOR
    .union(Permissions::MANAGE_GUILD)
    .union(Permissions::MANAGE_CHANNELS)
    .union(Permissions::MANAGE_WEBHOOKS)
    .union(Permissions::MANAGE_ROLES)
    .union(Permissions::MANAGE_MESSAGES)
    .union(Permissions::MANAGE_THREADS)
    .union(Permissions::MODERATE_MEMBERS)
    .union(Permissions::KICK_MEMBERS)
    .union(Permissions::BAN_MEMBERS);

/// The permission behind `right`, and its name in a server's settings.
pub fn behind(right: Right) -> (Permissions, &'static str) {
    match right {
        Right::TimeOut => (Permissions::MODERATE_MEMBERS, "Timeout Members"),
        Right::Kick => (Permissions::KICK_MEMBERS, "Kick Members"),
        Right::Ban => (Permissions::BAN_MEMBERS, "Ban Members"),
        Right::DeleteMessages => (Permissions::MANAGE_MESSAGES, "Manage Messages"),
        Right::Pin => (PIN_MESSAGES, "Pin Messages"),
        Right::Roles => (Permissions::MANAGE_ROLES, "Manage Roles"),
        Right::React => (Permissions::ADD_REACTIONS, "Add Reactions"),
        Right::Poll => (Permissions::SEND_POLLS, "Create Polls"),
    }
}

/// A string field, or nothing.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of a list field, or none.
pub fn items(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    value.as_array().into_iter().flatten()
}

/// A field that holds permissions.
pub fn bits(value: &Value) -> Permissions {
    Permissions::from_bits_retain(text(value).parse().unwrap_or(0))
}

/// What `member` of the server `guild` may do in a channel that has `overwrites`.
pub fn held(guild: &str, member: &Value, roles: &Value, overwrites: &Value) -> Permissions {
    // In the order in which overwrites apply. The server's id is that of @everyone.
    let holders = [
        vec![guild],
        items(&member["roles"]).map(text).collect(),
        vec![text(&member["user"]["id"])],
    ];
    let sum = |list: &Value, ids: &[&str], key: &str| {
        items(list)
            .filter(|it| ids.contains(&text(&it["id"])))
            .map(|it| bits(&it[key]))
            .collect::<Permissions>()
    };
    let base = sum(roles, &holders.concat(), "permissions");
    if base.administrator() {
        return Permissions::from_bits_retain(u64::MAX);
    }
    let here = holders.iter().fold(base, |held, ids| {
        (held - sum(overwrites, ids, "deny")) | sum(overwrites, ids, "allow")
    });
    // In an overwrite the bit of Manage Roles means something else, and the others mean nothing.
    let server_wide = Permissions::MANAGE_ROLES
        | Permissions::MODERATE_MEMBERS
        | Permissions::KICK_MEMBERS
        | Permissions::BAN_MEMBERS;
    let here = if here.view_channel() { here } else { Permissions::empty() };
    (here - server_wide) | (base & server_wide)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_overwrite_changes_rights_in_its_channel_and_none_in_the_server() {
        let written = |it: Permissions| it.bits().to_string();
        let roles = json!([
            {"id": "1", "permissions": written(Permissions::VIEW_CHANNEL)},
            {"id": "2", "permissions": written(Permissions::MANAGE_MESSAGES | Permissions::KICK_MEMBERS)},
        ]);
        let overwrites = json!([
            {"id": "2", "deny": written(Permissions::MANAGE_MESSAGES)},
            {"id": "7", "allow": written(Permissions::MANAGE_ROLES | PIN_MESSAGES)},
        ]);
        let member = json!({"user": {"id": "7"}, "roles": ["2"]});
        assert_eq!(
            held("1", &member, &roles, &overwrites),
            Permissions::VIEW_CHANNEL | Permissions::KICK_MEMBERS | PIN_MESSAGES
        );
    }
}
