//! The routes that act on members and messages, with Discord's rules.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::payload::{self, GUILD, ROLE, with};
use crate::support::cast::*;
use crate::support::house::{House, OWNER, Resident, Standing};
use crate::support::ledger::{Ledger, Refusal, Version, items, number, string};

/// View Channel, Send Messages, Add Reactions and Create Polls.
const USUAL: u64 = 1 << 10 | 1 << 11 | 1 << 6 | 1 << 49;
/// Kick, Ban, Manage Messages, Manage Roles, Timeout and Pin.
const MODERATING: u64 = 1 << 1 | 1 << 2 | 1 << 13 | 1 << 28 | 1 << 40 | 1 << 51;
/// Each rank is a role, whose id is this and the rank.
pub const RANKS: i64 = 3000;

/// `None` for a route that is not one of these.
pub fn answer(
    ledger: &mut Ledger,
    route: &[&str],
    room: Option<Room>,
    params: &Value,
) -> Option<Result<Value, Refusal>> {
    let house = ledger.house.as_mut()?;
    let id = |text: &str| text.parse().unwrap_or(0);
    Some(match route {
        ["GET", "guilds", _] => Ok(
            json!({"id": GUILD.to_string(), "owner_id": OWNER.id.to_string(), "roles": roles(house)}),
        ),
        ["GET", "guilds", _, "roles"] => Ok(roles(house)),
        ["GET", "guilds", _, "members", user] => house
            .find(id(user))
            .filter(|it| it.is_member())
            .map(|it| member(it))
            .ok_or(refusal(404, 10007)),
        ["GET", "users", user] if *user != "@me" => {
            house.find(id(user)).map(|it| payload::user(it.user)).ok_or(refusal(404, 10013))
        }
        [verb, "guilds", _, kind, user, rest @ ..] if *verb != "GET" => {
            let target = house.within_reach(id(user)).ok_or(refusal(403, 50013));
            target
                .and_then(|it| act_on(it, [verb, kind], rest.last().map(|role| id(role)), params))
                .map(|()| Value::Null)
        }
        ["POST", "channels", _, "messages"] if params.get("poll").is_some() => {
            let poll = &params["poll"];
            house.polls.push((string(&poll["question"]["text"]), items(&poll["answers"]).len()));
            Ok(payload::message(&ledger.add(BOT, room?, None, Version::default())))
        }
        [verb, "channels", _, "messages", message, "reactions", emoji, "@me"] => {
            house.reactions.retain(|(at, _)| *at != id(message));
            house.reactions.extend((*verb == "PUT").then(|| (id(message), emoji.to_string())));
            Ok(Value::Null)
        }
        [_, "channels", _, "messages", "pins", _]
        | ["POST", "channels", _, "messages", "bulk-delete"]
            if !house.bot_has_rights =>
        {
            Err(refusal(403, 50013))
        }
        [verb, "channels", _, "messages", "pins", message] => {
            house.pinned.retain(|it| *it != id(message));
            house.pinned.extend((*verb == "PUT").then(|| id(message)));
            Ok(Value::Null)
        }
        ["POST", "channels", _, "messages", "bulk-delete"] => {
            let ids: Vec<_> = items(&params["messages"]).iter().filter_map(number).collect();
            let oldest = Timestamp::now() - SignedDuration::from_hours(14 * 24);
            if !(2..=100).contains(&ids.len())
                || ids.iter().any(|&id| ledger.post(id).is_some_and(|it| it.at < oldest))
            {
                return Some(Err(
                    ledger.violation("a bulk deletion takes 2 to 100 messages under 14 days old")
                ));
            }
            delete(ledger, room, &ids)
        }
        ["DELETE", "channels", _, "messages", message] => delete(ledger, room, &[id(message)]),
        ["GET", "channels", _, "messages", message] if ledger.post(id(message)).is_none() => {
            Err(refusal(404, 10008))
        }
        _ => return None,
    })
}

fn act_on(
    target: &mut Resident,
    route: [&str; 2],
    role: Option<i64>,
    params: &Value,
) -> Result<(), Refusal> {
    match (route, role) {
        (["PUT", "bans"], _) => target.standing = Standing::Banned,
        (["DELETE", "bans"], _) if target.standing == Standing::Banned => {
            target.standing = Standing::Absent
        }
        (["DELETE", "bans"], _) => return Err(refusal(404, 10026)),
        _ if !target.is_member() => return Err(refusal(404, 10007)),
        (["PUT", _], Some(role)) => target.roles.push(role),
        (["DELETE", _], Some(role)) => target.roles.retain(|it| *it != role),
        (["DELETE", _], None) => target.standing = Standing::Absent,
        _ => {
            let until = params["communication_disabled_until"]
                .as_str()
                .map(|it| it.parse::<Timestamp>().unwrap());
            if until > Some(Timestamp::now() + SignedDuration::from_hours(28 * 24)) {
                return Err(refusal(400, 50035));
            }
            target.standing = until.map_or(Standing::Member, Standing::MutedUntil);
        }
    }
    Ok(())
}

fn delete(ledger: &mut Ledger, room: Option<Room>, ids: &[i64]) -> Result<Value, Refusal> {
    let here =
        ledger.posts.iter_mut().filter(|post| Some(post.room) == room && ids.contains(&post.id));
    here.for_each(|post| post.deleted = true);
    Ok(Value::Null)
}

fn roles(house: &House) -> Value {
    let role = |id: i64, name: &str, position: i64, permissions: u64| json!({"id": id.to_string(), "name": name, "position": position, "permissions": permissions.to_string()});
    let ranked = house.residents.iter().filter(|it| it.rank > 0).map(|it| {
        role(
            RANKS + it.rank,
            "Moderators",
            it.rank,
            if it.user != BOT || house.bot_has_rights { MODERATING } else { 0 },
        )
    });
    ranked.chain([role(GUILD, "@everyone", 0, USUAL), role(ROLE, "Wardens", 1, 0)]).collect()
}

fn member(resident: &Resident) -> Value {
    let roles =
        resident.roles.iter().copied().chain((resident.rank > 0).then_some(RANKS + resident.rank));
    let until =
        if let Standing::MutedUntil(until) = resident.standing { Some(until) } else { None };
    let more = json!({"roles": Value::from_iter(roles.map(|id| id.to_string())), "communication_disabled_until": until});
    with(payload::member(&Ledger::default(), resident.user), more)
}

fn refusal(status: u16, code: u32) -> Refusal {
    Refusal { code, ..Refusal::new(status, "Refused") }
}
