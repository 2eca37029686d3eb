//! The `[validators.NAME]` tables: checks by code, which a rule or a job may name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::mistake::Mistake;
use super::values::duration;
use crate::text_file::{self, ReadError};

/// One `[validators.NAME]` table. It has either a `schema` or a `command`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ValidatorConfig {
    /// The schema itself, or the path of a JSON file.
    schema: Option<Value>,
    command: Vec<String>,
    #[serde(deserialize_with = "duration")]
    timeout: Duration,
}

impl Default for ValidatorConfig {
    fn default() -> Self {
        Self { schema: None, command: Vec::new(), timeout: Duration::from_secs(10) }
    }
}

/// A check that is ready to run: a JSON Schema or a program.
#[derive(Clone, Debug)]
pub enum Validator {
    Schema { written: Value, compiled: Arc<jsonschema::Validator> },
    Command { program: String, arguments: Vec<String>, folder: PathBuf, timeout: Duration },
}

/// Why a table does not make a validator.
#[derive(Debug, thiserror::Error)]
enum ValidatorError {
    #[error("a validator needs one way to judge")]
    NotOneKind,
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{file} is not JSON: {cause}")]
    NotJson { file: String, cause: serde_json::Error },
    #[error("this is not a valid JSON Schema: {0}")]
    NotASchema(Box<jsonschema::ValidationError<'static>>),
}

/// Builds each table's validator, and adds to `mistakes` for those that fail.
pub(super) fn load(
    tables: &BTreeMap<String, ValidatorConfig>,
    folder: &Path,
    mistakes: &mut Vec<Mistake>,
) -> BTreeMap<String, Validator> {
    let mut loaded = BTreeMap::new();
    for (name, table) in tables {
        match table.load(folder) {
            Ok(validator) => drop(loaded.insert(name.clone(), validator)),
            Err(cause) => {
                let remedy = "give either schema = \"file.json\", relative to the config, \
                              or command = [\"program\", \"argument\"]";
                mistakes.push(Mistake::at(&["validators", name], cause.to_string(), remedy));
            }
        }
    }
    loaded
}

impl ValidatorConfig {
    fn load(&self, folder: &Path) -> Result<Validator, ValidatorError> {
        match (&self.schema, self.command.split_first()) {
            (Some(schema), None) => {
                let written = read_schema(schema, folder)?;
                let compiled = jsonschema::validator_for(&written)
                    .map_err(|error| ValidatorError::NotASchema(Box::new(error)))?;
                Ok(Validator::Schema { written, compiled: Arc::new(compiled) })
            }
            (None, Some((program, arguments))) => Ok(Validator::Command {
                program: program.clone(),
                arguments: arguments.to_vec(),
                folder: folder.to_owned(),
                timeout: self.timeout,
            }),
            _ => Err(ValidatorError::NotOneKind),
        }
    }
}

fn read_schema(written: &Value, folder: &Path) -> Result<Value, ValidatorError> {
    let Value::String(file) = written else { return Ok(written.clone()) };
    serde_json::from_str(&text_file::read(&folder.join(file))?)
        .map_err(|cause| ValidatorError::NotJson { file: file.clone(), cause })
}
