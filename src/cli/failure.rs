//! Why a subcommand gave up, and the exit code that says so.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::config::ConfigError;
use crate::policy::Masker;
use crate::store::StoreError;

/// A message for standard error, with an exit code.
#[derive(Debug)]
pub struct Failure {
    code: u8,
    pub text: String,
}

impl Failure {
    /// A failure with exit code 1. Something went wrong while it ran.
    pub fn fault(cause: impl ToString) -> Self {
        Self { code: 1, text: format!("error: {}", cause.to_string()) }
    }

    /// A failure with exit code 2. The config or the arguments are wrong, so starting again will
    /// not help.
    pub fn mistake(cause: impl ToString) -> Self {
        Self { code: 2, ..Self::fault(cause) }
    }

    /// Hides secrets in the message, for a cause that may repeat what a server said.
    #[must_use]
    pub fn masked(self, masker: &Masker) -> Self {
        Self { text: masker.mask(&self.text).into_owned(), ..self }
    }

    /// Prints the message, and returns the exit code.
    pub fn report(self) -> ExitCode {
        // Without standard error, the code alone has to tell.
        let _ = writeln!(io::stderr(), "{}", self.text);
        ExitCode::from(self.code)
    }
}

impl From<ConfigError> for Failure {
    fn from(report: ConfigError) -> Self {
        Self { code: 2, text: report.0 }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::fault(error)
    }
}
