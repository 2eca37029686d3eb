//! The settings that a chat's admins may choose with `/settings`.

use toml::Value;

use super::chats::{ChatConfig, MOST_RECENT};
use super::place::PlaceSettings;
use super::values::parse_duration_or_zero;
use super::welcome::Welcome;
use crate::i18n::Language;

/// Rules, roles and the prompt are not among them: those stay in the file.
pub const CHOOSABLE: [&str; 8] =
    ["answer", "listen", "recent", "settle", "follow_up", "welcome", "language", "model"];
const LONGEST_SETTLE: u64 = 60;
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
            "language" => self.language = Some(Value::from(word).try_into().ok()?),
            "model" => chat.model = Some(value.to_owned()),
            _ => return None,
        }
        Some(())
    }
}

impl PlaceSettings<'_> {
    /// Whether `key` may be set to `value` here.
    pub fn takes(&self, key: &str, value: &str) -> bool {
        Choices::default().set(key, value).is_some()
            && (key != "model" || self.choosable_models().any(|it| it == value))
    }

    /// The values that `key` takes, in a form that needs no translation.
    pub fn values_of(&self, key: &str) -> String {
        match key {
            "answer" => "addressed | always".into(),
            "listen" => "on | off".into(),
            "recent" => format!("0 … {MOST_RECENT}"),
            "settle" => format!("0s … {LONGEST_SETTLE}s"),
            "follow_up" => "0s … 1h".into(),
            "welcome" => "… {name} … | off".into(),
            "language" => Language::tags().collect::<Vec<_>>().join(" | "),
            _ => self.choosable_models().chain(["reset"]).collect::<Vec<_>>().join(" | "),
        }
    }

    /// The value of `key` here, as it would be typed, and whether the file sets it.
    pub fn value_of(&self, key: &str) -> (String, bool) {
        let seconds = |duration: std::time::Duration| format!("{}s", duration.as_secs_f64());
        let on = |is_on| if is_on { "on" } else { "off" }.to_owned();
        let written = |is_set: fn(&ChatConfig) -> bool| {
            self.written_chat(|chat| is_set(chat).then_some(())).is_some()
        };
        match key {
            "answer" => (
                if self.answers_everything() { "always" } else { "addressed" }.into(),
                written(|it| it.answer.is_some()),
            ),
            "listen" => {
                (on(self.chat(|it| it.listen) == Some(true)), written(|it| it.listen.is_some()))
            }
            "recent" => (self.recent().to_string(), written(|it| it.recent.is_some())),
            "settle" => (seconds(self.settle()), written(|it| it.settle.is_some())),
            "follow_up" => (seconds(self.follow_up()), written(|it| it.follow_up.is_some())),
            "welcome" => (
                self.welcome().map_or_else(|| on(false), |it| it.0),
                written(|it| it.welcome.is_some()),
            ),
            "language" => (self.language.tag().into(), self.language != Language::default()),
            _ => (self.model_table().name.clone(), true),
        }
    }
}
