//! Carries over tokens, allow-lists and what is set for single chats. Access never gets wider.

use serde_json::json;

use super::home::{Home, is_true, scalar, split_list};
use super::plan::Plan;
use crate::policy::{ADMIN, EVERYONE, Holder};

const MEMBER: &str = "member";

/// Adds the platforms' settings to `plan`.
pub fn carry(home: &Home, plan: &mut Plan) {
    plan.set(&["roles"], json!({ADMIN: [], MEMBER: []}));
    let open_to_all = home.variable("GATEWAY_ALLOW_ALL_USERS").is_some_and(|it| is_true(&it));
    let speakers = if open_to_all { json!([EVERYONE]) } else { json!([ADMIN, MEMBER]) };
    plan.set(&["access"], json!({"group": speakers, "dm": speakers}));
    for platform in ["telegram", "discord"] {
        let token = ["bot_token", "token"].iter().find_map(|key| home.setting(platform, key).pop());
        match token.filter(|_| home.switch(platform, "enabled") != Some(false)) {
            Some(token)
                if plan.secret(&format!("{}_BOT_TOKEN", platform.to_uppercase()), &token) =>
            {
                plan.set(&[platform], json!({}));
                people(home, plan, platform);
                chats(home, plan, platform);
            }
            _ => plan.leave(format!("{platform}: it is off, or has no token")),
        }
    }
    plan.leave("roles: check `admin`, who approve every tool call; only `member` and `admin` are heard unless [access] says `everyone`");
}

fn people(home: &Home, plan: &mut Plan, platform: &str) {
    let everywhere =
        home.variable("GATEWAY_ALLOWED_USERS").map(|it| split_list(&it)).unwrap_or_default();
    let listed =
        |keys: &[&str]| keys.iter().flat_map(|key| home.setting(platform, key)).collect::<Vec<_>>();
    let lists = [
        (ADMIN, platform, listed(&["allow_admin_from", "group_allow_admin_from"])),
        (MEMBER, platform, [listed(&["allowed_users", "allow_from"]), everywhere].concat()),
        (
            MEMBER,
            "discord-role",
            listed(if platform == "discord" { &["allowed_roles"] } else { &[] }),
        ),
        ("guest", platform, listed(&["group_allowed_users", "group_allow_from"])),
    ];
    for (role, kind, ids) in lists {
        for id in ids {
            let holder = format!("{kind}:{id}");
            if Holder::try_from(holder.clone()).is_err() {
                plan.leave(format!(
                    "{platform}: `{id}` is not a person's numeric id; /whoami shows ids"
                ));
                continue;
            }
            plan.push(&["roles", role], holder);
            plan.push(&["access", "group"], role);
        }
    }
}

fn ids(home: &Home, plan: &mut Plan, platform: &str, keys: &[&str]) -> Vec<i64> {
    let written = keys.iter().flat_map(|key| home.setting(platform, key));
    let number = |id: String| {
        id.parse()
            .inspect_err(|_| plan.leave(format!("{platform}: `{id}` is not a chat's numeric id")))
            .ok()
    };
    written.filter_map(number).collect()
}

fn chats(home: &Home, plan: &mut Plan, platform: &str) {
    let mut always = ids(home, plan, platform, &["free_response_channels", "free_response_chats"]);
    let allowed =
        ids(home, plan, platform, &["allowed_chats", "group_allowed_chats", "allowed_channels"]);
    if home.switch(platform, "require_mention") == Some(false) {
        always.extend(&allowed);
    }
    for id in always {
        plan.set(&["chats", &format!("{platform}:{id}"), "answer"], "always");
    }
    for place in
        [&[platform, "channel_prompts"][..], &["platforms", platform, "extra", "channel_prompts"]]
    {
        for (id, prompt) in home.at(place).as_object().into_iter().flatten() {
            match (id.parse::<i64>(), scalar(prompt)) {
                (Ok(id), Some(prompt)) => {
                    plan.set(&["chats", &format!("{platform}:{id}"), "prompt"], prompt)
                }
                _ => plan.leave(format!("{platform}: the prompt for `{id}`")),
            }
        }
    }
    if platform == "telegram" {
        plan.set(&[platform, "chats"], json!([]));
        return allowed.into_iter().for_each(|id| plan.push(&[platform, "chats"], id));
    }
    plan.set(
        &[platform],
        json!({"guilds": [], "auto_thread": home.switch(platform, "auto_thread").unwrap_or(true)}),
    );
    plan.leave(format!(
        "discord: doorkeep lists servers, not channels {allowed:?}. Mention the bot, add the id from the log to `guilds`, \
         and narrow it with Discord's permissions or `enabled = false` under [chats]"
    ));
}
