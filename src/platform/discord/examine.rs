//! Looks the bot's set-up over without logging in to the gateway.

use reqwest::Method;
use serde_json::Value;
use serenity::model::permissions::Permissions;

use super::bot::Discord;
use super::permissions::{behind, held, items, text};
use super::rest::{Rest, Route};
use super::socket::{REMEDY, Socket};
use crate::chat::{Account, Finding, Health, NativeId, Right, SendError, Stopped};

/// The least that every feature needs.
const NEEDED: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::CREATE_PUBLIC_THREADS)
    .union(Permissions::READ_MESSAGE_HISTORY)
    .union(Permissions::ATTACH_FILES);
/// For a verified application, and for one that is not.
const MESSAGE_CONTENT: u64 = 1 << 18 | 1 << 19;
const TEXT_CHANNELS: [u64; 3] = [0, 5, 15];

/// Why a request of the check-up failed.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error(transparent)]
    BadToken(Stopped),
    #[error(transparent)]
    Request(SendError),
}

async fn get(rest: &Rest, path: String) -> Result<Value, CheckError> {
    let answer = rest.fetch(&Route::new("examine", Method::GET, 0, path), None).await;
    answer.map_err(|failure| {
        if rest.is_unauthorized() {
            CheckError::BadToken(rest.bad_token())
        } else {
            CheckError::Request(failure.error)
        }
    })
}

/// The bot's name, and the link that invites it.
pub async fn account(rest: &Rest) -> Result<Account, CheckError> {
    let application = get(rest, "oauth2/applications/@me".into()).await?;
    Ok(Account {
        name: text(&application["name"]).to_owned(),
        invite: invitation(&application, NEEDED),
    })
}

fn invitation(application: &Value, permissions: Permissions) -> String {
    let query = format!(
        "client_id={}&scope=bot+applications.commands&permissions={}",
        text(&application["id"]),
        permissions.bits()
    );
    format!("https://discord.com/oauth2/authorize?{query}")
}

/// Whether the bot holds `rights` in each channel of `guilds` that it can write in. `examine` tells
/// of a server that cannot be read.
pub async fn rights(rest: &Rest, guilds: &[NativeId], rights: &[Right]) -> Vec<Finding> {
    let Ok(application) = get(rest, "oauth2/applications/@me".into()).await else {
        return Vec::new();
    };
    let link =
        invitation(&application, rights.iter().map(|&it| behind(it).0).chain([NEEDED]).collect());
    let mut findings = vec![Finding::new(
        "Discord rights",
        Health::Ok,
        format!("this link grants those that the rules need: {link}"),
    )];
    for guild in guilds {
        let Ok(server) = server(rest, guild.number()).await else { continue };
        let written_in: Vec<_> =
            server.channels.iter().filter(|(_, held)| held.send_messages()).collect();
        let lacks = rights.iter().filter_map(|&right| {
            let (permission, name) = behind(right);
            match &written_in
                .iter()
                .filter(|(_, held)| !held.contains(permission))
                .collect::<Vec<_>>()[..]
            {
                [] => None,
                all if all.len() == written_in.len() => Some(name.to_owned()),
                [(channel, _), ..] => Some(format!("{name} (in #{channel}, for one)")),
            }
        });
        let lacks = lacks.collect::<Vec<_>>().join(", ");
        if !lacks.is_empty() {
            let detail = format!("the rules need rights that the bot lacks: {lacks}; open {link}");
            findings.push(Finding::new(format!("Discord server {guild}"), Health::Warning, detail));
        }
    }
    findings
}

