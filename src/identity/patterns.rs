//! The ways in which a reply can name its speaker, compiled from `patterns.toml`.

use std::collections::HashSet;

use regex::Regex;
use serde::Deserialize;

use crate::chat::text::{fold, fold_char};

const BUILT_IN: &str = include_str!("patterns.toml");
const NAME: &str = "{name}";

/// The `[guard]` table: what an operator adds to the built-in patterns.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct GuardConfig {
    claims: Vec<ExtraClaim>,
    not_names: Vec<String>,
}

/// A regex with `{name}` where the name stands.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct ExtraClaim(WrittenClaim);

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
        claim.compile("own")?;
        Ok(Self(claim))
    }
}

/// Folds the letters of a regex as the text will be folded, and leaves its syntax alone.
fn folded_pattern(pattern: &str) -> String {
    let mut out = String::new();
    for c in pattern.chars() {
        match c {
            c if c.is_ascii() => out.push(c),
            c => fold_char(c, |folded| out.push_str(&regex::escape(&folded.to_string()))),
        }
    }
    out
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    asks_identity: Vec<String>,
    asks_for_writing: Vec<String>,
    disowned: Vec<String>,
    name_ends: Vec<String>,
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

/// The built-in patterns and the operator's, compiled.
#[derive(Debug)]
pub(super) struct Patterns {
    pub asks_identity: Regex,
    pub asks_for_writing: Regex,
    pub disowned: Regex,
    pub name_ends: Regex,
    pub claims: Vec<Claim>,
    pub not_names: HashSet<String>,
}

impl Patterns {
    /// `own` is a regex for the persona's names.
    #[expect(clippy::expect_used, reason = "tests compile the built-in ones, and loading the rest")]
    pub fn new(own: &str, extra: &GuardConfig) -> Self {
        let written: Written = toml::from_str(BUILT_IN).expect("patterns.toml is well formed");
        written.compile(own, extra).expect("the patterns compile")
    }
}

impl Written {
    fn compile(self, own: &str, extra: &GuardConfig) -> Result<Patterns, regex::Error> {
        let claims = self.claims.iter().chain(extra.claims.iter().map(|claim| &claim.0));
        let not_names = self.not_names.split_whitespace().map(str::to_owned);
        Ok(Patterns {
            asks_identity: any_of("", &self.asks_identity, "", own)?,
            asks_for_writing: any_of("", &self.asks_for_writing, "", own)?,
            disowned: any_of("", &self.disowned, r"\z", own)?,
            name_ends: any_of(r"\A ?", &self.name_ends, "", own)?,
            claims: claims.map(|claim| claim.compile(own)).collect::<Result<_, _>>()?,
            not_names: not_names.chain(extra.not_names.iter().map(|it| fold(it.trim()))).collect(),
        })
    }
}

impl WrittenClaim {
    fn compile(&self, own: &str) -> Result<Claim, regex::Error> {
        let after = (!self.after.is_empty()).then(|| any_of(r"\A ?", &self.after, "", own));
        let shape = self.shape.as_ref().map(|it| any_of(r"\A", std::slice::from_ref(it), "", own));
        Ok(Claim {
            before: any_of("", &self.before, r"\z", own)?,
            after: after.transpose()?,
            shape: shape.transpose()?,
            certain: self.certain,
            names: self.names,
            when: self.when,
        })
    }
}

fn any_of(head: &str, patterns: &[String], tail: &str, own: &str) -> Result<Regex, regex::Error> {
    let choices = (patterns.join("|"))
        .replace("{i_am}", r"\b(?:i am|i'?m)")
        .replace("{start}", r"[\n.!?:] ?")
        // A Unicode word boundary would take the regex off its fast engine.
        .replace(r"\b", r"(?-u:\b)")
        .replace("{own}", &format!("(?:{own})"));
    Regex::new(&format!("{head}(?:{choices}){tail}"))
}
