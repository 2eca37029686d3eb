//! The bodies of what is sent to Discord. No I/O.

use serde_json::{Value, json};

use crate::chat::{CommandName, Envelope, Mention, MessageId, Part};

/// An embed would fetch a model's URL, and whatever the model put into it.
const SUPPRESS_EMBEDS: u32 = 1 << 2;
pub const EPHEMERAL: u32 = 1 << 6;
const MOST_PINGS: usize = 100;
const BUTTONS_IN_A_ROW: usize = 5;

/// Every send and edit is built here: one without `allowed_mentions` pings whoever its text names.
pub fn content(part: &Part, ephemeral: bool) -> Value {
    let (mut users, mut roles) = (Vec::new(), Vec::new());
    for ping in part.pings.iter().take(MOST_PINGS) {
        let (list, id) = match ping {
            Mention::User(user, _) => (&mut users, user.id.to_string()),
            Mention::DiscordRole(id) => (&mut roles, id.to_string()),
        };
        // Discord refuses a list that names someone twice.
        if !list.contains(&id) {
            list.push(id);
        }
    }
    let rows = part.buttons.chunks(BUTTONS_IN_A_ROW).map(|row| {
        let buttons = (row.iter())
            .map(|it| json!({ "type": 2, "style": 2, "label": it.label, "custom_id": it.data }));
        json!({ "type": 1, "components": buttons.collect::<Value>() })
    });
    json!({
        "content": part.text,
        "flags": SUPPRESS_EMBEDS | if ephemeral { EPHEMERAL } else { 0 },
        "allowed_mentions": { "parse": [], "users": users, "roles": roles, "replied_user": false },
        "components": rows.collect::<Value>(),
    })
}

pub fn new_message(envelope: &Envelope, part: &Part) -> Value {
    let mut body = content(part, false);
    body["nonce"] = envelope.nonce.as_str().into();
    body["enforce_nonce"] = true.into();
    if let Some(MessageId(id)) = envelope.reply_to {
        body["message_reference"] =
            json!({ "message_id": id.to_string(), "fail_if_not_exists": false });
    }
    body
}

pub fn commands() -> Value {
    let command = |command: &CommandName| {
        let option = command.argument().map(|(name, required)| {
            json!({ "type": 3, "name": name, "description": command.summary(), "required": required })
        });
        json!({
            "type": 1,
            "name": command.as_str(),
            "description": command.summary(),
            "options": Value::from_iter(option),
            // In servers and the bot's own DMs, so that a place without a server is always a DM.
            "contexts": [0, 1],
            "integration_types": [0],
        })
    };
    CommandName::ALL.iter().map(command).collect()
}
