//! Finds the keys of a config that can match nothing, for `check` and `doctor`.

use crate::chat::Platform;
use crate::config::Config;
use crate::services::Services;

/// A warning for each tool pattern and chat that can match nothing. `unread` are the MCP servers
/// whose tools are not known.
pub(super) async fn warnings(services: &Services, unread: &[&str]) -> Vec<String> {
    let config = &services.config;
    let tools = services.tools.all().await;
    let names: Vec<_> = tools.iter().map(|it| it.spec().name.as_str()).collect();
    let mut warnings = config.dead_tool_patterns(&names, unread);
    warnings.extend(config.shared_admins_warning().into_iter().chain(config.unpriced_warning()));
    for (key, chat) in config.named_chats() {
        warnings.extend(
            config.why_never_served(chat).map(|why| format!("{key} can match no chat: {why}")),
        );
    }
    warnings
}

/// A warning for each chat that the config names, and that `platform` does not show in a place
/// which the bot serves.
pub(super) async fn unknown_chats(config: &Config, platform: &dyn Platform) -> Vec<String> {
    let Some(places) = platform.places() else { return Vec::new() };
    let mut warnings = Vec::new();
    for (key, chat) in config.named_chats() {
        if chat.chat.network != platform.network() || config.why_never_served(chat).is_some() {
            continue;
        }
        let why = match places.place(chat).await {
            Ok(None) => {
                "the bot sees no such channel or thread; unless it is a DM, check the id with /whoami"
            }
            Ok(Some(place)) if !config.lists(platform.network(), place.listed_id()) => {
                "its server is not listed"
            }
            Ok(Some(_)) | Err(_) => continue,
        };
        warnings.push(format!("{key} can match no chat: {why}"));
    }
    warnings
}
