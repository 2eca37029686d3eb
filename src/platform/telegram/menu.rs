//! Fills Telegram's command menu.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::api::Api;
use crate::chat::{ChatId, CommandName, NativeId, Network};
use crate::config::Config;
use crate::i18n::Language;

/// Between two groups' menus, so that hundreds of them do not use up the bot's rate.
const PAUSE: Duration = Duration::from_secs(1);

/// The language of each menu.
#[derive(Clone)]
pub struct Menus {
    default: Language,
    /// The listed groups whose language is another.
    groups: Vec<(NativeId, Language)>,
}

impl Menus {
    /// Those that `config` calls for.
    pub fn of(config: &Config) -> Self {
        let network = Network::TELEGRAM;
        let with_language = |id| (id, config.at(ChatId { network, id }.into()).language);
        let listed = config.listed(network).into_iter().map(with_language);
        let default = config.language;
        Self { default, groups: listed.filter(|&(_, language)| language != default).collect() }
    }

    /// Sets them one by one. It may take minutes, so it needs a task of its own.
    pub(super) async fn register(self, api: Arc<Api>) {
        set(&api, &json!({ "commands": commands(self.default) }), "Telegram's command menu").await;
        for (id, language) in self.groups {
            tokio::time::sleep(PAUSE).await;
            let scope = json!({ "type": "chat", "chat_id": id.number() });
            let params = json!({ "commands": commands(language), "scope": scope });
            set(&api, &params, &format!("the command menu of telegram:{id}")).await;
        }
    }
}

async fn set(api: &Api, params: &Value, menu: &str) {
    if let Err(error) = api.call_with_retries(5, "setMyCommands", params).await {
        tracing::warn!("cannot fill {menu}; typed commands still work: {error}");
    }
}

fn commands(language: Language) -> Value {
    let entry = |&name: &CommandName| json!({ "command": name.as_str(), "description": language.command_summary(name) });
    // The menu sends a command at one tap.
    CommandName::ALL.iter().filter(|name| !name.is_irreversible()).map(entry).collect()
}
