//! The routes under `/api/v10`.

use std::collections::HashMap;

use axum::Json;
use axum::extract::{Path, Query, Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use regex::Regex;
use serde_json::{Value, json};

use super::payload::{self, with};
use super::{Discord, TOKEN};
use crate::support::ledger::{Call, Ledger, Op, Refusal, Version, items, number, string};
use crate::support::{BOT, OPENED_THREAD, Room, User, form};

/// `Null` stands for 204.
type Outcome = Result<Value, Refusal>;

pub async fn download(
    State(fake): State<Discord>,
    Path(id): Path<usize>,
    headers: HeaderMap,
) -> Response {
    let mut ledger = fake.ledger.lock();
    if headers.contains_key("authorization") {
        ledger.violation("the token was sent to the host of an attachment");
    }
    ledger.files[id].clone().download()
}

pub async fn request(
    State(fake): State<Discord>,
    Path(path): Path<String>,
    verb: Method,
    headers: HeaderMap,
    Query(query): Query<HashMap<String, String>>,
    request: Request,
) -> Response {
    let route: Vec<_> = [verb.as_str()].into_iter().chain(path.split('/')).collect();
    // Never open to a fault: without this answer, serenity would dial the real Discord.
    if let ["GET", "gateway", ..] = route[..] {
        let limit = json!({"total": 99, "remaining": 99, "reset_after": 0, "max_concurrency": 1});
        let shards = fake.ledger.lock().shards.unwrap_or(1);
        // A test names another address in the query of `api_url`.
        let url = query.get("gateway").cloned().unwrap_or_else(|| fake.socket_url());
        let answer = json!({"url": url, "shards": shards, "session_start_limit": limit});
        return Json(answer).into_response();
    }
    let params = if verb == Method::GET { json!(query) } else { form::params(request).await };
    let op = match route[..] {
        ["POST", "channels", _, "messages"] => Op::Send,
        ["PATCH", "channels", _, "messages", _] => Op::Edit,
        ["DELETE", "channels", _, "messages", _] => Op::Delete,
        ["POST", "channels", _, "typing"] => Op::Typing,
        ["GET", "guilds", _, "members", _] => Op::Lookup,
        ["GET", "channels", _, "messages"] => Op::History,
        _ => Op::Other,
    };
    let room = if let [_, "channels", channel, ..] = route[..] {
        payload::room(id(channel))
    } else {
        None
    };
    let authorised = matches!(route[1], "interactions" | "webhooks")
        || headers.get("authorization").is_some_and(|it| *it == format!("Bot {TOKEN}"));
    let call = Call { op, name: format!("{verb} /{path}"), room, params: params.clone() };
    let outcome = fake.ledger.lock().handle(call, |ledger| {
        if !authorised {
            return Err(Refusal::new(401, "401: Unauthorized"));
        }
        if let Some((house, reason)) = ledger.house.as_mut().zip(headers.get("x-audit-log-reason"))
        {
            house.reasons.push(reason.to_str().unwrap().into());
        }
        super::moderation::answer(ledger, &route, room, &params)
            .unwrap_or_else(|| answer(&fake, ledger, &route, room, &params))
    });
    match outcome {
        Ok(Value::Null) => StatusCode::NO_CONTENT.into_response(),
        Ok(value) => Json(value).into_response(),
        Err(refusal) => refuse(&refusal),
    }
}

fn refuse(refusal: &Refusal) -> Response {
    let code = match refusal.reason.as_str() {
        "Unknown Message" => 10008,
        "Unknown Webhook" => 10015,
        _ => refusal.code,
    };
    let mut body = json!({"message": refusal.reason, "code": code});
    let mut headers = HeaderMap::new();
    if let Some(seconds) = refusal.retry_after {
        body = with(body, json!({"retry_after": seconds as f64, "global": false}));
        headers.insert("retry-after", seconds.into());
    }
    (StatusCode::from_u16(refusal.status).unwrap(), headers, Json(body)).into_response()
}

fn answer(
    fake: &Discord,
    ledger: &mut Ledger,
    route: &[&str],
    room: Option<Room>,
    params: &Value,
) -> Outcome {
    match (route, room) {
        (["GET", "users", "@me"], _) => Ok(payload::user(BOT)),
        (["GET", .., "applications", "@me"], _) => Ok(json!({
            "id": BOT.id.to_string(), "name": BOT.name, "description": "", "verify_key": "0",
            "bot_public": false, "bot_require_code_grant": false, "flags": 1 << 19,
        })),
        (["GET", "applications", .., "commands"], _) => Ok(ledger.commands.clone().into()),
        (["PUT", "applications", .., "commands"], _) => register(ledger, params),
        (["GET", "guilds", guild, "roles"], _) => {
            let wardens =
                json!({"id": payload::ROLE.to_string(), "name": "Wardens", "mentionable": false});
            Ok(json!([{"id": guild, "permissions": "309237746688"}, wardens]))
        }
        (["GET", "guilds", _, "channels"], _) => Ok(json!([payload::channel(Room::Group(0))])),
        (["GET", "guilds", guild, "members", user], _) => {
            let member = payload::member(ledger, User::new(id(user), "Someone"));
            Ok(with(member, json!({"guild_id": guild})))
        }
        (["GET", "channels", _], Some(room)) => Ok(payload::channel(room)),
        (["GET", "channels", channel, "messages"], Some(_)) => {
            let before = number(&params["before"]).unwrap_or(i64::MAX);
            let older = fake
                .history(&json!(channel))
                .into_iter()
                .filter(|it| number(&it["id"]) < Some(before));
            Ok(older.take(number(&params["limit"]).unwrap_or(50) as usize).collect())
        }
        (["GET", "channels", channel, "messages", message], Some(_)) => {
            let found = fake.history(&json!(channel)).into_iter().find(|it| it["id"] == *message);
            found.ok_or(Refusal::new(404, "Unknown Message"))
        }
        (["POST", "channels", _, .., "threads"], Some(_)) => open_thread(ledger, params),
        (["POST", "channels", _, "typing"], Some(_)) => Ok(Value::Null),
        (["POST", "channels", _, "messages"], _)
            if ledger.forbids_uploads && params.get("upload").is_some() =>
        {
            Err(Refusal { code: 50013, ..Refusal::new(403, "Missing Permissions") })
        }
        (["POST", "channels", _, "messages"], Some(room)) => {
            let twin = ledger.posts.iter().find(|post| {
                params["enforce_nonce"] == true
                    && post.versions[0].params["nonce"] == params["nonce"]
            });
            if let Some(twin) = twin {
                return Ok(payload::message(twin));
            }
            let version = version(params).map_err(|reason| ledger.violation(reason))?;
            let reply_to = number(&params["message_reference"]["message_id"]);
            let post = ledger.add(BOT, room, reply_to, version);
            fake.echo(ledger, "MESSAGE_CREATE", &post);
            Ok(payload::message(&post))
        }
        (["PATCH", "channels", _, "messages", message], _) => edit(ledger, id(message), params),
        (["DELETE", "channels", _, "messages", message], _) => delete(ledger, id(message)),
        (["POST", "interactions", _, token, "callback"], _) => {
            callback(fake, ledger, id(token), params)
        }
        ([verb, "webhooks", _, token, rest @ ..], _) => {
            follow_up(fake, ledger, verb, id(token), rest.last().copied(), params)
        }
        _ => Err(ledger.violation(&format!("the fake has no route {route:?}"))),
    }
}

/// In a forum, the request holds the first message too.
fn open_thread(ledger: &mut Ledger, params: &Value) -> Outcome {
    if !(1..=100).contains(&string(&params["name"]).chars().count()) {
        return Err(ledger.violation("a thread's name must have 1 to 100 characters"));
    }
    if let Some(first) = params.get("message") {
        let version = version(first).map_err(|reason| ledger.violation(reason))?;
        ledger.add(BOT, OPENED_THREAD, None, version);
    }
    Ok(payload::channel(OPENED_THREAD))
}

fn register(ledger: &mut Ledger, params: &Value) -> Outcome {
    ledger.commands.clear();
    for command in items(params) {
        let allowed = if command["type"] == 3 { 0..=0 } else { 1..=100 };
        if !allowed.contains(&string(&command["description"]).chars().count()) {
            return Err(ledger.violation(
                "a command's description must have 1 to 100 characters, and a menu's none",
            ));
        } else if !items(&command["options"]).is_sorted_by_key(|it| it["required"] != true) {
            return Err(ledger.violation("required options must come before the others"));
        }
        let id = ledger.next_id().to_string();
        let application = BOT.id.to_string();
        let made = json!({"id": id, "application_id": application, "version": "1"});
        ledger.commands.push(with(command.clone(), made));
    }
    Ok(ledger.commands.clone().into())
}

fn callback(fake: &Discord, ledger: &mut Ledger, token: i64, params: &Value) -> Outcome {
    let mut interactions = fake.interactions.lock();
    let it = interactions.get_mut(&token).ok_or(Refusal::new(404, "Unknown interaction"))?;
    if !ledger.acknowledged.insert(token) {
        return Err(ledger.violation("an interaction takes one callback"));
    }
    it.original = Some(match (params["type"].as_u64(), it.pressed) {
        (Some(4), _) => {
            let version = version(&params["data"]).map_err(|reason| ledger.violation(reason))?;
            ledger.add(BOT, it.room, None, version).id
        }
        // Deferred: a placeholder without text, which the first edit or follow-up fills.
        (Some(5), _) => {
            let placeholder = Version { params: params["data"].clone(), ..Version::default() };
            ledger.add(BOT, it.room, None, placeholder).id
        }
        (Some(6), Some(pressed)) => pressed,
        (Some(7), Some(pressed)) => edit(ledger, pressed, &params["data"]).map(|_| pressed)?,
        _ => return Err(ledger.violation("that callback type does not fit the interaction")),
    });
    Ok(Value::Null)
}

fn follow_up(
    fake: &Discord,
    ledger: &mut Ledger,
    verb: &str,
    token: i64,
    message: Option<&str>,
    params: &Value,
) -> Outcome {
    let known = fake.interactions.lock().get(&token).and_then(|it| Some((it.room, it.original?)));
    let (room, original) = known.ok_or(Refusal::new(404, "Unknown Webhook"))?;
    let target = message.filter(|it| *it != "@original").map_or(original, id);
    let deferred = ledger.post(original).is_some_and(|post| post.text().is_empty());
    match verb {
        "POST" if !deferred => {
            let version = version(params).map_err(|reason| ledger.violation(reason))?;
            Ok(payload::message(&ledger.add(BOT, room, None, version)))
        }
        "POST" | "PATCH" => edit(ledger, target, params),
        "DELETE" => delete(ledger, target),
        _ => Err(ledger.violation("the fake cannot read a follow-up back")),
    }
}

fn edit(ledger: &mut Ledger, id: i64, params: &Value) -> Outcome {
    let old = ledger.own_post(id).ok_or(Refusal::new(404, "Unknown Message"))?.latest();
    // A field that an edit leaves out keeps its value.
    let kept = json!({"content": old.text, "components": old.params["components"]});
    let version =
        version(&with(kept, params.clone())).map_err(|reason| ledger.violation(reason))?;
    let post = ledger.own_post(id).unwrap();
    post.versions.push(version);
    Ok(payload::message(post))
}

fn delete(ledger: &mut Ledger, id: i64) -> Outcome {
    ledger.own_post(id).ok_or(Refusal::new(404, "Unknown Message"))?.deleted = true;
    Ok(Value::Null)
}

/// Reads a message that the bot wrote, and holds it to Discord's limits.
fn version(params: &Value) -> Result<Version, &'static str> {
    let text = string(&params["content"]);
    let buttons: Vec<_> = items(&params["components"])
        .iter()
        .flat_map(|row| items(&row["components"]))
        .map(|button| (string(&button["label"]), string(&button["custom_id"])))
        .collect();
    if (text.trim().is_empty() && params.get("upload").is_none()) || text.chars().count() > 2000 {
        return Err("the content must have 1 to 2000 characters");
    } else if params.get("upload").is_some_and(|it| it["field"] != "files[0]") {
        return Err("an upload must be in the field files[0]");
    } else if items(&params["upload"]["bytes"]).len() > 20 << 20 {
        return Err("a file has 20 MiB at most");
    } else if string(&params["nonce"]).len() > 25 {
        return Err("a nonce has 25 characters at most");
    } else if buttons.iter().any(|(_, data)| !(1..=100).contains(&data.len())) {
        return Err("a custom_id must have 1 to 100 characters");
    }
    let allowed = &params["allowed_mentions"];
    let notifies = |mention: &&str| {
        let kind = match mention.get(..3) {
            Some("<@&") => "roles",
            _ if mention.starts_with('<') => "users",
            _ => "everyone",
        };
        let target = mention.trim_matches(|c: char| !c.is_ascii_digit());
        allowed.is_null()
            || items(&allowed["parse"]).contains(&kind.into())
            || items(&allowed[kind]).iter().any(|it| number(it) == target.parse().ok())
    };
    let mention = Regex::new(r"@everyone|@here|<@[!&]?[0-9]+>").unwrap();
    let pings =
        mention.find_iter(&text).map(|it| it.as_str()).filter(notifies).map(Into::into).collect();
    Ok(Version { text, buttons, pings, params: params.clone() })
}

fn id(text: &str) -> i64 {
    text.parse().unwrap_or(0)
}
