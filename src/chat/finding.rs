//! One result of looking over a set-up.

use serde::Serialize;

/// How good or bad a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// It works, though perhaps not as the operator expects.
    Warning,
    Failed,
}

/// One line of what `doctor` reports.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub subject: String,
    pub health: Health,
    /// For anything but `Ok`, the cause and the remedy.
    pub detail: String,
}

impl Finding {
    /// A finding about `subject`.
    pub fn new(subject: impl Into<String>, health: Health, detail: impl ToString) -> Self {
        Self { subject: subject.into(), health, detail: detail.to_string() }
    }

    /// A good finding for `Ok`, and a bad one for `Err`.
    pub fn of(subject: impl Into<String>, result: Result<impl ToString, impl ToString>) -> Self {
        match result {
            Ok(detail) => Self::new(subject, Health::Ok, detail),
            Err(cause) => Self::new(subject, Health::Failed, cause),
        }
    }
}

/// The bot as its platform knows it.
pub struct Account {
    pub name: String,
    /// The link that adds it to a server or a group.
    pub invite: String,
}
