//! Discord's objects, with every field that serenity requires.

use serde_json::{Value, json};

use crate::support::ledger::{Ledger, Post};
use crate::support::{
    ADMIN, BOT, FORUM, HALL, OPENED_THREAD, Room, THREAD_TITLE, TITLES, UNLISTED, Upload, User,
    YARD,
};

pub const GUILD: i64 = 700_100_200;
pub const OTHER_GUILD: i64 = 700_100_300;
pub const ROLE: i64 = 2001;
/// The role that Discord manages for the bot.
pub const BOT_ROLE: i64 = 2002;
const LONG_AGO: &str = "2024-01-01T00:00:00Z";
const BLOCK: i64 = 1_000_000;

pub fn channel_id(room: Room) -> i64 {
    match room {
        Room::Group(index) => BLOCK + index,
        Room::Thread(index) => 2 * BLOCK + index,
        Room::PrivateThread(index) => 3 * BLOCK + index,
        Room::Dm(user) => 4 * BLOCK + user,
    }
}

pub fn room(channel: i64) -> Option<Room> {
    let kinds = [Room::Group, Room::Thread, Room::PrivateThread, Room::Dm];
    kinds.get(usize::try_from(channel / BLOCK - 1).ok()?).map(|kind| kind(channel % BLOCK))
}

pub fn guild_id(room: Room) -> Option<i64> {
    match room {
        Room::Dm(_) => None,
        UNLISTED => Some(OTHER_GUILD),
        _ => Some(GUILD),
    }
}

/// `base` with the fields of `more`.
pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

pub fn user(user: User) -> Value {
    json!({
        "id": user.id.to_string(), "username": format!("member{}", user.id),
        "global_name": user.name, "discriminator": "0", "avatar": null, "bot": user.is_bot,
    })
}

pub fn member(ledger: &Ledger, who: User) -> Value {
    let badge = ledger.badged.iter().any(|it| it.id == who.id).then_some(ROLE);
    let own = (who == BOT).then_some(BOT_ROLE);
    let roles: Vec<_> = badge.into_iter().chain(own).map(|id| id.to_string()).collect();
    json!({
        "user": user(who), "nick": null, "roles": roles, "joined_at": LONG_AGO,
        "deaf": false, "mute": false, "flags": 0,
    })
}

pub fn channel(room: Room) -> Value {
    let owner = if room == OPENED_THREAD { BOT } else { ADMIN };
    let thread = |kind: u8| {
        json!({
            "type": kind, "name": THREAD_TITLE, "parent_id": channel_id(FORUM).to_string(),
            "owner_id": owner.id.to_string(),
            "thread_metadata": {
                "archived": false, "locked": false, "auto_archive_duration": 1440,
                "archive_timestamp": LONG_AGO,
            },
        })
    };
    let fields = match room {
        Room::Group(index) => json!({
            "type": 0, "name": TITLES[index as usize], "position": index,
            "permission_overwrites": [],
        }),
        Room::Thread(_) => thread(11),
        Room::PrivateThread(_) => thread(12),
        Room::Dm(id) => json!({"type": 1, "recipients": [user(User::new(id, "Someone"))]}),
    };
    let mut channel = with(json!({"id": channel_id(room).to_string()}), fields);
    if let Some(guild) = guild_id(room) {
        channel["guild_id"] = guild.to_string().into();
    }
    channel
}

pub fn ready(session: u32, url: &str) -> Value {
    let guilds = [GUILD, OTHER_GUILD].map(|id| json!({"id": id.to_string(), "unavailable": true}));
    json!({
        "v": 10, "user": user(BOT), "guilds": guilds, "session_id": session.to_string(),
        "resume_gateway_url": url, "shard": [0, 1],
        "application": {"id": BOT.id.to_string(), "flags": 0},
    })
}

