//! The config and secrets that an import will write, and what it has to leave behind.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::placeholder;
use crate::cli::files::env_line;
use crate::config::parse_env;

/// What an import will write and report.
#[derive(Default)]
pub struct Plan {
    config: Value,
    secrets: BTreeMap<String, String>,
    notes: Vec<String>,
}

impl Plan {
    fn slot(&mut self, path: &[&str]) -> &mut Value {
        path.iter().fold(&mut self.config, |value, key| &mut value[key])
    }

    /// Sets the config's key at `path`.
    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        *self.slot(path) = value.into();
    }

    /// Adds to a list, unless it is there.
    pub fn push(&mut self, path: &[&str], item: impl Into<Value>) {
        match (self.slot(path), item.into()) {
            (Value::Array(items), item) if items.contains(&item) => {}
            (Value::Array(items), item) => items.push(item),
            (slot, item) => *slot = json!([item]),
        }
    }

    /// Whether the config has `table`.
    pub fn has(&self, table: &str) -> bool {
        !self.config[table].is_null()
    }

    /// Returns false if `variable` is no name for one, or holds another value already, or this one
    /// cannot be written on a line. A value that is empty or has a placeholder is left to be filled in.
    pub fn secret(&mut self, variable: &str, value: &str) -> bool {
        let value = if placeholder::names(value).is_empty() { value } else { "" };
        let reads_back = parse_env(&env_line(variable, value))
            .is_ok_and(|read| read.get(variable).is_some_and(|it| it == value));
        reads_back
            && self.secrets.entry(variable.to_owned()).or_insert_with(|| value.to_owned()) == value
    }

    /// The variables that the config names, but whose values were not found.
    pub fn missing_secrets(&self) -> Vec<&str> {
        let missing = self.secrets.iter().filter(|(_, value)| value.is_empty());
        missing.map(|(name, _)| name.as_str()).collect()
    }

    /// Notes something that is not carried over, or that the operator should look at.
    pub fn leave(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// The notes for the operator.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.notes.iter()
    }

    /// The text of the config file.
    pub fn config(&self) -> Result<String, toml::ser::Error> {
        Ok(format!(
            "# Imported from Hermes Agent. Secrets are in the .env beside this file.\n\n{}",
            toml::to_string(&self.config)?
        ))
    }

    /// The text of the `.env`.
    pub fn env(&self) -> String {
        self.secrets.iter().map(|(name, value)| env_line(name, value)).collect()
    }
}
