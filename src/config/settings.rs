//! The config file as it is written.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::chats::{ChatConfig, ChatKey};
use super::community_table::CommunityTable;
use super::knowledge::{EmbeddingsConfig, KnowledgeSource};
use super::schedule::Zone;
use super::search::SearchConfig;
use super::tables::{Access, Approvals, Limits};
use super::validators::ValidatorConfig;
use super::values::some_duration;
use super::{
    ConsoleConfig, DiscordConfig, JobConfig, McpConfig, ModelConfig, PolicyTest, Rubric,
    ShellConfig, TelegramConfig, TranscriptionConfig, WebConfig,
};
use crate::chat::CommandName;
use crate::i18n::Language;
use crate::identity::{GuardConfig, PersonaConfig};
use crate::policy::{Policy, Roster};

/// The top level of the config file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(default = "default_data_dir")]
    pub data_dir: PathBuf,
    /// As written. `Config::skills` has the folder itself.
    pub(super) skills_dir: Option<PathBuf>,
    #[serde(default)]
    pub language: Language,
    #[serde(default)]
    pub timezone: Zone,
    /// How long messages are kept. Left out, for ever.
    #[serde(default, deserialize_with = "some_duration")]
    pub retention: Option<Duration>,
    pub persona: PersonaConfig,
    #[serde(default)]
    pub guard: GuardConfig,
    pub model: ModelConfig,
    #[serde(default)]
    pub models: BTreeMap<String, ModelConfig>,
    pub transcription: Option<TranscriptionConfig>,
    pub telegram: Option<TelegramConfig>,
    pub discord: Option<DiscordConfig>,
    pub console: Option<ConsoleConfig>,
    #[serde(default)]
    pub roles: Roster,
    #[serde(default)]
    pub access: Access,
    #[serde(default)]
    pub commands: BTreeMap<CommandName, Vec<String>>,
    #[serde(default)]
    pub chats: BTreeMap<ChatKey, ChatConfig>,
    #[serde(default)]
    pub mcp: BTreeMap<String, McpConfig>,
    #[serde(default)]
    pub shell: ShellConfig,
    #[serde(default)]
    pub web: WebConfig,
    pub search: Option<SearchConfig>,
    #[serde(default)]
    pub knowledge: BTreeMap<String, KnowledgeSource>,
    pub embeddings: Option<EmbeddingsConfig>,
    #[serde(default)]
    pub rules: Policy,
    #[serde(default, rename = "validators")]
    pub(super) validator_tables: BTreeMap<String, ValidatorConfig>,
    #[serde(default)]
    pub policy_tests: Vec<PolicyTest>,
    #[serde(default)]
    pub jobs: Vec<JobConfig>,
    #[serde(default)]
    pub(super) rubrics: BTreeMap<String, Rubric>,
    #[serde(default)]
    pub approvals: Approvals,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub(super) communities: BTreeMap<String, CommunityTable>,
}

fn default_data_dir() -> PathBuf {
    "data".into()
}
