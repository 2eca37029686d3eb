//! The languages that the gateway speaks.

use std::sync::OnceLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use serde::Deserialize;

use super::Phrase;

type Bundle = FluentBundle<FluentResource>;

/// A language. The config names it by its tag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Language {
    #[default]
    English,
    Simplified,
    Traditional,
    Spanish,
    Portuguese,
    Russian,
    German,
    French,
    Japanese,
}

/// The tag and the file of each language, in the order of the enum.
static FILES: [(&str, &str); Language::ALL.len()] = [
    ("en", include_str!("en.ftl")),
    ("zh-Hans", include_str!("zh-Hans.ftl")),
    ("zh-Hant", include_str!("zh-Hant.ftl")),
    ("es", include_str!("es.ftl")),
    ("pt", include_str!("pt.ftl")),
    ("ru", include_str!("ru.ftl")),
    ("de", include_str!("de.ftl")),
    ("fr", include_str!("fr.ftl")),
    ("ja", include_str!("ja.ftl")),
];

impl Language {
    pub const ALL: [Self; 9] = [
        Self::English,
        Self::Simplified,
        Self::Traditional,
        Self::Spanish,
        Self::Portuguese,
        Self::Russian,
        Self::German,
        Self::French,
        Self::Japanese,
    ];

    /// Its tag, such as `zh-Hant`.
    pub fn tag(self) -> &'static str {
        FILES[self as usize].0
    }

    pub(super) fn source(self) -> &'static str {
        FILES[self as usize].1
    }

    /// `phrase` in this language.
    pub fn say(self, phrase: Phrase<'_>) -> String {
        let (id, arguments) = phrase.parts();
        self.message(id, &arguments.into_iter().collect())
    }

    pub(super) fn message(self, id: &str, arguments: &FluentArgs<'_>) -> String {
        let written = |language: Self| language.written(id, arguments);
        written(self).or_else(|| written(Self::English)).unwrap_or_else(|| id.to_owned())
    }

    pub(super) fn written(self, id: &str, arguments: &FluentArgs<'_>) -> Option<String> {
        let bundle = self.bundle();
        let pattern = bundle.get_message(id)?.value()?;
        Some(bundle.format_pattern(pattern, Some(arguments), &mut Vec::new()).into_owned())
    }

    /// A file is parsed when it is first needed. A fault in one costs only that message.
    fn bundle(self) -> &'static Bundle {
        const COUNT: usize = Language::ALL.len();
        static BUNDLES: [OnceLock<Bundle>; COUNT] = [const { OnceLock::new() }; COUNT];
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
