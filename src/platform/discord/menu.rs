//! Registers the slash commands and the entry in a message's menu.

use std::sync::Arc;

use reqwest::Method;
use serde_json::{Value, json};

use super::rest::{Rest, Route};
use super::wire::Id;
use crate::chat::CommandName;
use crate::i18n::Language;
use crate::platform::retry::repeat;

/// Discord shows each person the language of their app, or `default` if that is not among ours.
pub async fn register(rest: Arc<Rest>, Id(application): Id, default: Language) {
    let path = format!("applications/{application}/commands");
    let route = Route::new("commands", Method::PUT, application, path);
    let body = commands(default);
    if let Err(error) = repeat(5, || async { Ok(rest.request(&route, Some(&body)).await?) }).await {
        tracing::warn!("cannot register Discord's slash commands; typed ones still work: {error}");
    }
}

fn commands(default: Language) -> Value {
    let command = |&command: &CommandName| {
        let summary = default.command_summary(command);
        let summaries = in_every_locale(|language| language.command_summary(command));
        let options = command.arguments().iter().map(|(name, required)| {
            json!({
                "type": 3,
                "name": name,
                "description": summary,
                "description_localizations": summaries,
                "required": required,
            })
        });
        json!({
            "type": 1,
            "name": command.as_str(),
            "description": summary,
            "description_localizations": summaries,
            "options": Value::from_iter(options),
            // In servers and the bot's own DMs, so that a place without a server is always a DM.
            "contexts": [0, 1],
            "integration_types": [0],
        })
    };
    let in_a_messages_menu = json!({
        "type": 3,
        "name": default.report_entry(),
        "name_localizations": in_every_locale(Language::report_entry),
        "contexts": [0],
        "integration_types": [0],
    });
    CommandName::ALL.iter().map(command).chain([in_a_messages_menu]).collect()
}

fn in_every_locale(text: impl Fn(Language) -> &'static str) -> Value {
    let entries = Language::ALL.into_iter().flat_map(|language| {
        let text = text(language);
        locales(language).iter().map(move |&locale| (locale, text))
    });
    entries.collect()
}

/// Discord's own codes. It refuses the whole list over one that it does not know.
fn locales(language: Language) -> &'static [&'static str] {
    match language {
        Language::English => &["en-US", "en-GB"],
        Language::Simplified => &["zh-CN"],
        Language::Traditional => &["zh-TW"],
        Language::Spanish => &["es-ES", "es-419"],
        Language::Portuguese => &["pt-BR"],
        Language::Russian => &["ru"],
        Language::German => &["de"],
        Language::French => &["fr"],
        Language::Japanese => &["ja"],
    }
}
