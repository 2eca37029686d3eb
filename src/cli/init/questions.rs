//! Takes each answer from its flag, or else from standard input.

use std::io::{self, IsTerminal};

use crate::cli::Failure;

#[derive(Default)]
pub struct Questions {
    /// Whether any answer of this step was typed, so that asking again can help.
    typed: bool,
    /// A value from the environment is tried once, and asked for after that.
    rejected: bool,
}

impl Questions {
    pub fn begin(&mut self) {
        self.typed = false;
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !self.rejected && !value.trim().is_empty())
    }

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
            let mut line = String::new();
            let has_ended = io::stdin().read_line(&mut line).map_err(Failure::mistake)? == 0;
            if !io::stdin().is_terminal() {
                eprintln!();
            }
            match (line.trim_start_matches('\u{FEFF}').trim(), default) {
                _ if has_ended => {
                    return Err(Failure::mistake(format!(
                        "there is no answer, and nothing was written; give {flag}"
                    )));
                }
                ("", Some(default)) => return Ok(default.to_owned()),
                ("", None) => {}
                (answer, _) => return Ok(answer.to_owned()),
            }
        }
    }

    /// Fails unless the step can be asked again.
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
