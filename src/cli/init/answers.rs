//! The answers so far, as the files that they would make.

use std::io;
use std::path::PathBuf;

use clap::ValueEnum;
use toml::Value;

use crate::cli::files::{self, CONFIG, DEFAULT_PERSONA, ENV, PERSONA, env_line};
use crate::cli::{Failure, providers};
use crate::config::{Config, ConfigError, Purpose};
use crate::token;

/// The platform that the bot is set up for.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Service {
    Telegram,
    Discord,
}

/// The folder that is made for documents when none is named.
pub const DOCUMENTS: &str = "knowledge";
pub const MODEL_KEY: &str = "MODEL_API_KEY";
const CLAIM_CODE: &str = "DOORKEEP_CLAIM_CODE";

/// The answers to `doorkeep init`.
#[derive(Clone)]
pub struct Answers {
    pub service: Service,
    pub token: String,
    pub model_url: String,
    pub model: String,
    pub model_key: String,
    pub name: String,
    pub claim_code: String,
    pub documents: Option<PathBuf>,
    pub moderates: bool,
    api_url: Option<String>,
}

/// Why the answers do not load as a config.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    NoScratchFolder(#[from] io::Error),
    #[error("{}", .0.text)]
    NotWritten(Failure),
    #[error(transparent)]
    Invalid(ConfigError),
}

/// The name of the config's table for `service`.
pub fn table(service: Service) -> &'static str {
    match service {
        Service::Telegram => "telegram",
        Service::Discord => "discord",
    }
}

/// The key of that table which lists the groups or servers that are served.
pub fn list(service: Service) -> &'static str {
    match service {
        Service::Telegram => "chats",
        Service::Discord => "guilds",
    }
}

fn line(key: &str, value: &str) -> String {
    format!("{key} = {}\n", Value::from(value))
}

fn or<'a>(answer: &'a str, stand_in: &'a str) -> &'a str {
    if answer.is_empty() { stand_in } else { answer }
}

impl Answers {
    /// The answers before any question. In the config, a valid value stands in for each that is
    /// still empty, so that each answer is judged alone.
    pub fn new(api_url: Option<String>) -> Self {
        Self {
            service: Service::Telegram,
            token: String::new(),
            model_url: providers::LLAMA_CPP_URL.into(),
            model: String::new(),
            model_key: String::new(),
            name: String::new(),
            claim_code: token::random(16),
            documents: None,
            moderates: false,
            api_url,
        }
    }

    /// The name of the variable that holds the bot's token.
    pub fn token_variable(&self) -> String {
        format!("{}_BOT_TOKEN", table(self.service).to_uppercase())
    }

    /// The text of the `.env`.
    pub fn env(&self) -> String {
        let lines = [
            (&*self.token_variable(), &self.token),
            (MODEL_KEY, &self.model_key),
            (CLAIM_CODE, &self.claim_code),
        ]
        .map(|(name, value)| if value.is_empty() { String::new() } else { env_line(name, value) });
        lines.concat()
    }

    /// The platform's table, with `token_env` if the token is not in the usual variable.
    pub fn platform_table(&self, token_env: Option<&str>) -> String {
        format!(
            "[{}]\n{}{}{} = []    # mention the bot somewhere that is not listed, and the log gives its id\n",
            table(self.service),
            token_env.map(|name| line("token_env", name)).unwrap_or_default(),
            self.api_url.as_ref().map(|url| line("api_url", url)).unwrap_or_default(),
            list(self.service),
        )
    }

    /// The text of the config file.
    pub fn config(&self) -> String {
        let is_anthropic =
            url::Url::parse(&self.model_url).is_ok_and(|it| providers::speaks_anthropic(&it));
        let model = [
            is_anthropic.then(|| line("api", "anthropic")),
            Some(line("url", &self.model_url) + &line("name", or(&self.model, "model"))),
            (!self.model_key.is_empty()).then(|| line("key_env", MODEL_KEY)),
        ];
        let documents =
            self.documents.clone().unwrap_or_else(|| PathBuf::from("..").join(DOCUMENTS));
        format!(
            include_str!("doorkeep.toml.in"),
            name = Value::from(or(&self.name, "Agent")),
            model = model.into_iter().flatten().collect::<String>(),
            platform = table(self.service),
            platform_table = self.platform_table(None),
            claim = CLAIM_CODE,
            moderation = if self.moderates { include_str!("moderation.toml") } else { "" },
            timezone = Value::from(jiff::tz::TimeZone::system().iana_name().unwrap_or("UTC")),
            documents = Value::from(&*documents.to_string_lossy()),
        )
    }

    /// Loads the files from a scratch folder, just as `run` would, but with the answers' own secrets.
    pub fn load(&self) -> Result<Config, LoadError> {
        let scratch = tempfile::tempdir()?;
        std::fs::create_dir(scratch.path().join(DOCUMENTS))?;
        for (name, text) in
            [(CONFIG, self.config()), (ENV, self.env()), (PERSONA, DEFAULT_PERSONA.into())]
        {
            files::create(scratch.path(), name, &text).map_err(LoadError::NotWritten)?;
        }
        let loaded = Config::load(&scratch.path().join(CONFIG), Purpose::Serve);
        let prefix = format!("{}/", scratch.path().display());
        let mut config = loaded
            .map_err(|report| LoadError::Invalid(ConfigError(report.0.replace(&prefix, ""))))?;
        config.set_secret(&self.token_variable(), &self.token);
        config.set_secret(MODEL_KEY, &self.model_key);
        Ok(config)
    }
}
