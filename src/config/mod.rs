//! The operator's files, parsed and validated once.

mod peers;
mod secrets;
mod values;

pub use peers::{Api, DiscordConfig, McpConfig, ModelConfig, TelegramConfig};
pub use secrets::Secrets;
pub use values::{Listed, WebUrl};
