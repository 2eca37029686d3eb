//! Takes one answer from standard input.

use std::io::{self, IsTerminal};

use dialoguer::Password;

use crate::cli::Failure;

/// One question, as it is put to a person or a pipe.
pub struct Prompt {
    /// The flag that would answer it.
    flag: &'static str,
    text: String,
    default: Option<String>,
    is_secret: bool,
    is_optional: bool,
}

impl Prompt {
    /// A question that must be answered.
    pub fn new(flag: &'static str, text: &str) -> Self {
        Self { flag, text: text.into(), default: None, is_secret: false, is_optional: false }
    }

    /// A blank line stands for `default`, unless that is empty.
    pub fn or(self, default: &str) -> Self {
        if default.is_empty() { self } else { Self { default: Some(default.into()), ..self } }
    }

    /// A blank line is an answer too.
    pub(super) fn or_blank(self) -> Self {
        Self { default: Some(self.default.unwrap_or_default()), ..self }
    }

    /// As `or_blank`, and the end of the input counts as a blank line.
    pub(super) fn optional(self) -> Self {
        Self { is_optional: true, ..self.or_blank() }
    }

    /// Neither what is typed nor the default is shown.
    pub(super) fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    /// Asks until there is an answer.
    pub fn ask(&self) -> Result<String, Failure> {
        loop {
            let Some(line) = self.read()?.or(self.is_optional.then(String::new)) else {
                return Err(Failure::mistake(format!(
                    "there is no answer, and nothing was written; give {}",
                    self.flag
                )));
            };
            let typed = line.trim_start_matches('\u{FEFF}').trim();
            if let Some(answer) =
                Some(typed).filter(|it| !it.is_empty()).or(self.default.as_deref())
            {
                return Ok(answer.to_owned());
            }
        }
    }

    /// The next line of standard input, or `None` at its end.
    fn read(&self) -> Result<Option<String>, Failure> {
        let question = match self.default.as_deref() {
            None | Some("") => self.text.clone(),
            Some(_) if self.is_secret => format!("{} [as before]", self.text),
            Some(default) => format!("{} [{default}]", self.text),
        };
        // The hidden prompt is drawn on standard error, which must be a terminal too.
        if self.is_secret && io::stdin().is_terminal() && io::stderr().is_terminal() {
            let prompt = Password::new().with_prompt(question).allow_empty_password(true);
            return prompt.interact().map(Some).map_err(Failure::mistake);
        }
        eprint!("{question}: ");
        let line = io::stdin().lines().next().transpose().map_err(Failure::mistake)?;
        if !io::stdin().is_terminal() {
            eprintln!();
        }
        Ok(line)
    }
}
