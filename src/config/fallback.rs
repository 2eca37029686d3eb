//! Which models stand in for which.

use super::mistake::{Mistake, suggest};
use super::{ModelConfig, Settings};

impl Settings {
    /// The names that `model` falls back to, each once and followed by its own fallbacks.
    pub fn fallbacks<'a>(&'a self, model: &'a ModelConfig) -> Vec<&'a str> {
        let mut found = Vec::new();
        let mut pending: Vec<_> = model.fallback.iter().rev().collect();
        while let Some(name) = pending.pop() {
            if let Some(next) = self.models.get(name).filter(|_| !found.contains(&name.as_str())) {
                found.push(name.as_str());
                pending.extend(next.fallback.iter().rev());
            }
        }
        found
    }
}

/// The mistakes in the fallbacks of `model`, whose table is at `table`.
pub(super) fn mistakes(settings: &Settings, table: &[&str], model: &ModelConfig) -> Vec<Mistake> {
    let keys = [table, &["fallback"]].concat();
    let unknown = model.fallback.iter().filter(|name| !settings.models.contains_key(*name));
    let unknown = unknown.map(|name| {
        let guess = suggest(name, settings.models.keys().map(String::as_str));
        let remedy = format!("add a [models.{name}] table, or {guess}");
        Mistake::at(&keys, format!("there is no model `{name}`"), remedy)
    });
    let cycle = table.get(1).filter(|own| settings.fallbacks(model).contains(*own)).map(|own| {
        let cause = format!("the fallbacks of `{own}` lead back to it");
        Mistake::at(&keys, cause, "remove one name from the circle")
    });
    unknown.chain(cycle).collect()
}