/// It lists `Room::Thread(1)` alone, so the bot has to ask about any other thread.
pub fn guild(id: i64) -> Value {
    let role = |id: i64, name: &str| {
        json!({
            "id": id.to_string(), "name": name, "permissions": "0", "position": 0, "color": 0,
            "colors": {"primary_color": 0, "secondary_color": null, "tertiary_color": null},
            "hoist": false, "managed": false, "mentionable": true, "flags": 0,
        })
    };
    let managed = json!({"managed": true, "tags": {"bot_id": BOT.id.to_string()}});
    let roles =
        [role(id, "@everyone"), role(ROLE, "Wardens"), with(role(BOT_ROLE, BOT.name), managed)];
    let channels = |rooms: &[Room]| -> Value {
        rooms.iter().filter(|it| guild_id(**it) == Some(id)).map(|it| channel(*it)).collect()
    };
    let settings = json!({
        "verification_level": 0, "default_message_notifications": 0, "explicit_content_filter": 0,
        "mfa_level": 0, "system_channel_flags": 0, "premium_tier": 0, "nsfw_level": 0,
        "preferred_locale": "en-US", "premium_progress_bar_enabled": false, "large": false,
        "emojis": [], "stickers": [], "features": [], "voice_states": [], "presences": [],
        "stage_instances": [], "guild_scheduled_events": [],
    });
    let contents = json!({
        "id": id.to_string(), "name": "Manor", "owner_id": ADMIN.id.to_string(), "roles": roles,
        "joined_at": LONG_AGO, "member_count": 5, "members": [member(&Ledger::default(), BOT)],
        "channels": channels(&[HALL, YARD, FORUM, UNLISTED]),
        "threads": channels(&[Room::Thread(1)]),
    });
    with(settings, contents)
}

pub fn message(post: &Post) -> Value {
    let components = &post.latest().params["components"];
    json!({
        "id": post.id.to_string(), "channel_id": channel_id(post.room).to_string(), "type": 0,
        "author": user(post.author), "content": post.text(), "timestamp": post.at,
        "edited_timestamp": null, "tts": false, "pinned": false, "flags": 0,
        "mention_everyone": false, "mentions": [], "mention_roles": [], "attachments": [],
        "embeds": [], "components": components.as_array().cloned().unwrap_or_default(),
    })
}

pub fn attachment(file: &Upload, url: &str) -> Value {
    json!({
        "id": "1", "filename": file.name, "content_type": file.media_type, "size": file.bytes.len(),
        "url": url, "proxy_url": url,
    })
}

pub fn message_event(ledger: &Ledger, post: &Post, mention: bool) -> Value {
    let mut event = with(message(post), json!({"channel_type": channel(post.room)["type"]}));
    if mention {
        event["content"] = format!("<@{}> {}", BOT.id, post.text()).into();
        event["mentions"] = json!([user(BOT)]);
    }
    if let Some(parent) = post.reply_to.and_then(|id| ledger.post(id)) {
        event["type"] = 19.into();
        event["referenced_message"] = message(parent);
        event["message_reference"] = json!({"type": 0, "message_id": parent.id.to_string(), "channel_id": event["channel_id"]});
    }
    if let Some(guild) = guild_id(post.room) {
        event["guild_id"] = guild.to_string().into();
        event["member"] = member(ledger, post.author);
        event["member"].as_object_mut().unwrap().remove("user");
    }
    event
}

/// Its token is its id.
pub fn interaction(
    ledger: &Ledger,
    id: i64,
    by: User,
    room: Room,
    pressed: Option<&Post>,
    data: Value,
) -> Value {
    let event = json!({
        "id": id.to_string(), "token": id.to_string(), "application_id": BOT.id.to_string(),
        "type": 2, "version": 1, "data": data, "locale": "en-US", "entitlements": [],
        "channel_id": channel_id(room).to_string(), "channel": channel(room),
        "app_permissions": "0", "attachment_size_limit": 10 << 20,
        "authorizing_integration_owners": {},
    });
    let sender = match guild_id(room) {
        Some(guild) => json!({
            "guild_id": guild.to_string(), "context": 0,
            "member": with(member(ledger, by), json!({"permissions": "0"})),
        }),
        None => json!({"user": user(by), "context": 1}),
    };
    let press = pressed.map_or(json!({}), |post| json!({"type": 3, "message": message(post)}));
    with(with(event, sender), press)
}
