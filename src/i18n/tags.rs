//! Reads a language's tag, in any case and with or without a region.

use std::str::FromStr;

use super::Language;

/// A tag of no language that the gateway speaks.
#[derive(Debug, thiserror::Error)]
#[error("there is no language `{0}`; use one of: {tags}", tags = Language::ALL.map(Language::tag).join(", "))]
pub struct UnknownLanguage(String);

impl FromStr for Language {
    type Err = UnknownLanguage;

    fn from_str(written: &str) -> Result<Self, UnknownLanguage> {
        let tag = written.to_ascii_lowercase();
        let plain = |tag: &str| Self::ALL.into_iter().find(|it| it.tag() == tag);
        let found = match *tag.split(['-', '_']).collect::<Vec<_>>() {
            ["zh", "hans" | "cn" | "sg"] => Some(Self::Simplified),
            ["zh", "hant" | "tw" | "hk" | "mo"] => Some(Self::Traditional),
            ["zh", "hans", region] if is_region(region) => Some(Self::Simplified),
            ["zh", "hant", region] if is_region(region) => Some(Self::Traditional),
            [language] => plain(language),
            [language, region] if is_region(region) => plain(language),
            _ => None,
        };
        found.ok_or_else(|| UnknownLanguage(written.to_owned()))
    }
}

impl TryFrom<String> for Language {
    type Error = UnknownLanguage;

    fn try_from(written: String) -> Result<Self, UnknownLanguage> {
        written.parse()
    }
}

/// Two letters as in `pt-BR`, or three digits as in `es-419`.
fn is_region(part: &str) -> bool {
    matches!(part.as_bytes(), [b'a'..=b'z', b'a'..=b'z'] | [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'])
}
