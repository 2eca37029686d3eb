//! One `[[rules]]` table, and when it matches.

use std::borrow::Cow;
use std::collections::BTreeMap;

use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wildmatch::WildMatch;

use super::{Approvers, EVERYONE, Need, Roles};
use crate::chat::Address;

/// The arguments of a call, by name.
pub type Arguments = Map<String, Value>;

/// In rising order of strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Allow,
    Ask,
    Deny,
}

/// One `[[rules]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub tools: Vec<Glob>,
    pub action: Action,
    #[serde(default = "everyone")]
    pub roles: Vec<String>,
    #[serde(default)]
    pub except: Vec<String>,
    #[serde(default)]
    pub args: BTreeMap<String, Pattern>,
    pub chats: Option<Vec<Address>>,
    pub approvers: Option<Vec<String>>,
    pub quorum: Option<u32>,
    pub self_approve: Option<bool>,
    #[serde(default)]
    pub validators: Vec<String>,
    /// The model must have loaded it first.
    pub skill: Option<String>,
    pub review: Option<Review>,
    /// The arguments that a replay need not match, so that any voice may choose them.
    #[serde(default)]
    pub free_args: Vec<String>,
    #[serde(default)]
    pub grant: GrantScope,
    /// Whether a platform action may run on the bot's rights alone.
    #[serde(default)]
    pub lend: bool,
}

/// What "Allow for 1 hour" covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GrantScope {
    /// The same call again.
    #[default]
    Call,
    /// The same tool, with any arguments that the rule matches.
    Tool,
}

/// How a text is reviewed before it is published.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Review {
    pub evidence: bool,
    pub rubric: Option<String>,
    /// One of `[models]`.
    pub checker: Option<String>,
}

impl Default for Review {
    fn default() -> Self {
        Self { evidence: true, rubric: None, checker: None }
    }
}

fn everyone() -> Vec<String> {
    vec![EVERYONE.to_owned()]
}

impl Rule {
    /// Whether one of its patterns matches `tool`.
    pub fn names_tool(&self, tool: &str) -> bool {
        self.tools.iter().any(|glob| glob.matches(tool))
    }

    /// Whether it is about `tool` in `chat`.
    pub(super) fn covers(&self, chat: Address, tool: &str) -> bool {
        let in_chat = |chats: &Vec<Address>| chats.iter().any(|listed| listed.covers(chat));
        self.names_tool(tool) && self.chats.as_ref().is_none_or(in_chat)
    }

    /// Whether it is about someone who holds `roles`.
    pub fn applies_to(&self, roles: &Roles) -> bool {
        roles.has_any(&self.roles) && !roles.has_any(&self.except)
    }

    /// Ambiguity counts against the call: what cannot be read matches `ask` and `deny` only.
    pub(super) fn fits(&self, arguments: &Arguments) -> bool {
        self.verdicts(arguments).all(|fits| fits.unwrap_or(self.action != Action::Allow))
    }

    /// Whether each of its patterns matches an argument that can be read.
    pub(super) fn plainly_fits(&self, arguments: &Arguments) -> bool {
        self.verdicts(arguments).all(|fits| fits == Some(true))
    }

    /// Whether each pattern matches, or `None` for one whose argument cannot be read.
    fn verdicts<'a>(&'a self, arguments: &'a Arguments) -> impl Iterator<Item = Option<bool>> + 'a {
        self.args
            .iter()
            .map(|(key, pattern)| Some(pattern.0.is_match(&scalar_text(arguments.get(key)?)?)))
    }

    /// Whether it holds for everyone and for all arguments.
    pub(super) fn is_unconditional(&self) -> bool {
        self.args.is_empty() && self.except.is_empty() && self.roles.iter().any(|it| it == EVERYONE)
    }

    /// The approvals that it asks for.
    pub(super) fn need(&self) -> Need {
        Need {
            approvers: Approvers::Roles(self.approvers.clone().unwrap_or_default()),
            quorum: self.quorum.unwrap_or(1),
            self_approve: self.self_approve.unwrap_or(true),
        }
    }
}

fn scalar_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Bool(flag) => Some(flag.to_string().into()),
        // A schema takes 7.0 and -0.0 for whole numbers, so a pattern must see 7 and 0.
        Value::Number(number) if number.is_f64() => {
            Some((number.as_f64()? + 0.0).to_string().into())
        }
        Value::Number(number) => Some(number.to_string().into()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// A tool's name, in which `*` and `?` are wild.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Glob(WildMatch);

impl Glob {
    /// Whether the pattern matches the whole of `tool`.
    pub fn matches(&self, tool: &str) -> bool {
        self.0.matches(tool)
    }
}

/// A pattern that no tool's name could match.
#[derive(Debug, thiserror::Error)]
#[error(
    "`{0}` can match no tool; use letters, digits, `_` and `-`, with `*` and `?` as wildcards. \
     An MCP tool is named SERVER__TOOL"
)]
pub struct BadGlob(String);

impl TryFrom<String> for Glob {
    type Error = BadGlob;

    fn try_from(text: String) -> Result<Self, BadGlob> {
        let text = text.trim();
        if text.is_empty() || !text.chars().all(|c| c.is_ascii_alphanumeric() || "_-*?".contains(c))
        {
            return Err(BadGlob(text.to_owned()));
        }
        Ok(Self(WildMatch::new(text)))
    }
}

impl std::fmt::Display for Glob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// A regex that must match a whole value.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, regex::Error> {
        // Checked alone first, or `a)|(b` would break out of the anchors.
        Regex::new(&text)?;
        Regex::new(&format!(r"\A(?s:{text})\z")).map(Self)
    }
}