/// Tries the application's settings, the socket, and each of `guilds`.
pub async fn examine(discord: &Discord, guilds: &[i64]) -> Vec<Finding> {
    let rest = &*discord.rest;
    let mut findings = match get(rest, "oauth2/applications/@me".into()).await {
        Ok(application) => {
            vec![intent(&application, discord.message_content), endpoint(&application)]
        }
        Err(cause) => vec![Finding::new("Discord application", Health::Failed, cause)],
    };
    findings.push(gateway(rest).await);
    let mut servers = Vec::new();
    for guild in guilds {
        let subject = format!("Discord server {guild}");
        match server(rest, *guild).await {
            Ok(server) => {
                findings.extend(judge(&subject, &server.channels));
                servers.push(server);
            }
            Err(cause) => findings.push(Finding::new(
                subject,
                Health::Failed,
                format!("{cause}; check the id, and invite the bot"),
            )),
        }
    }
    // A role may belong to a server that could not be read.
    if !servers.is_empty() && servers.len() == guilds.len() {
        findings.extend(discord.approving_roles.iter().map(|&id| approving_role(id, &servers)));
    }
    findings
}

fn intent(application: &Value, is_asked_for: bool) -> Finding {
    let is_on = application["flags"].as_u64().is_some_and(|flags| flags & MESSAGE_CONTENT != 0);
    let result = match (is_asked_for, is_on) {
        (true, true) => Ok("on"),
        (true, false) => Err(
            "off; turn on Message Content Intent under Privileged Gateway Intents on the Developer \
             Portal's Bot page, or set `message_content = false` under [discord]",
        ),
        (false, _) => Ok(
            "not asked for; commands and buttons work, but the bot reads only DMs, mentions and \
             replies that ping it, also in its own threads and where it listens",
        ),
    };
    Finding::of("Discord Message Content Intent", result)
}

fn endpoint(application: &Value) -> Finding {
    let result = match text(&application["interactions_endpoint_url"]) {
        "" => Ok("commands and button presses come to the bot"),
        _ => Err(
            "an endpoint takes every command and button press away from the bot; clear Interactions \
             Endpoint URL on the Developer Portal's General Information page",
        ),
    };
    Finding::of("Discord interactions", result)
}

async fn gateway(rest: &Rest) -> Finding {
    let subject = "Discord gateway";
    let found = match get(rest, "gateway/bot".into()).await {
        Ok(found) => found,
        Err(cause) => return Finding::new(subject, Health::Failed, cause),
    };
    let address = text(&found["url"]);
    let opened = Socket::open(address).await.map(|_| "its socket opens");
    Finding::of(
        subject,
        opened.map_err(|error| format!("cannot open {address}: {error}; {REMEDY}")),
    )
}

/// A role is notified only if anyone may mention it, or the bot may mention every role.
fn approving_role(id: i64, servers: &[Server]) -> Finding {
    let subject = format!("Discord role {id}");
    let id = id.to_string();
    let found = servers
        .iter()
        .find_map(|server| Some((server, items(&server.roles).find(|role| role["id"] == id)?)));
    let Some((server, role)) = found else {
        let detail =
            "no listed server has it, so no card can mention it; check its id under [roles]";
        return Finding::new(subject, Health::Warning, detail);
    };
    let name = text(&role["name"]);
    let mut written_in =
        server.channels.iter().filter(|(_, it)| it.view_channel() && it.send_messages());
    match written_in.find(|(_, held)| !held.mention_everyone() && role["mentionable"] != true) {
        None => Finding::new(subject, Health::Ok, format!("cards can notify @{name}")),
        Some((channel, _)) => {
            let detail = format!(
                "a card in #{channel} cannot notify @{name}; turn on Allow Anyone to @mention This \
                 Role, or give the bot Mention @everyone, @here and All Roles"
            );
            Finding::new(subject, Health::Warning, detail)
        }
    }
}

