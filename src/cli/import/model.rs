//! Carries the model over.

use super::home::Home;
use super::plan::Plan;
use crate::config::WebUrl;

const LOCAL: &str = "http://127.0.0.1:8080/v1";
const OPENROUTER: &str = "openrouter";
/// Each provider's name in Hermes, its address, and the variable that holds its key.
const PROVIDERS: [(&str, &str, &str); 7] = [
    (OPENROUTER, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    ("anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    ("openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    ("openai-api", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    ("deepseek", "https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
    ("gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    ("xai", "https://api.x.ai/v1", "XAI_API_KEY"),
];

pub fn carry(home: &Home, plan: &mut Plan, persona_tokens: usize) {
    let setting = |key| home.string(home.at(&["model", key]));
    let name = setting("default")
        .or_else(|| setting("model"))
        .or_else(|| home.string(home.at(&["model"])));
    let provider = setting("provider").map(|it| it.to_lowercase()).filter(|it| it != "auto");
    let own_url = setting("base_url")
        .or_else(|| home.variable("OPENAI_BASE_URL"))
        .filter(|it| it.parse::<WebUrl>().is_ok());
    // A provider's key goes only to that provider.
    let known = PROVIDERS.iter().find(|(name, url, _)| match (&own_url, &provider) {
        (_, Some(provider)) if provider == name => true,
        (Some(own), _) => own.trim_end_matches('/') == *url,
        (None, provider) => provider.is_none() && *name == OPENROUTER,
    });
    let url = own_url.or_else(|| known.map(|(_, url, _)| (*url).to_owned()));
    if url.is_none() || name.is_none() {
        plan.leave(
            "model: its provider or name is not known here; set `url` and `name` under [model]",
        );
    }
    plan.set(&["model", "url"], url.unwrap_or_else(|| LOCAL.into()));
    plan.set(&["model", "name"], name.unwrap_or_else(|| "model".into()));
    if provider.as_deref() == Some("anthropic") {
        plan.set(&["model", "api"], "anthropic");
    }
    let variable = known.map_or("OPENAI_API_KEY", |(.., variable)| variable);
    match setting("api_key").or_else(|| home.variable(variable)) {
        Some(key) if plan.secret(variable, &key) => plan.set(&["model", "key_env"], variable),
        _ if known.is_some() => plan.leave(format!(
            "model: there is no key; put {variable} in config/.env and name it in `key_env`"
        )),
        _ => {}
    }
    let window =
        setting("context_length").and_then(|it| it.parse::<u32>().ok()).filter(|it| *it >= 1024);
    match window {
        Some(window) => plan.set(&["model", "context_tokens"], window),
        None => {
            plan.set(&["model", "context_tokens"], (persona_tokens * 3).max(32_768));
            plan.leave("model: its window is not given; set `context_tokens` to the real one");
        }
    }
}
