//! Looks the bot's set-up over through REST alone.

use reqwest::Method;
use serde_json::Value;
use serenity::model::permissions::Permissions;

use super::rest::{Rest, Route};
use crate::chat::{Account, Finding, Health};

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

async fn get(rest: &Rest, path: String) -> Result<Value, String> {
    let answer = rest.fetch(&Route::new("examine", Method::GET, 0, path), None).await;
    answer.map_err(|failure| {
        if rest.is_unauthorized() { rest.bad_token().0 } else { failure.error.to_string() }
    })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    value.as_array().into_iter().flatten()
}

pub async fn account(rest: &Rest) -> Result<Account, String> {
    let application = get(rest, "oauth2/applications/@me".into()).await?;
    let query = format!(
        "client_id={}&scope=bot+applications.commands&permissions={}",
        text(&application["id"]),
        NEEDED.bits()
    );
    Ok(Account {
        name: text(&application["name"]).to_owned(),
        invite: format!("https://discord.com/oauth2/authorize?{query}"),
    })
}

pub async fn examine(rest: &Rest, guilds: &[i64]) -> Vec<Finding> {
    let intent = get(rest, "oauth2/applications/@me".into()).await.and_then(|application| {
        let is_on = application["flags"].as_u64().is_some_and(|flags| flags & MESSAGE_CONTENT != 0);
        let remedy = "off; turn on Message Content Intent under Privileged Gateway Intents on the Developer Portal's Bot page";
        is_on.then_some("on").ok_or_else(|| remedy.to_owned())
    });
    let mut findings = vec![Finding::of("Discord Message Content Intent", intent)];
    for guild in guilds {
        let subject = format!("Discord server {guild}");
        match channels(rest, *guild).await {
            Ok(channels) => findings.extend(judge(&subject, &channels)),
            Err(cause) => findings.push(Finding::new(
                subject,
                Health::Failed,
                format!("{cause}; check the id, and invite the bot"),
            )),
        }
    }
    findings
}

fn judge(subject: &str, channels: &[(String, Permissions)]) -> Vec<Finding> {
    let visible = channels.iter().filter(|(_, held)| held.view_channel());
    let lacking = visible.clone().filter(|(_, held)| !held.contains(NEEDED)).map(|(name, held)| {
        let lacks = NEEDED.difference(*held).get_permission_names().join(", ");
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

async fn channels(rest: &Rest, guild: i64) -> Result<Vec<(String, Permissions)>, String> {
    let me = get(rest, "users/@me".into()).await?;
    let member = get(rest, format!("guilds/{guild}/members/{}", text(&me["id"]))).await?;
    let (roles, channels) = (
        get(rest, format!("guilds/{guild}/roles")).await?,
        get(rest, format!("guilds/{guild}/channels")).await?,
    );
    let everyone = guild.to_string();
    let holders = [
        vec![everyone.as_str()],
        items(&member["roles"]).map(text).collect(),
        vec![text(&me["id"])],
    ];
    let written_in =
        items(&channels).filter(|it| TEXT_CHANNELS.iter().any(|kind| it["type"] == *kind));
    Ok(written_in
        .map(|it| {
            (text(&it["name"]).to_owned(), held(&holders, &roles, &it["permission_overwrites"]))
        })
        .collect())
}

/// `holders` are the ids of @everyone, of the bot's roles and of the bot, in the order that overwrites apply.
fn held(holders: &[Vec<&str>; 3], roles: &Value, overwrites: &Value) -> Permissions {
    let sum = |list: &Value, ids: &[&str], key: &str| {
        let own = items(list).filter(|it| ids.contains(&text(&it["id"])));
        own.map(|it| Permissions::from_bits_truncate(text(&it[key]).parse().unwrap_or(0)))
            .collect::<Permissions>()
    };
    let base = sum(roles, &holders.concat(), "permissions");
    if base.administrator() {
        return Permissions::all();
    }
    holders.iter().fold(base, |held, ids| {
        (held - sum(overwrites, ids, "deny")) | sum(overwrites, ids, "allow")
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_roles_overwrite_beats_everyones_and_the_bots_own_beats_both() {
        let holders = [vec!["1"], vec!["2"], vec!["9"]];
        let roles = json!([{"id": "1", "permissions": "3072"}, {"id": "3", "permissions": "8"}]);
        let overwrites = json!([{"id": "9", "deny": "2048"}, {"id": "2", "allow": "3072"}, {"id": "1", "deny": "3072"}]);
        let held = held(&holders, &roles, &overwrites);
        assert_eq!(held, Permissions::VIEW_CHANNEL);
        let findings = judge("server", &[("hall".into(), held)]);
        assert!(
            findings[0].health == Health::Failed && findings[1].detail.contains("Send Messages")
        );
    }
}
