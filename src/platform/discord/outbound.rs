//! The bodies of what is sent to Discord. No I/O.

use serde_json::{Value, json};

use crate::chat::text::first_chars;
use crate::chat::{Badge, Button, Colour, Mention, MessageId, Part};

/// An embed would fetch a model's URL, and whatever the model put into it.
const SUPPRESS_EMBEDS: u32 = 1 << 2;
pub const EPHEMERAL: u32 = 1 << 6;
const MOST_PINGS: usize = 100;
const BUTTONS_IN_A_ROW: usize = 5;
/// Within Discord's 100, however it counts.
const THREAD_NAME_CHARS: usize = 50;

/// Every send and edit is built here: one without `allowed_mentions` pings whoever its text names.
pub fn content(part: &Part, ephemeral: bool) -> Value {
    let mut users = Vec::new();
    let mut roles = Vec::new();
    for ping in part.pings.iter().take(MOST_PINGS) {
        let (list, id) = match ping {
            Mention::User(user, _) => (&mut users, user.id.to_string()),
            Mention::Role(Badge { id, .. }) => (&mut roles, id.to_string()),
        };
        // Discord refuses a list that names someone twice.
        if !list.contains(&id) {
            list.push(id);
        }
    }
    let rows = part.buttons.chunks(BUTTONS_IN_A_ROW).map(|row| {
        let buttons = row.iter().map(button);
        json!({ "type": 1, "components": buttons.collect::<Value>() })
    });
    json!({
        "content": part.text,
        "flags": SUPPRESS_EMBEDS | if ephemeral { EPHEMERAL } else { 0 },
        "allowed_mentions": { "parse": [], "users": users, "roles": roles, "replied_user": false },
        "components": rows.collect::<Value>(),
    })
}

fn button(button: &Button) -> Value {
    let style = match button.colour {
        None => 2,
        Some(Colour::Green) => 3,
        Some(Colour::Red) => 4,
    };
    json!({ "type": 2, "style": style, "label": button.label, "custom_id": button.data })
}

fn with_file(part: &Part) -> Value {
    let mut body = content(part, false);
    if let Some(file) = &part.file {
        body["attachments"] = json!([{ "id": 0, "filename": file.name }]);
    }
    body
}

/// The body that opens a post in a forum.
pub fn forum_post(part: &Part) -> Value {
    json!({ "name": thread_name(&part.text), "message": with_file(part) })
}

/// The first line with anything on it. Discord refuses an empty name.
pub fn thread_name(text: &str) -> &str {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty());
    first_chars(line.unwrap_or("…"), THREAD_NAME_CHARS)
}

/// The body of a new message. With `nonce`, Discord drops a repeat of it.
pub fn new_message(nonce: &str, reply_to: Option<MessageId>, part: &Part) -> Value {
    let mut body = with_file(part);
    body["nonce"] = nonce.into();
    body["enforce_nonce"] = true.into();
    if let Some(MessageId(id)) = reply_to {
        body["message_reference"] =
            json!({ "message_id": id.to_string(), "fail_if_not_exists": false });
    }
    body
}
