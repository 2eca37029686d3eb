//! The operator's files, parsed and validated once.

mod amend;
mod console;
mod fallback;
mod jobs;
mod load;
mod mcp;
mod mistake;
mod model;
mod place;
mod platforms;
mod policy_test;
mod queries;
mod schedule;
mod secrets;
mod settings;
mod tools;
mod validate;
mod validate_jobs;
mod validate_skills;
mod validators;
mod values;

pub use console::ConsoleConfig;
pub use jobs::{JobConfig, Rubric};
pub use load::{Config, Purpose};
pub use mcp::McpConfig;
pub use mistake::ConfigError;
pub use model::{Api, ModelConfig, TranscriptionConfig};
pub use place::PlaceSettings;
pub use platforms::{DiscordConfig, TelegramConfig};
pub use policy_test::{Expectation, FailedTest, PolicyTest, Situation};
pub use schedule::{Schedule, ScheduleError, Zone};
pub use secrets::{EnvError, Secrets, parse_env};
pub use settings::{AnswerMode, Limits, Settings};
pub use tools::{PrivateHost, ShellConfig, WebConfig};
pub use validators::Validator;
pub use values::{WebUrl, parse_duration};
