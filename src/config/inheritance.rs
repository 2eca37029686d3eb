//! Completes each community's table from the top level.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::community_table::{CommunityTable, own_model};
use super::knowledge::KnowledgeSource;
use super::mistake::Mistake;
use super::{ModelConfig, Settings};
use crate::chat::Network;

/// Keys of `[model]` that belong to its server, and so must not reach another.
const OF_ITS_SERVER: [&str; 7] =
    ["api", "key_env", "headers", "secret_headers", "extra", "price", "vision"];
/// Keys that are about the whole gateway, or about DMs, which are the operator's.
const OPERATORS: [[&str; 2]; 3] =
    [["limits", "concurrent_turns"], ["access", "dm"], ["access", "claim_env"]];

impl CommunityTable {
    /// Fills each of its tables up with the keys that only the top level has.
    fn inherit(&mut self, top: &Table, own: &Value) -> Result<(), toml::de::Error> {
        let blocked = |access: &Value| {
            access.get("blocked").and_then(Value::as_array).cloned().unwrap_or_default()
        };
        self.approvals = merged(top, own, "approvals", &[])?;
        self.limits = merged(top, own, "limits", &["cost_per_day"])?;
        self.access = merged(top, own, "access", &[])?;
        // Whomever the operator blocks stays blocked.
        if let Some((access, theirs)) = self.access.as_mut().zip(top.get("access")) {
            access
                .blocked
                .extend(blocked(theirs).iter().filter_map(|role| role.as_str().map(str::to_owned)));
        }
        Ok(())
    }
}

impl Settings {
    /// Completes each community from the top level of `source`. Its servers and groups become listed,
    /// and its own model and folders join the others under its name.
    pub(super) fn expand_communities(&mut self, source: &str, folder: &Path) -> Vec<Mistake> {
        let mut mistakes = Vec::new();
        if self.communities.is_empty() {
            return mistakes;
        }
        let top: Table = source.parse().unwrap_or_default();
        for (name, table) in &mut self.communities {
            let Some(own) = top.get("communities").and_then(|all| all.get(name)) else { continue };
            let mut mistake = |keys: &[&str], cause: String, remedy: &str| {
                mistakes.push(Mistake::at(keys, cause, remedy).within(name));
            };
            for keys in OPERATORS
                .iter()
                .filter(|[table, key]| own.get(table).is_some_and(|it| it.get(key).is_some()))
            {
                mistake(
                    keys,
                    format!("`{}` is not a community's to set", keys[1]),
                    "move it to the top level",
                );
            }
            if let Err(error) = table.inherit(&top, own) {
                mistake(&[], error.message().to_owned(), "see docs/communities.md");
            }
            if table.model.as_ref().is_some_and(|it| !it.is_str()) {
                let is_elsewhere =
                    own.get("model").is_some_and(|it| it.get("url").or(it.get("api")).is_some());
                match merged::<ModelConfig>(
                    &top,
                    own,
                    "model",
                    if is_elsewhere { &OF_ITS_SERVER } else { &[] },
                ) {
                    Ok(model) => self.models.extend(model.map(|it| (own_model(name), it))),
                    Err(error) => mistake(
                        &["model"],
                        error.message().to_owned(),
                        "name one of [models], or write a table with the keys of [model]",
                    ),
                }
                table.model =
                    self.models.contains_key(&own_model(name)).then(|| own_model(name).into());
            }
            for (source, written) in std::mem::take(&mut table.knowledge) {
                let own = KnowledgeSource {
                    path: folder.join(&written.path),
                    community: Some(name.clone()),
                    ..written
                };
                self.knowledge.insert(format!("{name}/{source}"), own);
            }
            for (network, id) in table.listed() {
                let list = match network {
                    Network::DISCORD => self.discord.as_mut().map(|it| &mut it.guilds),
                    _ => self.telegram.as_mut().map(|it| &mut it.chats),
                };
                list.into_iter().for_each(|list| list.add(id.number()));
            }
        }
        mistakes
    }
}

/// The table `key` of `own` over that of `top`, less the keys that are `withheld`. `None` if `own` has none.
fn merged<T: DeserializeOwned>(
    top: &Table,
    own: &Value,
    key: &str,
    withheld: &[&str],
) -> Result<Option<T>, toml::de::Error> {
    let Some(own) = own.get(key) else { return Ok(None) };
    let mut table = top.get(key).and_then(Value::as_table).cloned().unwrap_or_default();
    table.retain(|key, _| !withheld.contains(&key));
    table.extend(own.clone().try_into::<Table>()?);
    table.try_into().map(Some)
}
