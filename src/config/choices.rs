//! The settings that a chat's admins may choose with `/settings`.

use toml::Value;

use super::chats::{ChatConfig, MOST_RECENT};
use super::values::parse_duration_or_zero;
use super::welcome::Welcome;
use crate::i18n::Language;

/// Rules, roles and the prompt are not among them: those stay in the file.
pub const CHOOSABLE: [&str; 8] =
    ["answer", "listen", "recent", "settle", "follow_up", "welcome", "language", "model"];
pub(super) const LONGEST_SETTLE: u64 = 60;
const LONGEST_FOLLOW_UP: u64 = 3600;

/// What has been chosen for one chat.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub(super) chat: ChatConfig,
    pub(super) language: Option<Language>,
}

impl Choices {
    /// Sets `key` to `value` as a person types it. `None` if that is not a value that it takes.
    pub fn set(&mut self, key: &str, value: &str) -> Option<()> {
        let word = value.to_lowercase();
        let is_off = ["off", "no", "false", "none", "0"].contains(&word.as_str());
        let within = |most| {
            let duration = if is_off {
                Some(std::time::Duration::ZERO)
            } else {
                parse_duration_or_zero(value).ok()
            };
            duration.filter(|it| it.as_secs() <= most)
        };
        let chat = &mut self.chat;
        match key {
            "answer" => chat.answer = Some(Value::from(word).try_into().ok()?),
            "listen" if is_off || ["on", "yes", "true"].contains(&word.as_str()) => {
                chat.listen = Some(!is_off)
            }
            "recent" => {
                chat.recent = Some(if is_off {
                    0
                } else {
                    value.parse().ok().filter(|it| *it <= MOST_RECENT)?
                })
            }
            "settle" => chat.settle = Some(within(LONGEST_SETTLE)?),
            "follow_up" => chat.follow_up = Some(within(LONGEST_FOLLOW_UP)?),
            "welcome" if is_off => chat.welcome = Some(String::new()),
            "welcome" if Welcome(value.into()).mistake("").is_none() => {
                chat.welcome = Some(value.to_owned())
            }
            "language" => self.language = Some(value.parse().ok()?),
            "model" => chat.model = Some(value.to_owned()),
            _ => return None,
        }
        Some(())
    }
}
