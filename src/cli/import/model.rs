//! Carries the model over. An address and a key are only ever taken from the same source.

use serde_json::Value;
use url::Url;

use super::home::{Home, is_true, scalar};
use super::plan::Plan;
use crate::cli::providers::{self, Provider};
use crate::config::WebUrl;

const LOCAL: &str = "http://127.0.0.1:8080/v1";
/// For a key that has no variable. Under a vendor's, that vendor's key in the shell would replace it.
const OWN_VARIABLE: &str = "MODEL_API_KEY";
const KEY_VARIABLE: [&str; 3] = ["key_env", "api_key_env", "keyEnv"];
const KEY_VALUE: [&str; 2] = ["api_key", "apiKey"];
/// Hermes's names for "the server at `base_url`".
const CUSTOM: [&str; 7] =
    ["custom", "ollama", "vllm", "llamacpp", "llama.cpp", "llama-cpp", "lmstudio"];

/// A server, and the key that is meant for it.
struct Endpoint {
    url: Url,
    key: Option<Key>,
}

struct Key {
    variable: String,
    /// `None` if Hermes's folder does not hold it.
    value: Option<String>,
}

/// Writes `[model]`. The window must hold a persona of `persona_tokens`.
pub fn carry(home: &Home, plan: &mut Plan, persona_tokens: usize) {
    let setting = |key| home.string(home.at(&["model", key]));
    let provider = setting("provider").map(|it| slug(&it)).filter(|it| it != "auto");
    let entry = provider.as_deref().and_then(|name| entry_named(home, name));
    let of_entry = |keys| field(home, entry?, keys);
    let name = setting("default")
        .or_else(|| setting("model"))
        .or_else(|| home.peek("model").is_string().then(|| home.string(home.at(&["model"])))?)
        .or_else(|| of_entry(&["default_model", "model"]));
    let base_url = setting("base_url").and_then(|it| web_url(&it));
    let endpoint = match entry {
        Some(entry) => named_endpoint(home, plan, entry),
        None => endpoint(home, provider.as_deref(), base_url.clone()),
    };
    if endpoint.is_none() || name.is_none() {
        plan.leave(
            "model: its provider or name is not known here; set `url` and `name` under [model]",
        );
    }
    plan.set(&["model", "url"], LOCAL);
    plan.set(&["model", "name"], name.clone().unwrap_or_else(|| "model".into()));
    if let Some(endpoint) = endpoint {
        let is_foreign = |url: &Url| url.origin() != endpoint.url.origin();
        let foreign_origin =
            base_url.filter(is_foreign).map(|it| it.origin().ascii_serialization());
        if let Some(origin) = &foreign_origin {
            plan.leave(format!(
                "model: `base_url` names {origin}, which is not its provider's, so no key is sent \
                 there; if it is a proxy of yours, set `url` under [model]"
            ));
        }
        let mode = of_entry(&["api_mode", "transport"]).or_else(|| {
            setting("api_mode").filter(|_| entry.is_none() && foreign_origin.is_none())
        });
        write_endpoint(home, plan, endpoint, mode.as_deref());
    }
    let window = setting("context_length")
        .or_else(|| scalar(&entry?["models"][name?]["context_length"]))
        .or_else(|| of_entry(&["context_length"]));
    match window.and_then(|it| it.parse::<u32>().ok()).filter(|it| *it >= 1024) {
        Some(window) => plan.set(&["model", "context_tokens"], window),
        None => {
            plan.set(&["model", "context_tokens"], (persona_tokens * 3).max(32_768));
            plan.leave("model: its window is not given; set `context_tokens` to the real one");
        }
    }
}

/// The endpoint of a provider that has no entry under `providers`.
fn endpoint(home: &Home, provider: Option<&str>, base_url: Option<Url>) -> Option<Endpoint> {
    let written = || {
        KEY_VARIABLE.iter().chain(&KEY_VALUE).for_each(|key| home.mark_used(&["model", key]));
        own_key(home, home.peek("model"))
    };
    let usual = base_url.is_none().then_some(providers::USUAL);
    if let Some(known) = provider.or(usual).and_then(Provider::named) {
        // A key that is written beside a leftover address belongs to that address.
        let is_leftover = base_url.as_ref().is_some_and(|url| !known.serves(url));
        let key = match vendor_key(home, known) {
            Some(Key { value: None, variable }) if !is_leftover => {
                written().or(Some(Key { variable, value: None }))
            }
            key => key,
        };
        // A path of its own, as for a subscription, but not the mere beginning of the usual one.
        let is_special =
            |url: &Url| !is_leftover && !known.url.starts_with(url.as_str().trim_end_matches('/'));
        return Some(Endpoint { url: base_url.filter(is_special).or(web_url(known.url))?, key });
    }
    let is_custom = provider.is_some_and(|it| CUSTOM.contains(&it));
    let url =
        base_url.or_else(|| web_url(&is_custom.then(|| home.variable("CUSTOM_BASE_URL"))??))?;
    let is_here = |entry: &&Value| url_of(home, entry).is_some_and(|it| it == url);
    let key = written()
        .or_else(|| own_key(home, entries(home).map(|(_, entry)| entry).find(is_here)?))
        .or_else(|| vendor_key(home, Provider::at(&url)?));
    Some(Endpoint { url, key })
}

