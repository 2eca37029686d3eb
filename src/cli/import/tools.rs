//! Carries over MCP servers, and writes the rules: every tool asks an admin.

use serde_json::{Value, json};

use super::home::{Home, is_true, scalar, strings};
use super::placeholder;
use super::plan::Plan;
use super::sensitive::{is_secret, looks_secret};
use crate::config::WebUrl;
use crate::policy::ADMIN;

const BUILT_IN: [&str; 7] =
    ["file_*", "shell", "web_fetch", "memory_*", "history_*", "skill_*", "delegate"];

/// Why an MCP server is not imported.
#[derive(Debug, thiserror::Error)]
enum Skipped {
    #[error("it is turned off")]
    TurnedOff,
    #[error("its url is not a web address")]
    BadUrl,
    #[error("it has neither a command nor a url")]
    NoCommandOrUrl,
}

/// Adds the MCP servers and the rules to `plan`.
pub fn carry(home: &Home, plan: &mut Plan) {
    plan.push(&["rules"], ask(json!(BUILT_IN)));
    for glob in strings(home.at(&["approvals", "deny"])) {
        let pattern = regex::escape(&glob).replace(r"\*", ".*").replace(r"\?", ".");
        plan.push(&["rules"], json!({"tools": ["shell"], "action": "deny", "args": {"command": format!("(?i){pattern}")}}));
    }
    for (name, server) in home.at(&["mcp_servers"]).as_object().into_iter().flatten() {
        let name = plain_name(name, 32);
        match table(home, plan, &name, server) {
            Ok(table) => {
                plan.set(&["mcp", &name], table);
                rules(plan, &name, &server["tools"]);
            }
            Err(cause) => plan.leave(format!("MCP server {name}: {cause}")),
        }
    }
}

fn ask(tools: Value) -> Value {
    json!({"tools": tools, "action": "ask", "approvers": [ADMIN]})
}

/// Letters and digits, with a `-` for each run of anything else.
pub fn plain_name(name: &str, most: usize) -> String {
    let words: Vec<_> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let name: String = words.join("-").chars().take(most).collect();
    if name.is_empty() { "unnamed".into() } else { name }
}

fn rules(plan: &mut Plan, server: &str, filter: &Value) {
    let named = |key: &str| {
        let plain = |tool: String| {
            tool.replace(|c: char| !c.is_ascii_alphanumeric() && !"-*?".contains(c), "_")
        };
        strings(&filter[key])
            .into_iter()
            .map(|tool| format!("{server}__{}", plain(tool)))
            .collect::<Vec<_>>()
    };
    let include = named("include");
    let exclude = named("exclude");
    plan.push(
        &["rules"],
        ask(if include.is_empty() { json!([format!("{server}__*")]) } else { json!(include) }),
    );
    if !exclude.is_empty() {
        plan.push(&["rules"], json!({"tools": exclude, "action": "deny"}));
    }
}

fn table(home: &Home, plan: &mut Plan, name: &str, server: &Value) -> Result<Value, Skipped> {
    if scalar(&server["enabled"]).is_some_and(|it| !is_true(&it)) {
        return Err(Skipped::TurnedOff);
    }
    if let Some(url) = home.string(&server["url"]) {
        url.parse::<WebUrl>().map_err(|_| Skipped::BadUrl)?;
        warn_of_secrets(plan, name, "url", [&url]);
        return Ok(with_headers(
            json!({"url": url}),
            plan,
            name,
            settings(home, &server["headers"]),
        ));
    }
    let program = home.string(&server["command"]).ok_or(Skipped::NoCommandOrUrl)?;
    let arguments =
        server["args"].as_array().into_iter().flatten().filter_map(|it| home.string(it));
    let words: Vec<_> = std::iter::once(program).chain(arguments).collect();
    warn_of_secrets(plan, name, "command", &words);
    let command: Vec<_> = words.into_iter().map(|word| in_home(home, word)).collect();
    Ok(with_env(json!({"command": command}), plan, name, settings(home, &server["env"])))
}

/// A header or a variable of a server.
struct Setting<'a> {
    name: &'a str,
    value: String,
    is_secret: bool,
}

/// The headers or variables in `table`. One is a secret also if it is filled from a secret, or if
/// its value is unknown.
fn settings<'a>(home: &Home, table: &'a Value) -> Vec<Setting<'a>> {
    let read = |(name, written): (&'a String, &Value)| {
        let value = home.string(written)?;
        let sources = placeholder::names(&scalar(written)?);
        let is_secret = is_secret(name, &value)
            || sources.iter().any(|source| is_secret(source, &value))
            || !placeholder::names(&value).is_empty();
        Some(Setting { name, value, is_secret })
    };
    table.as_object().into_iter().flatten().filter_map(read).collect()
}

fn with_headers(mut table: Value, plan: &mut Plan, server: &str, headers: Vec<Setting>) -> Value {
    let variable = |what: &str| {
        format!("MCP_{server}_{}", plain_name(what, 64)).to_uppercase().replace('-', "_")
    };
    for Setting { name, value, is_secret } in headers {
        let token =
            value.strip_prefix("Bearer ").filter(|_| name.eq_ignore_ascii_case("authorization"));
        match token {
            _ if !is_secret => table["headers"][name] = value.into(),
            Some(token) if plan.secret(&variable("token"), token) => {
                table["key_env"] = variable("token").into();
            }
            None if plan.secret(&variable(name), &value) => {
                table["secret_headers"][name] = variable(name).into();
            }
            _ => plan.leave(format!(
                "MCP server {server}: the header {name}; set it under `secret_headers` by hand"
            )),
        }
    }
    table
}

fn with_env(mut table: Value, plan: &mut Plan, server: &str, env: Vec<Setting>) -> Value {
    let mut secrets = Vec::new();
    for Setting { name, value, is_secret } in env {
        if !is_secret {
            table["env"][name] = value.into();
        } else if plan.secret(name, &value) {
            secrets.push(name);
        } else {
            plan.leave(format!(
                "MCP server {server}: the variable {name}; set it under `env` by hand"
            ));
        }
    }
    if !secrets.is_empty() {
        table["secret_env"] = secrets.into();
    }
    if !table["env"].is_null() {
        plan.leave(format!(
            "MCP server {server}: what is under `env` was taken for plain settings; move any secret to `secret_env`"
        ));
    }
    table
}

/// Notes that `words` seem to hold a secret, if they do. A command and an address can only stand in
/// the config itself.
fn warn_of_secrets<'a>(
    plan: &mut Plan,
    server: &str,
    key: &str,
    words: impl IntoIterator<Item = &'a String>,
) {
    let is_flag_for_one = |word: &str| word.starts_with("--") && is_secret(word, "");
    if words.into_iter().any(|word| looks_secret(word) || is_flag_for_one(word)) {
        plan.leave(format!(
            "MCP server {server}: its `{key}` seems to hold a secret, so keep the config private"
        ));
    }
}

/// `word` as a whole path, if it names a file in Hermes's folder, which would not be found from
/// ours.
fn in_home(home: &Home, word: String) -> String {
    let path = home.folder.join(&word);
    if path.is_file() { path.display().to_string() } else { word }
}
