//! A call that the operator describes, and what they expect the policy to say of it.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::ConfigError;
use super::mistake::Mistake;
use crate::chat::{Address, UserId};
use crate::policy::Arguments;
use crate::text_file;

/// One `[[policy_tests]]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PolicyTest {
    pub name: Option<String>,
    pub(super) person: Option<UserId>,
    #[serde(default)]
    pub(super) roles: Vec<String>,
    #[serde(default)]
    pub(super) voices: Vec<String>,
    pub(super) chat: Option<Address>,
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
