//! The config file as it is written, and the questions that it answers.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::validators::ValidatorConfig;
use super::values::{duration, some_duration};
use super::{
    ConsoleConfig, DiscordConfig, JobConfig, McpConfig, ModelConfig, PolicyTest, Rubric,
    ShellConfig, TelegramConfig, TranscriptionConfig, WebConfig,
};
use crate::chat::{Address, CommandName, Language, Network, Place, Sender, SenderKind, UserId};
use crate::identity::{GuardConfig, PersonaConfig};
use crate::policy::{ADMIN, EVERYONE, Member, Policy, Roster};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    #[serde(default = "default_data_dir")]
    pub data_dir: PathBuf,
    /// As written. `Config::skills` has the folder itself.
    pub(super) skills_dir: Option<PathBuf>,
    #[serde(default)]
    pub language: Language,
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
    pub chats: BTreeMap<Address, ChatConfig>,
    #[serde(default)]
    pub mcp: BTreeMap<String, McpConfig>,
    #[serde(default)]
    pub shell: ShellConfig,
    #[serde(default)]
    pub web: WebConfig,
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
}

fn default_data_dir() -> PathBuf {
    "data".into()
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Access {
    pub group: Vec<String>,
    pub dm: Vec<String>,
    pub blocked: Vec<String>,
    /// The other bots and webhooks that are heard.
    pub bots: Vec<UserId>,
    /// The variable that holds a one-time code. Whoever first sends it becomes an admin.
    pub claim_env: Option<String>,
}

impl Default for Access {
    fn default() -> Self {
        let (group, dm) = (vec![EVERYONE.into()], vec![ADMIN.into()]);
        Self { group, dm, blocked: Vec::new(), bots: Vec::new(), claim_env: None }
    }
}

/// A key that a thread's table leaves out is taken from its chat's.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChatConfig {
    pub listen: Option<bool>,
    pub answer: Option<AnswerMode>,
    pub enabled: Option<bool>,
    /// One of `[models]`.
    pub model: Option<String>,
    /// Added to the system prompt.
    pub prompt: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AnswerMode {
    Addressed,
    Always,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Approvals {
    #[serde(deserialize_with = "duration")]
    pub timeout: Duration,
    pub chat: Option<Address>,
}

impl Default for Approvals {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(15 * 60), chat: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Limits {
    pub messages_per_minute: Limit,
    pub tokens_per_day: Limit,
    pub pending_approvals: Limit,
    pub queued_turns: Limit,
    pub tool_rounds: Limit,
    pub concurrent_turns: Limit,
    /// A message that is older when its turn comes is not answered.
    #[serde(deserialize_with = "duration")]
    pub stale_after: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            messages_per_minute: Limit(10),
            tokens_per_day: Limit(1_000_000),
            pending_approvals: Limit(5),
            queued_turns: Limit(100),
            tool_rounds: Limit(20),
            concurrent_turns: Limit(16),
            stale_after: Duration::from_secs(30 * 60),
        }
    }
}

/// Zero turns it off.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Limit(u32);

impl Limit {
    pub fn get(self) -> Option<std::num::NonZeroU32> {
        std::num::NonZeroU32::new(self.0)
    }

    pub fn is_reached_by(self, used: impl TryInto<u32>) -> bool {
        self.0 != 0 && used.try_into().unwrap_or(u32::MAX) >= self.0
    }
}

impl Settings {
    pub fn workspaces_dir(&self) -> PathBuf {
        self.data_dir.join("workspaces")
    }

    /// Whether `place` is listed. Who may use a DM is a matter of `access`.
    pub fn serves(&self, place: &Place) -> bool {
        let chat = place.address.chat;
        if self.is_off(place.address) {
            return false;
        }
        place.is_dm()
            || match chat.network {
                Network::Telegram => {
                    self.telegram.as_ref().is_some_and(|it| it.chats.contains(chat.id))
                }
                Network::Discord => (self.discord.as_ref().zip(place.guild))
                    .is_some_and(|(it, guild)| it.guilds.contains(guild)),
                Network::Local => true,
            }
    }

    pub fn has_an_agent(&self) -> bool {
        self.all_models().any(|(_, model)| model.api == super::Api::Acp)
    }

    /// The groups or servers that are listed by id.
    pub fn listed(&self, network: Network) -> Vec<i64> {
        let listed = match network {
            Network::Telegram => self.telegram.as_ref().map(|it| it.chats.ids()),
            Network::Discord => self.discord.as_ref().map(|it| it.guilds.ids()),
            Network::Local => None,
        };
        listed.unwrap_or_default()
    }

    pub fn is_off(&self, at: Address) -> bool {
        self.chat(at, |chat| chat.enabled) == Some(false)
    }

    /// What follows the common system prompt in `at`.
    pub fn chat_prompt(&self, at: Address) -> String {
        let prompt = self.chat(at, |chat| chat.prompt.as_deref());
        prompt.map(|prompt| format!("\n\n{}", prompt.trim())).unwrap_or_default()
    }

    pub fn hears(&self, sender: &Sender) -> bool {
        match sender.kind {
            SenderKind::Person | SenderKind::Anonymous => true,
            SenderKind::Bot | SenderKind::Webhook => self.access.bots.contains(&sender.id),
        }
    }

    pub fn blocks(&self, person: &Member) -> bool {
        person.roles.has_any(&self.access.blocked)
    }

    /// Whether messages that are not addressed to the bot are kept as context.
    pub fn listens(&self, place: &Place) -> bool {
        !place.is_dm() && self.chat(place.address, |chat| chat.listen) == Some(true)
    }

    /// The roles that may address the bot in `place`.
    pub fn speakers(&self, place: &Place) -> &[String] {
        if place.is_dm() { &self.access.dm } else { &self.access.group }
    }

    /// One key of `[chats]`, from the thread's own table or else its chat's.
    pub fn chat<'a, T>(
        &'a self,
        at: Address,
        key: impl Fn(&'a ChatConfig) -> Option<T>,
    ) -> Option<T> {
        let mut tables = vec![at, at.chat.into()];
        if at.chat.network == Network::Discord {
            // A Discord thread's id is enough to name it.
            tables.insert(1, crate::chat::ChatId { id: at.channel(), ..at.chat }.into());
        }
        tables.iter().find_map(|address| self.chats.get(address).and_then(&key))
    }

    /// Who may use `command` where it affects other people.
    pub fn command_roles(&self, command: CommandName) -> Vec<String> {
        use CommandName::{Context, Identity, New, Pause, Resume, Revoke, Stop};
        let default =
            if matches!(command, New | Stop | Identity | Context | Pause | Resume | Revoke) {
                ADMIN
            } else {
                EVERYONE
            };
        self.commands.get(&command).cloned().unwrap_or_else(|| vec![default.to_owned()])
    }

    /// `[model]`, then each of `[models]`, with the path of its table.
    pub(super) fn all_models(&self) -> impl Iterator<Item = (Vec<&str>, &ModelConfig)> {
        let named = self.models.iter().map(|(name, model)| (vec!["models", name.as_str()], model));
        std::iter::once((vec!["model"], &self.model)).chain(named)
    }
}
