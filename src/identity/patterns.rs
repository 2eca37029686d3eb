//! The ways in which a reply can name its speaker, compiled from `patterns.toml`.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde::Deserialize;

use super::reading::{Reading, read_char};

/// English, Chinese and Japanese. Compiled for the first reply, so that starting does not wait.
#[expect(clippy::expect_used, reason = "a file in the binary, which the tests compile")]
pub(super) static BUILT_IN: LazyLock<Patterns> = LazyLock::new(|| {
    let written: Written =
        toml::from_str(include_str!("patterns.toml")).expect("patterns.toml is well formed");
    written.compile(&str::to_owned).expect("the patterns compile")
});

const NAME: &str = "{name}";

/// The `[guard]` table: what an operator adds to the built-in patterns.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct GuardConfig {
    claims: Vec<ExtraClaim>,
    not_names: Vec<String>,
    /// One of `[models]`, which is asked about the replies that the patterns leave in doubt.
    pub judge: Option<String>,
}

impl GuardConfig {
    /// The operator's patterns.
    pub(super) fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().map(|claim| &*claim.0)
    }

    /// The operator's words that name nobody, folded.
    pub(super) fn not_names(&self) -> HashSet<String> {
        self.not_names.iter().map(|it| folded_word(it)).collect()
    }
}

fn folded_word(word: &str) -> String {
    Reading::new(word).words().to_owned()
}

/// A regex with `{name}` where the name stands.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct ExtraClaim(Arc<Claim>);

/// Why an operator's pattern cannot be used.
#[derive(Debug, thiserror::Error)]
enum ClaimError {
    #[error("write the words around a name, and {NAME} in its place: \"ich bin {NAME}\"")]
    NoPlaceForName,
    #[error(transparent)]
    Regex(#[from] regex::Error),
}

impl TryFrom<String> for ExtraClaim {
    type Error = ClaimError;

    fn try_from(text: String) -> Result<Self, ClaimError> {
        let sides = text.split_once(NAME).filter(|_| text.trim() != NAME);
        let (before, after) = sides.ok_or(ClaimError::NoPlaceForName)?;
        let side = |side: &str| match side.trim() {
            "" => Vec::new(),
            side => vec![format!("(?i:{}) ?", folded_pattern(side))],
        };
        let claim = WrittenClaim { before: side(before), after: side(after), ..Default::default() };
        Ok(Self(Arc::new(claim.compile(&str::to_owned)?)))
    }
}

/// Folds the letters of a regex as the text will be folded, and leaves its syntax alone.
pub(super) fn folded_pattern(pattern: &str) -> String {
    let mut out = String::new();
    for c in pattern.chars() {
        match c {
            c if c.is_ascii() => out.push(c),
            c => read_char(c, |folded| out.push_str(&regex::escape(&folded.to_string()))),
        }
    }
    out
}

/// Patterns as a file has them.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    asks_identity: Vec<String>,
    asks_for_writing: Vec<String>,
    disowned: Vec<String>,
    pub name_ends: Vec<String>,
    #[serde(default)]
    endings: Vec<String>,
    not_names: String,
    claims: Vec<WrittenClaim>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct WrittenClaim {
    before: Vec<String>,
    after: Vec<String>,
    shape: Option<String>,
    certain: bool,
    names: Whose,
    when: When,
}

/// Whose names a claim applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Whose {
    #[default]
    Any,
    Members,
}

/// The situations in which a claim applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum When {
    #[default]
    Always,
    Unprompted,
    Speaking,
    Asked,
}

/// One way in which a reply can claim a name. The fields are described in `patterns.toml`.
#[derive(Debug)]
pub(super) struct Claim {
    /// Anchored at its end.
    pub before: Regex,
    /// Anchored at its start, as `shape` is.
    pub after: Option<Regex>,
    pub shape: Option<Regex>,
    pub certain: bool,
    pub names: Whose,
    pub when: When,
}

/// The patterns of one file, compiled. They hold no persona's name, so all personas share them.
#[derive(Debug)]
pub(super) struct Patterns {
    pub asks_identity: Regex,
    pub asks_for_writing: Regex,
    pub disowned: Regex,
    pub name_ends: Regex,
    /// Matches the whole of what may be joined to a name.
    pub endings: Option<Regex>,
    pub claims: Vec<Claim>,
    pub not_names: HashSet<String>,
}

/// Turns a pattern as its file has it into a regex over folded text.
type Expand<'a> = &'a dyn Fn(&str) -> String;

impl Written {
    /// Compiles each pattern as `expand` gives it.
    pub fn compile(self, expand: Expand<'_>) -> Result<Patterns, regex::Error> {
        let endings =
            (!self.endings.is_empty()).then(|| any_of(r"\A", &self.endings, r"\z", expand));
        Ok(Patterns {
            asks_identity: any_of("", &self.asks_identity, "", expand)?,
            asks_for_writing: any_of("", &self.asks_for_writing, "", expand)?,
            disowned: any_of("", &self.disowned, r"\z", expand)?,
            name_ends: any_of(r"\A ?", &self.name_ends, "", expand)?,
            endings: endings.transpose()?,
            claims: self.claims.iter().map(|it| it.compile(expand)).collect::<Result<_, _>>()?,
            not_names: self.not_names.split_whitespace().map(folded_word).collect(),
        })
    }
}

impl WrittenClaim {
    fn compile(&self, expand: Expand<'_>) -> Result<Claim, regex::Error> {
        let after = (!self.after.is_empty()).then(|| any_of(r"\A ?", &self.after, "", expand));
        let shape =
            self.shape.as_ref().map(|it| any_of(r"\A", std::slice::from_ref(it), "", expand));
        Ok(Claim {
            before: any_of("", &self.before, r"\z", expand)?,
            after: after.transpose()?,
            shape: shape.transpose()?,
            certain: self.certain,
            names: self.names,
            when: self.when,
        })
    }
}

fn any_of(
    head: &str,
    patterns: &[String],
    tail: &str,
    expand: Expand<'_>,
) -> Result<Regex, regex::Error> {
    let choices = expand(&patterns.join("|"))
        .replace("{i_am}", r"\b(?:i am|i'?m)")
        .replace("{start}", r"[\n.!?:] ?")
        // A Unicode word boundary would take the regex off its fast engine.
        .replace(r"\b", r"(?-u:\b)")
        // See `Mentions::masked`.
        .replace("{own}", r"(?:\x01+)");
    Regex::new(&format!("{head}(?:{choices}){tail}"))
}