fn named_endpoint(home: &Home, plan: &mut Plan, entry: &Value) -> Option<Endpoint> {
    for extra in ["extra_body", "extra_headers"].into_iter().filter(|it| !entry[it].is_null()) {
        plan.leave(format!("model: its provider's `{extra}`"));
    }
    if entries(home).count() > 1 {
        plan.leave(
            "model: the providers that it does not use; add those that you want under [models]",
        );
    }
    home.mark_used(&["providers"]);
    home.mark_used(&["custom_providers"]);
    let url = url_of(home, entry)?;
    let key = own_key(home, entry).or_else(|| vendor_key(home, Provider::at(&url)?));
    Some(Endpoint { url, key })
}

fn write_endpoint(
    home: &Home,
    plan: &mut Plan,
    Endpoint { url, key }: Endpoint,
    mode: Option<&str>,
) {
    let mut address = url.as_str().trim_end_matches('/').to_owned();
    let is_anthropic = mode == Some("anthropic_messages")
        || url.host_str() == Some("api.anthropic.com")
        || address.trim_end_matches("/v1").ends_with("/anthropic");
    if is_anthropic {
        plan.set(&["model", "api"], "anthropic");
        // Anthropic's SDK, which Hermes uses, adds this itself.
        if !address.ends_with("/v1") && url.query().is_none() {
            address += "/v1";
        }
    }
    plan.set(&["model", "url"], address);
    match key {
        Some(Key { variable, value }) => {
            if plan.secret(&variable, &value.unwrap_or_default()) {
                plan.set(&["model", "key_env"], variable);
            } else {
                plan.leave("model: its key; put it in config/.env and name it in `key_env`");
            }
        }
        None if home.variable("OPENAI_API_KEY").is_some() => plan.leave(
            "model: OPENAI_API_KEY, since the model is not at OpenAI's address; if the key is for \
             this server, put it in config/.env and name it in `key_env`",
        ),
        None => {}
    }
}

/// Each entry of `providers`, with its key there, and of `custom_providers`.
fn entries(home: &Home) -> impl Iterator<Item = (Option<&String>, &Value)> {
    let keyed = home.peek("providers").as_object().into_iter().flatten();
    let listed = home.peek("custom_providers").as_array().into_iter().flatten();
    let all = keyed.map(|(key, entry)| (Some(key), entry)).chain(listed.map(|entry| (None, entry)));
    all.filter(|(_, entry)| scalar(&entry["enabled"]).is_none_or(|it| is_true(&it)))
}

/// The entry for `provider`. As in Hermes, an entry stands in for a built-in provider only if
/// `custom:` asks for it.
fn entry_named<'a>(home: &'a Home, provider: &str) -> Option<&'a Value> {
    if Provider::named(provider).is_some() && provider != "openai" {
        return None;
    }
    let wanted = provider.strip_prefix("custom:").unwrap_or(provider);
    let found = entries(home).find(|(key, entry)| {
        let mut names = key.cloned().into_iter().chain(scalar(&entry["name"]));
        names.any(|name| slug(&name) == wanted) && url_of(home, entry).is_some()
    });
    found.map(|(_, entry)| entry)
}

/// The key that `table` holds or names.
fn own_key(home: &Home, table: &Value) -> Option<Key> {
    let named = field(home, table, &KEY_VARIABLE)
        .map(|variable| Key { value: home.variable(&variable), variable });
    let written = || {
        let value = field(home, table, &KEY_VALUE)?;
        Some(Key { variable: OWN_VARIABLE.into(), value: Some(value) })
    };
    match named {
        Some(key) if key.value.is_some() => Some(key),
        unset => written().or(unset),
    }
}

fn vendor_key(home: &Home, provider: &Provider) -> Option<Key> {
    let key = |name: &&str| Key { variable: (*name).into(), value: home.variable(name) };
    let mut keys = provider.variables.iter().map(key);
    keys.find(|key| key.value.is_some()).or_else(|| provider.variables.first().map(key))
}

fn url_of(home: &Home, entry: &Value) -> Option<Url> {
    web_url(&field(home, entry, &["api", "url", "base_url", "baseUrl"])?)
}

/// The first of `keys` that `table` has.
fn field(home: &Home, table: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| home.string(&table[key]))
}

fn web_url(text: &str) -> Option<Url> {
    text.trim_end_matches('/').parse::<WebUrl>().ok().map(|it| it.as_url().clone())
}

fn slug(name: &str) -> String {
    name.trim().to_lowercase().replace(' ', "-")
}
