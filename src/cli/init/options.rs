//! The flags, each of which answers one question.

use std::path::PathBuf;

use clap::Args;

use super::answers::Service;

/// The arguments of `doorkeep init`.
#[derive(Args)]
pub struct Options {
    /// Where to write config/, persona/ and skills/. If it has a config, a platform is added to that
    #[arg(default_value = ".")]
    pub(super) dir: PathBuf,
    #[arg(long, value_enum, ignore_case = true)]
    pub(super) platform: Option<Service>,
    /// The bot's token. TELEGRAM_BOT_TOKEN or DISCORD_BOT_TOKEN keeps it out of your shell's history
    #[arg(long)]
    pub(super) token: Option<String>,
    /// The platform's API, if it is not the usual one
    #[arg(long, value_name = "URL")]
    pub(super) api_url: Option<String>,
    /// A provider's name, such as openai, anthropic or ollama, or the address of an OpenAI-compatible server
    #[arg(long, visible_alias = "provider", value_name = "NAME_OR_URL")]
    pub(super) model_url: Option<String>,
    /// The name that the server knows the model by
    #[arg(long, value_name = "NAME")]
    pub(super) model: Option<String>,
    /// The server's key, or else MODEL_API_KEY. With --model-url it is not asked for
    #[arg(long, value_name = "KEY")]
    pub(super) model_key: Option<String>,
    /// The agent's name
    #[arg(long)]
    pub(super) name: Option<String>,
    /// A folder of documents to answer from. With --name it is not asked for
    #[arg(long, value_name = "DIR")]
    pub(super) docs: Option<String>,
    /// Let moderators have the bot time out, ban, delete and pin. With --name it is not asked about
    #[arg(long)]
    pub(super) moderation: bool,
    /// Contact neither the platform nor the model
    #[arg(long)]
    pub(super) offline: bool,
}
