//! Carries over MCP servers, and writes the rules: every tool asks an admin.

use serde_json::{Value, json};

use super::home::{Home, is_true, scalar};
use super::plan::Plan;
use crate::config::WebUrl;
use crate::policy::ADMIN;

const BUILT_IN: [&str; 7] =
    ["file_*", "shell", "web_fetch", "memory_*", "history_*", "skill_*", "delegate"];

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

fn strings(list: &Value) -> Vec<String> {
    list.as_array().map_or_else(
        || Vec::from_iter(scalar(list)),
        |items| items.iter().filter_map(scalar).collect(),
    )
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
    let (include, exclude) = (named("include"), named("exclude"));
    plan.push(
        &["rules"],
        ask(if include.is_empty() { json!([format!("{server}__*")]) } else { json!(include) }),
    );
    if !exclude.is_empty() {
        plan.push(&["rules"], json!({"tools": exclude, "action": "deny"}));
    }
}

/// Every value of its environment goes to the `.env`, since any may be a secret.
fn table(home: &Home, plan: &mut Plan, name: &str, server: &Value) -> Result<Value, String> {
    if scalar(&server["enabled"]).is_some_and(|it| !is_true(&it)) {
        return Err("it is turned off".into());
    }
    let pairs = |key: &str| {
        server[key]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(key, value)| Some((key, home.string(value)?)))
    };
    if let Some(url) = home.string(&server["url"]) {
        url.parse::<WebUrl>()?;
        let mut table = json!({"url": url});
        for (header, value) in pairs("headers") {
            let variable = format!("MCP_{}_TOKEN", name.to_uppercase().replace('-', "_"));
            match value
                .strip_prefix("Bearer ")
                .filter(|_| header.eq_ignore_ascii_case("authorization"))
            {
                Some(token) if plan.secret(&variable, token) => table["key_env"] = variable.into(),
                _ => plan.leave(format!(
                    "MCP server {name}: the header {header}; only a bearer token can be sent"
                )),
            }
        }
        return Ok(table);
    }
    let program = home.string(&server["command"]).ok_or("it has neither a command nor a url")?;
    let arguments =
        server["args"].as_array().into_iter().flatten().filter_map(|it| home.string(it));
    let command: Vec<_> =
        std::iter::once(program).chain(arguments).map(|word| in_home(home, word)).collect();
    let mut variables = Vec::new();
    for (variable, value) in pairs("env") {
        match variable.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && plan.secret(variable, &value)
        {
            true => variables.push(variable),
            false => plan.leave(format!(
                "MCP server {name}: the variable {variable}; set it under `env` by hand"
            )),
        }
    }
    Ok(json!({"command": command, "secret_env": variables}))
}

/// A script beside Hermes's config would not be found from ours.
fn in_home(home: &Home, word: String) -> String {
    let path = home.folder.join(&word);
    if path.is_file() { path.display().to_string() } else { word }
}
