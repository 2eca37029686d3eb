//! One `[communities.NAME]` table, as it is written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Value;

use super::Limits;
use super::knowledge::KnowledgeSource;
use super::schedule::Zone;
use super::tables::{Access, Approvals};
use super::values::Number;
use crate::chat::{NativeId, Network};
use crate::i18n::Language;
use crate::identity::PersonaConfig;
use crate::policy::{Policy, Roster};

/// What it leaves out comes from the top level.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CommunityTable {
    discord: Vec<Number>,
    telegram: Vec<Number>,
    pub language: Option<Language>,
    pub timezone: Option<Zone>,
    pub persona: Option<PersonaConfig>,
    /// The name of one of `[models]`, or a table of what differs from `[model]`.
    pub model: Option<Value>,
    /// Those of `[models]` that `/settings` may choose.
    pub models: Option<Vec<String>>,
    pub roles: Roster,
    pub rules: Policy,
    pub knowledge: BTreeMap<String, KnowledgeSource>,
    pub access: Option<Access>,
    pub approvals: Option<Approvals>,
    pub limits: Option<Limits>,
}

impl CommunityTable {
    /// Its servers and groups.
    pub fn listed(&self) -> impl Iterator<Item = (Network, NativeId)> {
        let lists = [(Network::DISCORD, &self.discord), (Network::TELEGRAM, &self.telegram)];
        lists
            .into_iter()
            .flat_map(|(network, ids)| ids.iter().map(move |id| (network, id.0.into())))
    }

    /// The name of its model among `[models]`.
    pub fn model(&self) -> Option<&str> {
        self.model.as_ref()?.as_str()
    }
}

/// The name among `[models]` of the model that a community describes itself.
pub(super) fn own_model(community: &str) -> String {
    format!("communities.{community}")
}
