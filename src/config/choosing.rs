//! What `/settings` shows and takes in one place.

use super::chats::{ChatConfig, MOST_RECENT};
use super::choices::{Choices, LONGEST_SETTLE};
use super::place::PlaceSettings;
use crate::i18n::Language;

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
            "language" => Language::ALL.map(Language::tag).join(" | "),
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
