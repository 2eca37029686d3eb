//! The languages that the gateway speaks.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use serde::Deserialize;

use super::Phrase;
use crate::chat::CommandName;

type Bundle = FluentBundle<FluentResource>;

/// A language, under the tag that the config gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-Hans", alias = "zh-hans", alias = "zh-CN", alias = "zh-cn")]
    Simplified,
    #[serde(rename = "zh-Hant", alias = "zh-hant", alias = "zh-TW", alias = "zh-tw")]
    Traditional,
}

/// The tag and the file of each language, in the order of the enum.
const FILES: [(&str, &str); 3] = [
    ("en", include_str!("en.ftl")),
    ("zh-Hans", include_str!("zh-Hans.ftl")),
    ("zh-Hant", include_str!("zh-Hant.ftl")),
];

impl Language {
    /// The tag by which the config names it.
    pub fn tag(self) -> &'static str {
        FILES[self as usize].0
    }

    /// The tag of every language.
    pub fn tags() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|(tag, _)| *tag)
    }

    /// `phrase` in this language.
    pub fn say(self, phrase: Phrase<'_>) -> String {
        let (id, arguments) = phrase.parts();
        self.message(id, &arguments.into_iter().collect())
    }

    /// One line on what `command` does.
    pub fn command_summary(self, command: CommandName) -> String {
        self.message(&format!("command-{}", command.as_str()), &FluentArgs::new())
    }

    fn message(self, id: &str, arguments: &FluentArgs<'_>) -> String {
        let written = |language: Self| language.written(id, arguments);
        written(self).or_else(|| written(Self::English)).unwrap_or_else(|| id.to_owned())
    }

    fn written(self, id: &str, arguments: &FluentArgs<'_>) -> Option<String> {
        let bundle = self.bundle();
        let pattern = bundle.get_message(id)?.value()?;
        Some(bundle.format_pattern(pattern, Some(arguments), &mut Vec::new()).into_owned())
    }

    /// A file is parsed when it is first needed. A fault in one costs only that message.
    fn bundle(self) -> &'static Bundle {
        static BUNDLES: [OnceLock<Bundle>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        BUNDLES[self as usize].get_or_init(|| {
            let (tag, source) = FILES[self as usize];
            let mut bundle = Bundle::new_concurrent(tag.parse().into_iter().collect());
            // The marks that isolate an argument would be copied along with an id.
            bundle.set_use_isolating(false);
            let resource = FluentResource::try_new(source.into()).unwrap_or_else(|(rest, _)| rest);
            bundle.add_resource_overriding(resource);
            bundle
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_translation_takes_the_same_values() {
        for language in [Language::English, Language::Simplified, Language::Traditional] {
            for phrase in Phrase::SAMPLES {
                let (id, arguments) = phrase.parts();
                let text = language.written(id, &arguments.iter().copied().collect());
                let text = text.unwrap_or_else(|| panic!("{language:?} lacks {id}"));
                let has_all = arguments.iter().all(|(_, value)| text.contains(value));
                assert!(has_all && !text.contains('{'), "{language:?}, {id}: {text}");
            }
        }
    }

    #[test]
    fn every_command_has_a_summary() {
        for &command in CommandName::ALL {
            assert!(!Language::English.command_summary(command).starts_with("command-"));
        }
    }

    #[test]
    fn a_value_is_never_read_as_a_placeholder() {
        let phrase = Phrase::CardMoreVoices { names: "{ $count }", count: "2" };
        assert_eq!(Language::English.say(phrase), "{ $count } and 2 more");
    }
}
