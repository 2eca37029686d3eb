//! One call to the Bot API. The token is in the URL, so no URL leaves this file.

use std::time::Duration;

use reqwest::{Client, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::chat::text::shorten;
use crate::chat::{SendError, Stopped};
use crate::config::{TelegramConfig, WebUrl};
use crate::platform::request::{self, Reply};
use crate::platform::typed::is_word_char;

pub struct Api {
    client: Client,
    root: WebUrl,
    token: SecretString,
    token_env: String,
}

pub enum Failure {
    Refused { status: StatusCode, description: String, retry_after: Option<Duration> },
    Unanswered(SendError),
}

impl Failure {
    pub fn status(&self) -> Option<StatusCode> {
        match self {
            Self::Refused { status, .. } => Some(*status),
            Self::Unanswered(_) => None,
        }
    }

    /// Whether it is a 400 with one of `phrases`, which is all that tells its causes apart.
    pub fn says(&self, phrases: &[&str]) -> bool {
        let Self::Refused { status: StatusCode::BAD_REQUEST, description, .. } = self else {
            return false;
        };
        let description = description.to_lowercase();
        phrases.iter().any(|phrase| description.contains(phrase))
    }
}

impl From<Failure> for SendError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Refused { status, description, retry_after } => {
                let reason = format!("Telegram answered {}: {description}", status.as_u16());
                request::refusal(status, reason, retry_after)
            }
            Failure::Unanswered(error) => error,
        }
    }
}

#[derive(Deserialize)]
struct Success<T> {
    result: T,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Refusal {
    description: Option<String>,
    parameters: Parameters,
}

#[derive(Default, Deserialize)]
struct Parameters {
    retry_after: Option<f64>,
}

impl Api {
    pub fn new(config: &TelegramConfig, token: SecretString) -> Result<Self, Stopped> {
        let token = token.expose_secret().trim();
        if token.is_empty() || !token.chars().all(|c| is_word_char(c) || ":-".contains(c)) {
            return Err(Stopped(format!(
                "{} does not hold a Telegram token; copy the whole of it from @BotFather",
                config.token_env
            )));
        }
        Ok(Self {
            client: request::client(&config.api_url)?,
            root: config.api_url.clone(),
            token: token.into(),
            token_env: config.token_env.clone(),
        })
    }

    pub fn bad_token(&self) -> Stopped {
        Stopped(format!(
            "Telegram does not accept the token in {}; get the current one from @BotFather, and \
             check telegram.api_url if you set it",
            self.token_env
        ))
    }

    pub async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &Value,
    ) -> Result<T, Failure> {
        self.call_within(request::TIMEOUT, method, params).await
    }

    pub async fn call_within<T: DeserializeOwned>(
        &self,
        timeout: Duration,
        method: &str,
        params: &Value,
    ) -> Result<T, Failure> {
        let token = self.token.expose_secret();
        let url = self.root.join(&format!("bot{token}/{method}"));
        let request = self.client.post(url).timeout(timeout).json(params);
        let reply = Reply::to(request).await.map_err(Failure::Unanswered)?;
        if reply.status.is_success() {
            return serde_json::from_slice(&reply.body)
                .map(|Success { result }| result)
                .map_err(|error| Failure::Unanswered(request::unreadable(&error)));
        }
        let refusal: Refusal = serde_json::from_slice(&reply.body).unwrap_or_default();
        // A proxy's error can repeat the path.
        let description = refusal.description.map(|text| text.replace(token, "[token]"));
        Err(Failure::Refused {
            status: reply.status,
            description: shorten(description.as_deref().unwrap_or("no reason given"), 300).into(),
            retry_after: reply.retry_after(refusal.parameters.retry_after),
        })
    }
}
