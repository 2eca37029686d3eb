//! Reads a Hermes home folder. A setting may sit in any of three places there.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::placeholder;
use super::plan::Plan;
use crate::config::{EnvError, parse_env};
use crate::text_file::{self, ReadError};

/// Why a Hermes home folder cannot be imported.
#[derive(Debug, thiserror::Error)]
pub enum HomeError {
    #[error("cannot read {}: {cause}", .folder.display())]
    NoFolder { folder: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{} has neither config.yaml nor .env; name Hermes's home folder, such as ~/.hermes", .0.display())]
    NotAHome(PathBuf),
    #[error("config.yaml is not valid YAML: {headline}")]
    NotYaml { headline: String },
    #[error("config.yaml does not hold `key: value` lines; check that it is Hermes's config")]
    NotAMapping,
    #[error(".env: {0}")]
    Env(#[from] EnvError),
    #[error("cron/jobs.json is not JSON: {0}")]
    JobsNotJson(serde_json::Error),
}

/// A Hermes home folder, with a record of the settings that were read.
pub struct Home {
    pub folder: PathBuf,
    config: Value,
    env: BTreeMap<String, String>,
    /// The keys and variables that were looked at, so that the rest can be listed.
    used: RefCell<BTreeSet<String>>,
    /// The variables that a placeholder stood for, and that the `.env` does not hold.
    unfilled: RefCell<BTreeSet<String>>,
}

impl Home {
    /// Reads the `config.yaml` and `.env` in `folder`.
    pub fn read(folder: &Path) -> Result<Self, HomeError> {
        let folder = folder
            .canonicalize()
            .map_err(|cause| HomeError::NoFolder { folder: folder.into(), cause })?;
        let mut home = Self {
            folder,
            config: Value::Null,
            env: BTreeMap::new(),
            used: RefCell::default(),
            unfilled: RefCell::default(),
        };
        let yaml = home.text("config.yaml")?;
        let env = home.text(".env")?;
        if yaml.is_none() && env.is_none() {
            return Err(HomeError::NotAHome(home.folder));
        }
        if let Some(yaml) = yaml.filter(|it| !it.trim().is_empty()) {
            // The rest of the error quotes the file, which may hold a secret.
            let first_line = |error: serde_saphyr::Error| HomeError::NotYaml {
                headline: error.to_string().lines().next().unwrap_or_default().to_owned(),
            };
            home.config = serde_saphyr::from_str(&yaml).map_err(first_line)?;
        }
        if !home.config.is_object() && !home.config.is_null() {
            return Err(HomeError::NotAMapping);
        }
        let env = parse_env(&env.unwrap_or_default())?;
        home.env = env.into_iter().map(|(name, value)| (name.to_uppercase(), value)).collect();
        Ok(home)
    }

    /// The text of the file `name`, if it exists.
    pub fn text(&self, name: &str) -> Result<Option<String>, ReadError> {
        let path = self.folder.join(name);
        path.exists().then(|| text_file::read(&path)).transpose()
    }

    /// The value at `path`, which thereby counts as carried. Keys match in any case.
    pub fn at(&self, path: &[&str]) -> &Value {
        self.mark_used(path);
        path.iter().fold(&self.config, |value, key| member(value, key))
    }

    /// A top-level value, of which only parts may be carried.
    pub fn peek(&self, key: &str) -> &Value {
        member(&self.config, key)
    }

    /// Keeps `path` off the list of what was left behind.
    pub fn mark_used(&self, path: &[&str]) {
        self.used.borrow_mut().insert(path.join(".").to_lowercase());
    }

    /// A value of the `.env`, which may itself stand for others there.
    pub fn variable(&self, name: &str) -> Option<String> {
        let written = |name: &str| {
            self.used.borrow_mut().insert(name.to_uppercase());
            self.env.get(&name.to_uppercase()).filter(|it| !it.is_empty()).cloned()
        };
        Some(self.fill(&written(name)?, written))
    }

    /// A scalar as text, with each `${NAME}` filled in from the `.env`.
    pub fn string(&self, value: &Value) -> Option<String> {
        Some(self.fill(&scalar(value)?, |name| self.variable(name)))
    }

    fn fill(&self, text: &str, value_of: impl FnMut(&str) -> Option<String>) -> String {
        let filled = placeholder::fill(text, value_of);
        self.unfilled.borrow_mut().extend(placeholder::names(&filled));
        filled
    }

    /// Every value given for a platform's `key`, with lists and commas taken apart.
    pub fn setting(&self, platform: &str, key: &str) -> Vec<String> {
        let places = [
            &[platform, key][..],
            &["platforms", platform, key],
            &["platforms", platform, "extra", key],
        ];
        let written = places.map(|path| self.at(path)).into_iter().flat_map(|value| match value {
            Value::Array(items) => items.iter().collect(),
            other => vec![other],
        });
        let all = written
            .filter_map(|it| self.string(it))
            .chain(self.variable(&format!("{platform}_{key}")));
        all.flat_map(|it| split_list(&it)).collect()
    }

    /// A platform's yes-or-no setting. The last value given wins.
    pub fn switch(&self, platform: &str, key: &str) -> Option<bool> {
        self.setting(platform, key).last().map(|it| is_true(it))
    }

    /// Notes in `plan` what the import did not carry over.
    pub fn note_the_rest(&self, plan: &mut Plan) {
        for name in self.unfilled.borrow().iter() {
            plan.leave(format!(
                "${{{name}}}: Hermes's .env does not hold it, and doorkeep fills no placeholders; \
                 write its value wherever it is needed"
            ));
        }
        let used = self.used.borrow();
        let mut keys = Vec::new();
        unused("", &self.config, &used, &mut keys);
        let variables =
            self.env.iter().filter(|(name, value)| !used.contains(*name) && !value.is_empty());
        for (file, names) in
            [("config.yaml", keys), (".env", variables.map(|(name, _)| name.clone()).collect())]
        {
            if !names.is_empty() {
                plan.leave(format!("{file}: {}", names.join(", ")));
            }
        }
        plan.leave("state.db: conversations start afresh");
        for profile in self.folder.join("profiles").read_dir().into_iter().flatten().flatten() {
            plan.leave(format!("{}: import each profile by itself", profile.path().display()));
        }
    }
}

fn member<'a>(table: &'a Value, key: &str) -> &'a Value {
    let mut members = table.as_object().into_iter().flatten();
    members.find(|(it, _)| it.eq_ignore_ascii_case(key)).map_or(&Value::Null, |(_, value)| value)
}

fn unused(path: &str, value: &Value, used: &BTreeSet<String>, found: &mut Vec<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        let path = format!("{path}{}", key.to_lowercase());
        let within = format!("{path}.");
        match used.iter().any(|it| it.starts_with(&within)) {
            _ if used.contains(&path) => {}
            true => unused(&within, inner, used, found),
            false => found.push(path),
        }
    }
}

/// A scalar as text. YAML keeps curly quotes as part of a value.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().trim_matches(['“', '”', '‘', '’']).to_owned())
            .filter(|it| !it.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The items of a list, or a lone scalar.
pub fn strings(list: &Value) -> Vec<String> {
    list.as_array().map_or_else(
        || Vec::from_iter(scalar(list)),
        |items| items.iter().filter_map(scalar).collect(),
    )
}

/// The items of a list that is written as one text.
pub fn split_list(text: &str) -> Vec<String> {
    let items = text
        .split([',', '，'])
        .map(|it| it.trim_matches(|c: char| c.is_whitespace() || "[]\"'“”".contains(c)));
    items.filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

/// Whether `text` is a way of saying yes.
pub fn is_true(text: &str) -> bool {
    matches!(text.to_lowercase().as_str(), "true" | "yes" | "on" | "1")
}
