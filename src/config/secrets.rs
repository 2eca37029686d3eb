//! The values of the variables that the config names, from the environment or a `.env`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use secrecy::{ExposeSecret, SecretString};

use crate::policy::Masker;
use crate::text_file::{self, ReadError};

/// Why the text of a `.env` cannot be parsed. It never repeats a line, which may hold a secret.
#[derive(Debug, thiserror::Error)]
pub enum EnvError {
    #[error("line {line} is not of the form NAME=value")]
    NotAnAssignment { line: usize },
    #[error("line {line} opens a quotation mark and does not close it")]
    UnclosedQuote { line: usize },
}

/// Why a `.env` file cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum EnvFileError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: {cause}", .file.display())]
    Syntax { file: PathBuf, cause: EnvError },
}

/// The secrets, by the name of their variable.
#[derive(Clone, Debug, Default)]
pub struct Secrets(BTreeMap<String, SecretString>);

impl Secrets {
    /// Takes each of `variables` from the environment, or else from `env_file`.
    pub(super) fn read<'a>(
        env_file: &Path,
        variables: impl Iterator<Item = &'a str>,
    ) -> Result<Self, EnvFileError> {
        let text = if env_file.exists() { text_file::read(env_file)? } else { String::new() };
        let file = parse_env(&text)
            .map_err(|cause| EnvFileError::Syntax { file: env_file.into(), cause })?;
        let found = variables.filter_map(|name| {
            let set = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
            let in_file = file.get(name).or_else(|| file.get(&name.to_uppercase())).or_else(|| {
                file.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
            });
            let value = set.as_deref().or(in_file.map(String::as_str))?.trim();
            (!value.is_empty()).then(|| (name.to_owned(), value.into()))
        });
        Ok(Self(found.collect()))
    }

    /// The value of `variable`. Loading a config fails unless every variable that it needs is here.
    pub fn get(&self, variable: &str) -> Option<&SecretString> {
        self.0.get(variable)
    }

    /// Sets `variable`, unless `value` is empty.
    pub(super) fn set(&mut self, variable: &str, value: &str) {
        self.0.extend((!value.is_empty()).then(|| (variable.to_owned(), value.into())));
    }

    /// The digest of a secret, for telling whether it has changed.
    pub(super) fn digest(&self, variable: &str) -> Option<String> {
        self.get(variable).map(|secret| crate::token::digest(&[secret.expose_secret()]))
    }

    /// A masker for these secrets and the proxies' passwords.
    pub(super) fn masker(&self) -> Masker {
        // A child inherits the proxies, and may print them.
        Masker::new(self.0.values().chain(&crate::net::proxy_passwords()))
    }
}

/// Whether `name` can name an environment variable.
pub(super) fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// `NAME=value` lines. Unlike the dotenv crates it expands no `$`, which a key may hold, and its
/// errors never repeat a line.
pub fn parse_env(text: &str) -> Result<BTreeMap<String, String>, EnvError> {
    let mut values = BTreeMap::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let pair = line.strip_prefix("export ").unwrap_or(line).split_once('=');
        let Some((name, value)) = pair.filter(|(name, _)| is_variable_name(name.trim())) else {
            return Err(EnvError::NotAnAssignment { line: number });
        };
        let value = unquote(value).ok_or(EnvError::UnclosedQuote { line: number })?;
        values.insert(name.trim().to_owned(), value.to_owned());
    }
    Ok(values)
}

fn unquote(value: &str) -> Option<&str> {
    for marks in [&['"', '“', '”'], &['\'', '‘', '’']] {
        if let Some(inner) = value.trim_start().strip_prefix(marks) {
            return inner.split_once(marks).map(|(inner, _)| inner);
        }
    }
    value.split(" #").next()?.split("\t#").next().map(str::trim)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_reads_the_same_however_it_is_typed() {
        for line in ["K=a$b=", " K = a$b= # mine", "export K='a$b='", "K=“a$b=”", "K=\"a$b=\" # x"]
        {
            assert_eq!(parse_env(line).unwrap()["K"], "a$b=", "{line}");
        }
    }

    #[test]
    fn a_comment_is_never_part_of_the_value() {
        let values = parse_env("A= # fill in\nB=b\t# mine\nC=#c").unwrap();
        assert_eq!(values.values().collect::<Vec<_>>(), ["", "b", "#c"]);
    }

    #[test]
    fn an_error_names_the_line_and_not_its_text() {
        assert_eq!(
            parse_env("\nhunter2").unwrap_err().to_string(),
            "line 2 is not of the form NAME=value"
        );
    }
}
