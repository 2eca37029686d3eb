//! The Bot API's methods.

use axum::Json;
use axum::extract::{Path, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use regex::Regex;
use serde_json::{Value, json};

use super::payload::{FIRST_TOPIC, chat_id, message, room, user};
use super::{Telegram, bot_id};
use crate::support::ledger::{Call, Ledger, Op, Refusal, Version, items, number, string};
use crate::support::{BOT, FORUM, User, form};

pub async fn download(
    State(fake): State<Telegram>,
    Path((bot, id)): Path<(String, usize)>,
) -> Response {
    if bot_id(&bot).is_none() {
        return StatusCode::NOT_FOUND.into_response();
    }
    fake.ledger.lock().files[id].clone().download()
}

pub async fn request(
    State(fake): State<Telegram>,
    Path((bot, method)): Path<(String, String)>,
    request: Request,
) -> (StatusCode, Json<Value>) {
    let params = form::params(request).await;
    let op = match method.as_str() {
        "sendMessage" | "sendDocument" => Op::Send,
        "getUpdates" => Op::Poll,
        "editMessageText" => Op::Edit,
        "deleteMessage" => Op::Delete,
        "sendChatAction" => Op::Typing,
        "getChatAdministrators" => Op::Lookup,
        _ => Op::Other,
    };
    let call = Call { op, name: method.clone(), room: room(&params), params: params.clone() };
    let result = fake.ledger.lock().handle(call, |ledger| match bot_id(&bot) {
        Some(id) => super::moderation::answer(ledger, &method, &params)
            .unwrap_or_else(|| answer(ledger, User { id, ..BOT }, &method, &params)),
        None => Err(Refusal::new(401, "Unauthorized")),
    });
    let result = match result {
        Ok(_) if method == "getUpdates" => fake.poll(&params).await,
        Ok(_) if method == "getWebhookInfo" => json!({"url": fake.queue.borrow().webhook}),
        Ok(result) if method == "setWebhook" => {
            fake.queue.send_modify(|queue| queue.webhook = string(&params["url"]));
            result
        }
        Ok(result) => result,
        Err(Refusal { status, reason, retry_after, moved_to, .. }) => {
            let mut body = json!({"ok": false, "error_code": status, "description": reason});
            if let Some(seconds) = retry_after {
                body["parameters"] = json!({"retry_after": seconds});
            }
            if let Some(id) = moved_to {
                body["parameters"] = json!({"migrate_to_chat_id": id});
            }
            return (StatusCode::from_u16(status).unwrap(), Json(body));
        }
    };
    (StatusCode::OK, Json(json!({"ok": true, "result": result})))
}

fn answer(ledger: &mut Ledger, bot: User, method: &str, params: &Value) -> Result<Value, Refusal> {
    let bad = |reason: &str| Refusal::new(400, &format!("Bad Request: {reason}"));
    let target = number(&params["message_id"]).unwrap_or(0);
    if let Some((_, to)) = ledger.moved.filter(|(from, _)| room(params) == Some(*from)) {
        let refusal = bad("group chat was upgraded to a supergroup chat");
        return Err(Refusal { moved_to: Some(chat_id(to)), ..refusal });
    }
    match method {
        "getMe" => {
            let mut me = user(BOT);
            me["id"] = bot.id.into();
            me["can_read_all_group_messages"] = (!ledger.privacy_mode).into();
            return Ok(me);
        }
        "getFile" => {
            let id = number(&params["file_id"]).ok_or_else(|| bad("invalid file_id"))?;
            // An upload that is named by an absolute path stands for a server in `--local` mode.
            let name = &ledger.files[id as usize].name;
            let path = if name.starts_with('/') { name.clone() } else { format!("files/{id}") };
            return Ok(json!({"file_id": id.to_string(), "file_path": path}));
        }
        "sendDocument" if params["upload"]["field"] != "document" => {
            return Err(ledger.violation("there is no document in the request"));
        }
        "sendDocument" if ledger.forbids_uploads => {
            return Err(bad("not enough rights to send documents to the chat"));
        }
        "sendDocument" if !(1..=50_000_000).contains(&items(&params["upload"]["bytes"]).len()) => {
            return Err(ledger.violation("a document must have 1 byte to 50 MB"));
        }
        "sendMessage"
            if params.get("ephemeral_message_parameters").is_some()
                && !ledger.badged.contains(&BOT) =>
        {
            return Err(bad("not enough rights to send ephemeral messages"));
        }
        "sendMessage" if items(&params["entities"]).iter().any(is_refused_link) => {
            return Err(bad("entity URL is invalid: Wrong HTTP URL"));
        }
        "getChatMember" => return Ok(json!({"status": "member", "user": user(BOT)})),
        "getChatAdministrators" => {
            let admin = |it: &User| json!({"status": "administrator", "user": user(*it)});
            return Ok(ledger.badged.iter().map(admin).collect());
        }
        "createForumTopic" if params["chat_id"] == chat_id(FORUM) => {
            return Ok(json!({"message_thread_id": FIRST_TOPIC + 99, "name": params["name"]}));
        }
        "createForumTopic" => {
            return Err(Refusal::new(400, "Bad Request: the chat is not a forum"));
        }
        "sendMessage" | "sendDocument" => {
            let room = room(params).ok_or_else(|| bad("chat not found"))?;
            let version = version(params).map_err(|reason| ledger.violation(reason))?;
            let reply_to = number(&params["reply_parameters"]["message_id"]);
            return Ok(message(&ledger.add(BOT, room, reply_to, version)));
        }
        "editMessageText" => {
            let version = version(params).map_err(|reason| ledger.violation(reason))?;
            let post = ledger.own_post(target).ok_or_else(|| bad("message to edit not found"))?;
            if (post.text(), &post.latest().buttons) == (&version.text, &version.buttons) {
                return Err(bad("message is not modified"));
            }
            post.versions.push(version);
            return Ok(message(post));
        }
        "deleteMessage" => {
            ledger.own_post(target).ok_or_else(|| bad("message to delete not found"))?.deleted =
                true;
        }
        "answerCallbackQuery" => ledger.acknowledged.extend(number(&params["callback_query_id"])),
        "setMyCommands" => ledger.commands = items(&params["commands"]).to_vec(),
        "getUpdates" | "sendChatAction" | "setWebhook" | "getWebhookInfo" | "deleteWebhook" => {}
        _ => return Err(ledger.violation(&format!("the fake has no method {method}"))),
    }
    Ok(json!(true))
}

/// Telegram refuses a host with no dot. One under `.invalid` stands for any other that it dislikes.
fn is_refused_link(entity: &Value) -> bool {
    let url = string(&entity["url"]).parse::<url::Url>().ok();
    let host = url.as_ref().filter(|url| url.scheme() != "tg").and_then(url::Url::host_str);
    host.is_some_and(|host| !host.contains('.') || host.ends_with(".invalid"))
}

/// Reads a message that the bot wrote, and holds it to Telegram's limits.
fn version(params: &Value) -> Result<Version, &'static str> {
    let (text, entities, most) = match params.get("upload") {
        None => (string(&params["text"]), items(&params["entities"]), 4096),
        Some(_) => (string(&params["caption"]), items(&params["caption_entities"]), 1024),
    };
    let units = |text: &str| text.encode_utf16().count() as u64;
    let range = |entity: &Value| {
        let offset = entity["offset"].as_u64().unwrap_or(0);
        offset..offset + entity["length"].as_u64().unwrap_or(0)
    };
    let buttons: Vec<_> = items(&params["reply_markup"]["inline_keyboard"])
        .iter()
        .flat_map(items)
        .map(|button| (string(&button["text"]), string(&button["callback_data"])))
        .collect();
    if (text.trim().is_empty() && params.get("upload").is_none()) || units(&text) > most {
        return Err("the text must have 1 to 4096 UTF-16 units, and a caption up to 1024");
    } else if !params["parse_mode"].is_null() {
        return Err("the fake takes entities, not a parse_mode");
    } else if entities.iter().map(range).any(|it| it.is_empty() || it.end > units(&text)) {
        return Err("an entity lies outside the text");
    } else if buttons.iter().any(|(_, data)| !(1..=64).contains(&data.len())) {
        return Err("callback data must have 1 to 64 bytes");
    }
    // Telegram itself finds an @username anywhere outside code.
    let in_code = |at: u64| {
        entities
            .iter()
            .any(|it| (it["type"] == "code" || it["type"] == "pre") && range(it).contains(&at))
    };
    let username = Regex::new(r"\B@[A-Za-z0-9_]{4,}").unwrap();
    let found = username.find_iter(&text).filter(|it| !in_code(units(&text[..it.start()])));
    let linked = entities
        .iter()
        .filter(|it| it["type"] == "text_mention" || string(&it["url"]).starts_with("tg://user"));
    let pings =
        found.map(|it| it.as_str().to_owned()).chain(linked.map(Value::to_string)).collect();
    Ok(Version { text, buttons, pings, params: params.clone() })
}
