//! Reads a Hermes home folder. A setting may sit in any of three places there.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::plan::Plan;
use crate::config::{parse_env, text_file};

pub struct Home {
    pub folder: PathBuf,
    config: Value,
    env: BTreeMap<String, String>,
    /// The keys and variables that were looked at, so that the rest can be listed.
    used: RefCell<BTreeSet<String>>,
}

impl Home {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let folder = folder
            .canonicalize()
            .map_err(|error| format!("cannot read {}: {error}", folder.display()))?;
        let mut home =
            Self { folder, config: Value::Null, env: BTreeMap::new(), used: RefCell::default() };
        let (yaml, env) = (home.text("config.yaml")?, home.text(".env")?);
        if yaml.is_none() && env.is_none() {
            return Err(format!(
                "{} has neither config.yaml nor .env; name Hermes's home folder, such as ~/.hermes",
                home.folder.display()
            ));
        }
        if let Some(yaml) = yaml.filter(|it| !it.trim().is_empty()) {
            let masked = |error: serde_saphyr::Error| {
                format!(
                    "config.yaml is not valid YAML: {}",
                    error.to_string().lines().next().unwrap_or_default()
                )
            };
            home.config = serde_saphyr::from_str(&yaml).map_err(masked)?;
        }
        if !home.config.is_object() && !home.config.is_null() {
            return Err(
                "config.yaml does not hold `key: value` lines; check that it is Hermes's config"
                    .into(),
            );
        }
        let env = parse_env(&env.unwrap_or_default()).map_err(|cause| format!(".env: {cause}"))?;
        home.env = env.into_iter().map(|(name, value)| (name.to_uppercase(), value)).collect();
        Ok(home)
    }

    pub fn text(&self, name: &str) -> Result<Option<String>, String> {
        let path = self.folder.join(name);
        path.exists().then(|| text_file::read(&path)).transpose()
    }

    /// Keys match in any case.
    pub fn at(&self, path: &[&str]) -> &Value {
        self.used.borrow_mut().insert(path.join("."));
        let step = |value: &'_ Value, key: &&str| {
            value.as_object()?.keys().find(|it| it.eq_ignore_ascii_case(key)).cloned()
        };
        path.iter().fold(&self.config, |value, key| {
            step(value, key).map_or(&Value::Null, |key| &value[key])
        })
    }

    pub fn variable(&self, name: &str) -> Option<String> {
        self.used.borrow_mut().insert(name.to_uppercase());
        self.env.get(&name.to_uppercase()).filter(|it| !it.is_empty()).cloned()
    }

    /// A scalar as text, with each `${NAME}` filled in from the `.env`.
    pub fn string(&self, value: &Value) -> Option<String> {
        let text = scalar(value)?;
        let mut pieces = text.split("${");
        let first = pieces.next().unwrap_or_default().to_owned();
        let filled = pieces.map(|piece| {
            match piece.split_once('}').and_then(|(name, rest)| Some(self.variable(name)? + rest)) {
                Some(filled) => filled,
                None => format!("${{{piece}"),
            }
        });
        Some(first + &filled.collect::<String>())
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

    pub fn switch(&self, platform: &str, key: &str) -> Option<bool> {
        self.setting(platform, key).last().map(|it| is_true(it))
    }

    pub fn note_the_rest(&self, plan: &mut Plan) {
        let (used, mut keys) = (self.used.borrow(), Vec::new());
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

/// YAML keeps curly quotes as part of a value.
pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().trim_matches(['“', '”', '‘', '’']).to_owned())
            .filter(|it| !it.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub fn split_list(text: &str) -> Vec<String> {
    let items = text
        .split([',', '，'])
        .map(|it| it.trim_matches(|c: char| c.is_whitespace() || "[]\"'“”".contains(c)));
    items.filter(|it| !it.is_empty()).map(str::to_owned).collect()
}

pub fn is_true(text: &str) -> bool {
    matches!(text.to_lowercase().as_str(), "true" | "yes" | "on" | "1")
}
