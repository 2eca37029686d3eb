//! One call to the Bot API. The token is in the URL, so no URL leaves this file.

use std::time::Duration;

use reqwest::multipart::Form;
use reqwest::{Client, RequestBuilder, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::inbound::chat_id;
use super::wire::File;
use crate::chat::text::shorten;
use crate::chat::{DownloadError, NativeId, OutgoingFile, SendError, Stopped};
use crate::config::{TelegramConfig, WebUrl};
use crate::platform::attachment::{self, TRANSFER_TIMEOUT};
use crate::platform::request::{self, Reply};
use crate::platform::retry::repeat;
use crate::platform::typed::is_word_char;

/// A client for the Bot API.
pub struct Api {
    client: Client,
    root: WebUrl,
    token: SecretString,
    token_env: String,
}

/// A call that failed.
pub enum Failure {
    Refused {
        status: StatusCode,
        description: String,
        retry_after: Option<Duration>,
    },
    /// The group has become a supergroup with this id.
    Moved(i64),
    Unanswered(SendError),
}

impl Failure {
    /// The HTTP status of a refusal.
    pub fn status(&self) -> Option<StatusCode> {
        match self {
            Self::Refused { status, .. } => Some(*status),
            Self::Moved(_) | Self::Unanswered(_) => None,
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
            Failure::Moved(id) => Self::Moved(chat_id(id)),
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
    migrate_to_chat_id: Option<i64>,
}

impl Api {
    /// A client that signs in with `token`. Nothing is contacted yet.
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

    /// The bot's id, with which its token begins.
    pub fn own_id(&self) -> NativeId {
        let id = self.token.expose_secret().split(':').next().and_then(|id| id.parse().ok());
        id.unwrap_or(NativeId::new(0))
    }

    /// The error for a token that Telegram refuses, with the remedy.
    pub fn bad_token(&self) -> Stopped {
        Stopped(format!(
            "Telegram does not accept the token in {}; get the current one from @BotFather, and \
             check telegram.api_url if you set it",
            self.token_env
        ))
    }

    /// Calls `method` once, with the usual timeout.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &Value,
    ) -> Result<T, Failure> {
        self.call_within(request::TIMEOUT, method, params).await
    }

    /// Calls `method` once, and waits at most `timeout`.
    pub async fn call_within<T: DeserializeOwned>(
        &self,
        timeout: Duration,
        method: &str,
        params: &Value,
    ) -> Result<T, Failure> {
        self.exchange(self.post(method).timeout(timeout).json(params)).await
    }

    /// Makes a call that is safe to repeat, and whose result does not matter.
    pub async fn call_with_retries(
        &self,
        tries: u32,
        method: &str,
        params: &Value,
    ) -> Result<(), SendError> {
        repeat(tries, || async { Ok(self.call::<IgnoredAny>(method, params).await.map(drop)?) })
            .await
    }

    /// Calls `method` with `file` attached.
    pub async fn upload<T: DeserializeOwned>(
        &self,
        method: &str,
        params: &Value,
        file: &OutgoingFile,
    ) -> Result<T, Failure> {
        let mut form = Form::new();
        for (key, value) in params.as_object().into_iter().flatten() {
            form = form
                .text(key.clone(), value.as_str().map_or_else(|| value.to_string(), Into::into));
        }
        let form = form.part("document", attachment::form_part(file));
        let request = self.post(method).timeout(attachment::upload_timeout(file)).multipart(form);
        self.exchange(request).await.map_err(|failure| match failure.status() {
            // A proxy can give up on a long upload that still arrives.
            Some(status) if status.is_server_error() => {
                Failure::Unanswered(SendError::Unknown(SendError::from(failure).to_string()))
            }
            _ => failure,
        })
    }

    /// Fetches the file `file_id`, unless it is larger than `most` bytes.
    pub async fn download(&self, file_id: &str, most: usize) -> Result<Vec<u8>, DownloadError> {
        let params = json!({ "file_id": file_id });
        let locate = || async {
            match self.call::<File>("getFile", &params).await {
                Err(failure) if failure.says(&["too big"]) => Ok(None),
                outcome => Ok(Some(outcome?)),
            }
        };
        let located = tokio::time::timeout(TRANSFER_TIMEOUT, repeat(3, locate)).await;
        let failed = |cause: &str| DownloadError::Failed(cause.into());
        let file = located.map_err(|_| failed("Telegram took too long to find the file"))?;
        let file =
            file.map_err(|error| failed(&error.to_string()))?.ok_or(DownloadError::TooLarge)?;
        let path = file.file_path.ok_or_else(|| failed("Telegram gave no path for the file"))?;
        // The path holds the token, and stays out of the error.
        if path.starts_with('/') || path.contains(":\\") {
            return Err(failed(
                "the Bot API server runs with --local, and so keeps files on its own disk, which \
                 doorkeep does not read; start it without --local",
            ));
        }
        let url = self.root.join(&format!("file/bot{}/{path}", self.token.expose_secret()));
        attachment::download(self.client.get(url), most).await
    }

    fn post(&self, method: &str) -> RequestBuilder {
        self.client.post(self.root.join(&format!("bot{}/{method}", self.token.expose_secret())))
    }

    async fn exchange<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T, Failure> {
        let reply = Reply::fetch(request).await.map_err(Failure::Unanswered)?;
        if reply.status.is_success() {
            return serde_json::from_slice(&reply.body)
                .map(|Success { result }| result)
                .map_err(|error| Failure::Unanswered(request::unreadable(&error)));
        }
        let refusal: Refusal = serde_json::from_slice(&reply.body).unwrap_or_default();
        if let Some(id) = refusal.parameters.migrate_to_chat_id {
            return Err(Failure::Moved(id));
        }
        // A proxy's error can repeat the path.
        let token = self.token.expose_secret();
        let description = refusal.description.map(|text| text.replace(token, "[token]"));
        Err(Failure::Refused {
            status: reply.status,
            description: shorten(description.as_deref().unwrap_or("no reason given"), 300).into(),
            retry_after: reply.retry_after(refusal.parameters.retry_after),
        })
    }
}