fn judge(subject: &str, channels: &[(String, Permissions)]) -> Vec<Finding> {
    let visible = channels.iter().filter(|(_, held)| held.view_channel());
    let lacking = visible.clone().filter(|(_, held)| !held.contains(NEEDED)).map(|(name, held)| {
        let lacks = names_of(NEEDED.difference(*held));
        Finding::new(
            subject,
            Health::Warning,
            format!("in #{name} the bot lacks {lacks}; allow that if it should answer there"),
        )
    });
    let overall = match visible.clone().filter(|(_, held)| held.send_messages()).count() {
        0 => Err("the bot can write in no channel; give its role View Channels and Send Messages"),
        count => Ok(format!("channels in which the bot can write: {count}")),
    };
    std::iter::once(Finding::of(subject, overall)).chain(lacking).collect()
}

struct Server {
    roles: Value,
    /// Each text channel's name, and what the bot may do there.
    channels: Vec<(String, Permissions)>,
}

async fn server(rest: &Rest, guild: i64) -> Result<Server, CheckError> {
    let me = get(rest, "users/@me".into()).await?;
    let member = get(rest, format!("guilds/{guild}/members/{}", text(&me["id"]))).await?;
    let roles = get(rest, format!("guilds/{guild}/roles")).await?;
    let channels = get(rest, format!("guilds/{guild}/channels")).await?;
    let everyone = guild.to_string();
    let written_in =
        items(&channels).filter(|it| TEXT_CHANNELS.iter().any(|kind| it["type"] == *kind));
    let channels = written_in
        .map(|it| {
            (
                text(&it["name"]).to_owned(),
                held(&everyone, &member, &roles, &it["permission_overwrites"]),
            )
        })
        .collect();
    Ok(Server { roles, channels })
}

/// `permissions` as Discord's settings call them.
fn names_of(permissions: Permissions) -> String {
    let word = |word: &str| match word.split_at_checked(1) {
        Some((initial, rest)) if word != "IN" => format!("{initial}{}", rest.to_lowercase()),
        _ => word.to_lowercase(),
    };
    let name = |(name, _): (&str, _)| name.split('_').map(word).collect::<Vec<_>>().join(" ");
    permissions.iter_names().map(name).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_approving_role_must_exist_and_be_mentionable_by_the_bot() {
        let writes = Permissions::VIEW_CHANNEL | Permissions::SEND_MESSAGES;
        let health = |id, held| {
            let roles =
                json!([{"id": "2", "mentionable": true}, {"id": "3", "mentionable": false}]);
            approving_role(id, &[Server { roles, channels: vec![("hall".into(), held)] }]).health
        };
        assert_eq!(health(2, writes), Health::Ok);
        assert_eq!(health(3, writes), Health::Warning);
        assert_eq!(health(3, writes | Permissions::MENTION_EVERYONE), Health::Ok);
        assert_eq!(health(4, Permissions::all()), Health::Warning);
    }

    #[test]
    fn an_endpoint_fails_and_so_does_an_intent_that_is_needed_and_off() {
        let application = json!({"flags": 0, "interactions_endpoint_url": "https://a.test/i"});
        assert_eq!(endpoint(&application).health, Health::Failed);
        assert_eq!(endpoint(&json!({"interactions_endpoint_url": null})).health, Health::Ok);
        assert_eq!(intent(&application, true).health, Health::Failed);
        assert_eq!(intent(&application, false).health, Health::Ok);
    }

    #[test]
    fn a_roles_overwrite_beats_everyones_and_the_bots_own_beats_both() {
        let bot = json!({"user": {"id": "9"}, "roles": ["2"]});
        let roles = json!([{"id": "1", "permissions": "3072"}, {"id": "3", "permissions": "8"}]);
        let overwrites = json!([{"id": "9", "deny": "2048"}, {"id": "2", "allow": "3072"}, {"id": "1", "deny": "3072"}]);
        let held = held("1", &bot, &roles, &overwrites);
        assert_eq!(held, Permissions::VIEW_CHANNEL);
        let findings = judge("server", &[("hall".into(), held)]);
        assert!(
            findings[0].health == Health::Failed && findings[1].detail.contains("Send Messages")
        );
    }
}
