//! Looks the bot's set-up over. It never polls, which would disturb a gateway that is running.

use std::collections::BTreeSet;

use reqwest::StatusCode;
use serde_json::{Value, json};
use url::Url;

use super::api::Api;
use super::survey;
use crate::chat::{Account, Finding, Health, NativeId, Right, SendError, Stopped};

const PRIVACY: &str = "privacy mode is on, so it hears no mentions in a group where it is not an admin; \
    send @BotFather /setprivacy, choose Disable, and add the bot to the group again";

/// Why the bot's account could not be looked up.
#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error(transparent)]
    BadToken(Stopped),
    #[error("{0}; check the network and telegram.api_url")]
    Unreachable(SendError),
}

/// Why the bot cannot serve a group.
#[derive(Debug, thiserror::Error)]
enum GroupProblem {
    #[error("{0}; check the id, and add the bot to the group")]
    Unknown(SendError),
    #[error("the bot is not in it; add it")]
    NotAMember,
    #[error("the bot may not send messages; lift its restriction")]
    Muted,
    #[error("{PRIVACY}")]
    PrivacyMode,
}

async fn me(api: &Api) -> Result<Value, CheckError> {
    api.call("getMe", &json!({})).await.map_err(|failure| match failure.status() {
        Some(StatusCode::UNAUTHORIZED | StatusCode::NOT_FOUND) => {
            CheckError::BadToken(api.bad_token())
        }
        _ => CheckError::Unreachable(failure.into()),
    })
}

/// The bot's name, and the link that adds it to a group.
pub async fn account(api: &Api) -> Result<Account, CheckError> {
    let name = me(api).await?["username"].as_str().unwrap_or_default().to_owned();
    Ok(Account { invite: format!("https://t.me/{name}?startgroup"), name: format!("@{name}") })
}

/// Checks privacy mode, the webhook, and each of `groups`.
pub async fn examine(api: &Api, groups: &[i64]) -> Vec<Finding> {
    let Ok(me) = me(api).await else { return Vec::new() };
    let hears_all = me["can_read_all_group_messages"] == true;
    let mut findings = vec![match hears_all {
        true => Finding::new("Telegram privacy mode", Health::Ok, "off"),
        false => Finding::new("Telegram privacy mode", Health::Warning, PRIVACY),
    }];
    findings.push(webhook(api).await);
    for group in groups {
        let member = api
            .call::<Value>("getChatMember", &json!({"chat_id": group, "user_id": me["id"]}))
            .await;
        let standing = member.map_err(|failure| GroupProblem::Unknown(failure.into()));
        findings.push(Finding::of(
            format!("Telegram group {group}"),
            standing.and_then(|it| can_serve(&it, hears_all)),
        ));
    }
    findings
}

/// Whether the bot holds those of `rights` that only an admin has, in each of `groups`. `examine`
/// tells of a group that cannot be read.
pub async fn rights(api: &Api, groups: &[NativeId], rights: &[Right]) -> Vec<Finding> {
    let for_admins = rights.iter().filter(|&&it| it.is_privileged() && it != Right::Roles);
    let needed: BTreeSet<_> = for_admins.map(|&it| survey::behind(it)).collect();
    let Some(account) = account(api).await.ok().filter(|_| !needed.is_empty()) else {
        return Vec::new();
    };
    let asked: Vec<_> = needed.iter().map(|(field, _)| field.trim_start_matches("can_")).collect();
    let link = format!("{}&admin={}", account.invite, asked.join("+"));
    let mut findings = vec![Finding::new(
        "Telegram rights",
        Health::Ok,
        format!("this link grants those that the rules need: {link}"),
    )];
    for &group in groups {
        let Ok(Some(member)) = survey::member(api, group, api.own_id()).await else { continue };
        let lacks: Vec<_> = needed
            .iter()
            .filter(|(field, _)| member[field] != true)
            .map(|(_, name)| *name)
            .collect();
        if !lacks.is_empty() {
            let detail = format!(
                "the rules need rights that the bot lacks: {}; open {link}",
                lacks.join(", ")
            );
            findings.push(Finding::new(format!("Telegram group {group}"), Health::Warning, detail));
        }
    }
    findings
}

/// While a webhook is set, Telegram refuses every poll.
async fn webhook(api: &Api) -> Finding {
    let finding = |health, detail: &str| Finding::new("Telegram webhook", health, detail);
    let info: Value = match api.call("getWebhookInfo", &json!({})).await {
        Ok(info) => info,
        Err(failure) => {
            let cause = format!("cannot tell whether one is set: {}", SendError::from(failure));
            return finding(Health::Warning, &cause);
        }
    };
    let Some(url) = info["url"].as_str().filter(|url| !url.is_empty()) else {
        return finding(Health::Ok, "none");
    };
    // The rest of the address often holds the token.
    let url = Url::parse(url).ok();
    let host = url.as_ref().and_then(Url::host_str).unwrap_or("another program");
    let cause = format!(
        "a webhook sends the bot's updates to {host}, so doorkeep gets none; stop the program \
         that set it, and call the Bot API's deleteWebhook"
    );
    finding(Health::Failed, &cause)
}

fn can_serve(member: &Value, hears_all: bool) -> Result<&'static str, GroupProblem> {
    match member["status"].as_str() {
        Some("administrator" | "creator") => Ok("the bot is an admin"),
        Some("left" | "kicked") => Err(GroupProblem::NotAMember),
        _ if member["can_send_messages"] == false => Err(GroupProblem::Muted),
        _ if hears_all => Ok("the bot is a member"),
        _ => Err(GroupProblem::PrivacyMode),
    }
}
