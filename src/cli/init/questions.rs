//! Takes each answer from its flag, or else from standard input.

use std::io::{self, IsTerminal};

use dialoguer::Password;

use crate::cli::Failure;

/// Asks questions in steps, each of which can be rejected and asked again.
#[derive(Default)]
pub struct Questions {
    /// Whether any answer of this step was typed, so that asking again can help.
    typed: bool,
    /// A value from the environment is tried once, and asked for after that.
    rejected: bool,
}

impl Questions {
    /// Starts a step.
    pub fn begin(&mut self) {
        self.typed = false;
    }

    /// The environment variable `name`, unless it is blank or an answer has been rejected.
    pub fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !self.rejected && !value.trim().is_empty())
    }

    /// The answer that was `given` by `flag`, or else one from standard input.
    pub fn ask(
        &mut self,
        flag: &str,
        given: Option<String>,
        question: &str,
        default: Option<&str>,
    ) -> Result<String, Failure> {
        if let Some(given) = given {
            return Ok(given.trim().to_owned());
        }
        self.typed = true;
        loop {
            let hint = default.filter(|it| !it.is_empty()).map(|it| format!(" [{it}]"));
            eprint!("{question}{}: ", hint.unwrap_or_default());
            let Some(line) = read_line()? else {
                return Err(Failure::mistake(format!(
                    "there is no answer, and nothing was written; give {flag}"
                )));
            };
            if let Some(answer) = answer_in(&line, default) {
                return Ok(answer);
            }
        }
    }

    /// As `ask`, for a question that may be passed over. The end of the input passes over it too.
    pub fn ask_optional(
        &mut self,
        given: Option<String>,
        question: &str,
    ) -> Result<Option<String>, Failure> {
        if let Some(given) = given {
            return Ok(answer_in(&given, None));
        }
        self.typed = true;
        eprint!("{question}: ");
        Ok(read_line()?.and_then(|line| answer_in(&line, None)))
    }

    /// As `ask`, but a terminal does not show what is typed.
    pub fn ask_secret(
        &mut self,
        flag: &str,
        given: Option<String>,
        question: &str,
        default: Option<&str>,
    ) -> Result<String, Failure> {
        // The hidden prompt is drawn on standard error, which must be a terminal too.
        if given.is_some() || !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return self.ask(flag, given, question, default);
        }
        self.typed = true;
        loop {
            let prompt = Password::new().with_prompt(question).allow_empty_password(true);
            let line = prompt.interact().map_err(Failure::mistake)?;
            if let Some(answer) = answer_in(&line, default) {
                return Ok(answer);
            }
        }
    }

    /// Says why the answers of this step are wrong. Fails unless the step can be asked again.
    pub fn reject(&mut self, cause: &str) -> Result<(), Failure> {
        if !self.typed {
            return Err(Failure::mistake(format!(
                "{cause}\nNothing was written. --offline skips the checks that need the network."
            )));
        }
        self.rejected = true;
        eprintln!("{cause}\n");
        Ok(())
    }
}

/// The next line of standard input, or `None` at its end.
fn read_line() -> Result<Option<String>, Failure> {
    let line = io::stdin().lines().next().transpose().map_err(Failure::mistake)?;
    if !io::stdin().is_terminal() {
        eprintln!();
    }
    Ok(line)
}

/// The answer that `line` holds, or `default` if it is blank.
fn answer_in(line: &str, default: Option<&str>) -> Option<String> {
    let typed = line.trim_start_matches('\u{FEFF}').trim();
    (!typed.is_empty()).then_some(typed).or(default).map(str::to_owned)
}
