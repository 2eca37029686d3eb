//! A call that the operator describes, and what they expect the policy to say of it.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::mistake::{Mistake, suggest};
use super::{ConfigError, Settings};
use crate::chat::{Address, BadId, ChatId, Name, NativeId, Network, Sender, SenderKind, UserId};
use crate::policy::{ADMIN, Arguments, EVERYONE, OUTSIDE, Roles};
use crate::text_file;

/// Stands for any chat that no rule lists.
const ELSEWHERE: ChatId = ChatId { network: Network::LOCAL, id: NativeId::new(0) };

/// One `[[policy_tests]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolicyTest {
    pub name: Option<String>,
    person: Option<UserId>,
    #[serde(default)]
    roles: Vec<String>,
    #[serde(default)]
    voices: Vec<String>,
    chat: Option<Address>,
    pub tool: String,
    #[serde(default)]
    pub args: Arguments,
    pub expect: Expectation,
}

/// What the policy says of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Expectation {
    Allow,
    /// The rules allow it, but not for every voice, so the requester must press.
    Confirm,
    Ask,
    Deny,
    /// The tool refuses the arguments before any rule sees them. Apart from `Deny`, so that a
    /// misspelt argument cannot make a test pass.
    Invalid,
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Who asks, with whose words in the prompt, and where.
pub struct Situation {
    pub requester: Roles,
    /// Each as it was written, with its roles.
    pub voices: Vec<(String, Roles)>,
    pub chat: Address,
}

/// Why the people that a test or a command line describes cannot be made out.
#[derive(Debug, thiserror::Error)]
pub enum SituationError {
    #[error(transparent)]
    Id(#[from] BadId),
    #[error("there is no role `{role}`; {suggestion}")]
    UnknownRole { role: String, suggestion: String },
}

impl PolicyTest {
    /// The situation that this test describes.
    pub fn situation(&self, settings: &Settings) -> Result<Situation, SituationError> {
        settings.situation(self.person, &self.roles, &self.voices, self.chat)
    }
}

impl Settings {
    /// The situation of a call that the operator describes. A voice is a person's id, or roles with
    /// commas between them. No platform is asked, so a person holds only the roles that list their
    /// id.
    pub fn situation(
        &self,
        person: Option<UserId>,
        roles: &[String],
        voices: &[String],
        chat: Option<Address>,
    ) -> Result<Situation, SituationError> {
        let voice = |text: &String| {
            let roles = if text.contains(':') {
                let id = text.parse::<UserId>()?;
                self.roles_of(Some(id), [])
            } else {
                self.roles_of(None, text.split(','))
            };
            roles.map(|roles| (text.clone(), roles))
        };
        Ok(Situation {
            requester: self.roles_of(person, roles.iter().map(String::as_str))?,
            voices: voices.iter().map(voice).collect::<Result<_, _>>()?,
            chat: chat.unwrap_or(ELSEWHERE.into()),
        })
    }

    fn roles_of<'a>(
        &'a self,
        person: Option<UserId>,
        more: impl IntoIterator<Item = &'a str>,
    ) -> Result<Roles, SituationError> {
        let known = || self.roles.names().chain([EVERYONE, OUTSIDE, ADMIN]);
        let mut held: Vec<_> = more.into_iter().map(str::trim).collect();
        if let Some(role) = held.iter().find(|role| known().all(|name| name != **role)) {
            let suggestion = suggest(role, known());
            return Err(SituationError::UnknownRole { role: (*role).to_owned(), suggestion });
        }
        if let Some(id) = person {
            let sender = Sender { id, name: Name::new(""), kind: SenderKind::Person, badges: None };
            let own = self.roles.roles_of(&sender, &[]);
            held.extend(known().filter(|role| own.has(role)));
        }
        Ok(Roles::of(held))
    }
}

/// A policy test that did not pass.
pub struct FailedTest {
    /// Its position among the tests.
    pub index: usize,
    /// The key to point at, or else the table's first line is shown.
    pub key: Option<&'static str>,
    pub cause: String,
    pub remedy: &'static str,
}

impl ConfigError {
    /// The report of the `failed` tests, each at its line in `file`.
    pub fn of_tests(file: &Path, failed: &[FailedTest]) -> Self {
        let mistake = |test: &FailedTest| {
            let index = test.index.to_string();
            let keys: Vec<_> = ["policy_tests", &index].into_iter().chain(test.key).collect();
            Mistake::at(&keys, &test.cause, test.remedy)
        };
        let mistakes: Vec<_> = failed.iter().map(mistake).collect();
        match text_file::read(file) {
            Ok(source) => Self::new(file, &source, &mistakes),
            Err(error) => Self(error.to_string()),
        }
    }
}
