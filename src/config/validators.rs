//! The `[validators.NAME]` tables: checks by code, which a rule or a job may name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::mistake::Mistake;
use super::values::duration;
use crate::text_file;

/// It has either a `schema` or a `command`.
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

#[derive(Clone, Debug)]
pub enum Validator {
    Schema { written: Value, compiled: Arc<jsonschema::Validator> },
    Command { program: String, arguments: Vec<String>, folder: PathBuf, timeout: Duration },
}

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
                mistakes.push(Mistake::at(&["validators", name], cause, remedy));
            }
        }
    }
    loaded
}

impl ValidatorConfig {
    fn load(&self, folder: &Path) -> Result<Validator, String> {
        match (&self.schema, self.command.split_first()) {
            (Some(schema), None) => {
                let written = read_schema(schema, folder)?;
                let compiled = jsonschema::validator_for(&written)
                    .map_err(|error| format!("this is not a valid JSON Schema: {error}"))?;
                Ok(Validator::Schema { written, compiled: Arc::new(compiled) })
            }
            (None, Some((program, arguments))) => Ok(Validator::Command {
                program: program.clone(),
                arguments: arguments.to_vec(),
                folder: folder.to_owned(),
                timeout: self.timeout,
            }),
            _ => Err("a validator needs one way to judge".into()),
        }
    }
}

fn read_schema(written: &Value, folder: &Path) -> Result<Value, String> {
    let Value::String(file) = written else { return Ok(written.clone()) };
    serde_json::from_str(&text_file::read(&folder.join(file))?)
        .map_err(|error| format!("{file} is not JSON: {error}"))
}
