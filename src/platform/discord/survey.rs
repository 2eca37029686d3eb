//! Asks how people stand in a server. Nothing is kept, since a right must be that of the moment.

use std::cmp::Reverse;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use reqwest::Method;
use serde_json::Value;

use super::bot::Discord;
use super::codes::{UNKNOWN_MEMBER, UNKNOWN_USER};
use super::permissions::{PRIVILEGES, behind, bits, held, items, text};
use super::rest::{Failure, Rest, Route};
use crate::chat::{
    Authority, Name, NativeId, Place, PlatformRole, Right, SendError, Survey, UserId,
};
use crate::platform::retry::repeat;

const THREADS: [u8; 3] = [10, 11, 12];

/// A server, as it bears on one of its channels.
struct Server {
    guild: Value,
    overwrites: Value,
    me: String,
    /// The ids of its roles, lowest first.
    ladder: Vec<NativeId>,
}

/// How the bot and `people` stand in `place`.
pub async fn survey(
    discord: &Discord,
    place: &Place,
    people: &[UserId],
) -> Result<Survey, SendError> {
    if place.is_dm() {
        let people = people.iter().map(|&id| (id, Authority::in_a_dm())).collect();
        return Ok(Survey { bot: Authority::in_a_dm(), people, ..Survey::default() });
    }
    let rest = &*discord.rest;
    let server = Server::of(discord, place).await?;
    let ids = people.iter().map(|it| it.id.to_string()).chain([server.me.clone()]);
    let mut found = try_join_all(ids.map(|id| server.authority(rest, id))).await?;
    let bot = found.pop().flatten().unwrap_or_default();
    let people = people.iter().zip(found).filter_map(|(&id, found)| Some((id, found?))).collect();
    let can_be_given = |role: &&Value| role["managed"] != true && role["id"] != server.guild["id"];
    let roles = items(&server.guild["roles"]).filter(can_be_given).filter_map(|role| {
        let id = number(&role["id"])?;
        let is_privileged = bits(&role["permissions"]).intersects(PRIVILEGES);
        Some((
            id,
            PlatformRole {
                name: Name::new(text(&role["name"])),
                rank: server.rank(id),
                is_privileged,
            },
        ))
    });
    Ok(Survey { bot, people, roles: roles.collect() })
}

impl Server {
    async fn of(discord: &Discord, place: &Place) -> Result<Self, SendError> {
        let rest = &*discord.rest;
        let mut channel = get(
            rest,
            "channel",
            place.address.chat.id,
            format!("channels/{}", place.address.chat.id),
        )
        .await?;
        // A thread has its channel's overwrites.
        if let Some(parent) = number(&channel["parent_id"])
            .filter(|_| THREADS.iter().any(|kind| channel["type"] == *kind))
        {
            channel = get(rest, "channel", parent, format!("channels/{parent}")).await?;
        }
        let id = number(&channel["guild_id"])
            .or(place.server)
            .ok_or_else(|| SendError::Rejected("it is in no server".into()))?;
        let guild = get(rest, "guild", id, format!("guilds/{id}")).await?;
        let known = discord.directory.lock().me();
        let me = match known {
            Some(me) => me.0.to_string(),
            None => text(&get(rest, "me", id, "users/@me".into()).await?["id"]).to_owned(),
        };
        // Of two roles with one position, the older is the higher.
        let rung = |role: &Value| {
            Some((
                role["id"] != guild["id"],
                role["position"].as_i64(),
                Reverse(number(&role["id"])?),
            ))
        };
        let mut rungs: Vec<_> = items(&guild["roles"]).filter_map(rung).collect();
        rungs.sort();
        let ladder = rungs.into_iter().map(|(_, _, Reverse(id))| id).collect();
        Ok(Self { overwrites: channel["permission_overwrites"].take(), guild, me, ladder })
    }

    fn rank(&self, role: NativeId) -> i64 {
        self.ladder.iter().position(|it| *it == role).unwrap_or(0) as i64
    }

    /// `None` if there is no such account.
    async fn authority(&self, rest: &Rest, user: String) -> Result<Option<Authority>, SendError> {
        let guild = text(&self.guild["id"]);
        let major = number(&self.guild["id"]).unwrap_or(NativeId::new(0));
        let member = get(rest, "member", major, format!("guilds/{guild}/members/{user}")).await?;
        if member.is_null() {
            let account = get(rest, "user", major, format!("users/{user}")).await?;
            return Ok((!account.is_null())
                .then(|| Authority { name: name(&member, &account), ..Authority::default() }));
        }
        let is_owner = self.guild["owner_id"] == user;
        let held = held(guild, &member, &self.guild["roles"], &self.overwrites);
        let muted_until = text(&member["communication_disabled_until"]).parse::<Timestamp>();
        let is_muted = muted_until.is_ok_and(|it| it > Timestamp::now()) && !held.administrator();
        let holds = |right: &Right| is_owner || (!is_muted && held.contains(behind(*right).0));
        let roles: Vec<_> = items(&member["roles"]).filter_map(number).collect();
        Ok(Some(Authority {
            name: name(&member, &member["user"]),
            is_member: true,
            is_protected: is_owner || user == self.me,
            rank: if is_owner {
                i64::MAX
            } else {
                roles.iter().map(|&it| self.rank(it)).max().unwrap_or(0)
            },
            rights: Right::ALL.into_iter().filter(holds).collect(),
            roles,
        }))
    }
}

/// Null for a member or a user that does not exist.
async fn get(
    rest: &Rest,
    name: &'static str,
    major: NativeId,
    path: String,
) -> Result<Value, SendError> {
    let route = Route::new(name, Method::GET, major.number(), path);
    repeat(2, || async {
        match rest.fetch(&route, None).await {
            Err(Failure { code: UNKNOWN_MEMBER | UNKNOWN_USER, .. }) => Ok(Value::Null),
            answer => Ok(answer?),
        }
    })
    .await
}

fn number(id: &Value) -> Option<NativeId> {
    text(id).parse().ok()
}

fn name(member: &Value, user: &Value) -> Name {
    let names =
        [&member["nick"], &user["global_name"], &user["username"]].map(|it| Name::new(text(it)));
    names.into_iter().find(|it| !it.as_str().is_empty()).unwrap_or_default()
}
