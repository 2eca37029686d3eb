//! Values that people write in more than one way.

use std::collections::BTreeSet;
use std::fmt;
use std::time::Duration;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use url::Url;

/// A platform's own id, as a number or a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(pub i64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either;
        impl Visitor<'_> for Either {
            type Value = Number;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a numeric id such as 1001 or \"1001\"; /whoami shows ids")
            }

            fn visit_i64<E: de::Error>(self, id: i64) -> Result<Number, E> {
                Ok(Number(id))
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Number, E> {
                let wrong = |_| E::invalid_value(de::Unexpected::Str(text), &self);
                text.trim().parse().map(Number).map_err(wrong)
            }
        }
        from.deserialize_any(Either)
    }
}

/// The groups or servers that the bot serves.
#[derive(Clone, Debug, PartialEq)]
pub enum Listed {
    Any,
    Only(BTreeSet<i64>),
}

impl Listed {
    /// Lists `id`, unless all are served already.
    pub(super) fn add(&mut self, id: i64) {
        if let Self::Only(ids) = self {
            ids.insert(id);
        }
    }

    /// The ids that are written out, of which `"any"` has none.
    pub(super) fn ids(&self) -> Vec<i64> {
        if let Self::Only(ids) = self { ids.iter().copied().collect() } else { Vec::new() }
    }

    /// Whether `id` is written out, which `"any"` does for none.
    pub fn names(&self, id: i64) -> bool {
        matches!(self, Self::Only(ids) if ids.contains(&id))
    }

    /// Whether `id` is served, by its id or by `"any"`.
    pub fn contains(&self, id: i64) -> bool {
        match self {
            Self::Any => true,
            Self::Only(ids) => ids.contains(&id),
        }
    }
}

impl Default for Listed {
    fn default() -> Self {
        Self::Only(BTreeSet::new())
    }
}

impl<'de> Deserialize<'de> for Listed {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Listed;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of ids such as [1001], or \"any\"")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Listed, E> {
                if text.trim().eq_ignore_ascii_case("any") {
                    return Ok(Listed::Any);
                }
                Err(E::invalid_value(de::Unexpected::Str(text), &self))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Listed, A::Error> {
                let mut ids = BTreeSet::new();
                while let Some(Number(id)) = items.next_element()? {
                    ids.insert(id);
                }
                Ok(Listed::Only(ids))
            }
        }
        from.deserialize_any(Either)
    }
}

/// A text that is not a duration above zero.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a duration; write one above zero, such as \"30s\", \"15m\" or \"7d\"")]
pub struct BadDuration(String);

/// Reads `"2s"`, `"15m"`, `"1h 30m"` or `"30d"`.
pub fn parse_duration(text: &str) -> Result<Duration, BadDuration> {
    parse_duration_or_zero(text)
        .ok()
        .filter(|it| !it.is_zero())
        .ok_or_else(|| BadDuration(text.to_owned()))
}

/// As `parse_duration`, but `"0s"` is one too.
pub fn parse_duration_or_zero(text: &str) -> Result<Duration, BadDuration> {
    const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
    let parsed = text.trim().to_lowercase().parse::<jiff::Span>().ok().and_then(|span| {
        let signed = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok()?;
        Duration::try_from(signed).ok().filter(|it| *it <= LONGEST)
    });
    parsed.ok_or_else(|| BadDuration(text.to_owned()))
}

/// Deserializes a duration such as `"15m"`.
pub fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    let hint = |_| de::Error::custom("write a duration in quotes with its unit, such as \"15m\"");
    parse_duration(&String::deserialize(from).map_err(hint)?).map_err(de::Error::custom)
}

/// As `duration`, for an optional key.
pub fn some_duration<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    duration(from).map(Some)
}

/// As `some_duration`, for a key that `"0s"` turns off.
pub fn duration_or_off<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    let hint = |_| {
        de::Error::custom(
            "write a duration in quotes with its unit, such as \"2s\", or \"0s\" for none",
        )
    };
    parse_duration_or_zero(&String::deserialize(from).map_err(hint)?)
        .map(Some)
        .map_err(de::Error::custom)
}

/// An `http` or `https` address.
#[derive(Clone, Debug, PartialEq)]
pub struct WebUrl(Url);

impl WebUrl {
    /// The parsed address.
    pub fn as_url(&self) -> &Url {
        &self.0
    }

    /// This address with `path` after its own, and its query kept.
    pub fn join(&self, path: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{path}", self.0.path().trim_end_matches('/')));
        url
    }
}

/// A text that is not an `http` or `https` address.
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a web address; begin it with http:// or https://")]
pub struct BadUrl(String);

impl std::str::FromStr for WebUrl {
    type Err = BadUrl;

    fn from_str(text: &str) -> Result<Self, BadUrl> {
        let url =
            Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| BadUrl(text.to_owned()))
    }
}

impl<'de> Deserialize<'de> for WebUrl {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(de::Error::custom)
    }
}

/// A default address that is written in the code.
#[expect(clippy::expect_used, reason = "only called with literals")]
pub(super) fn literal_url(text: &'static str) -> WebUrl {
    text.parse().expect("a default address is well formed")
}
