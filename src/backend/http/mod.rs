//! What all model servers share: a connection with a key, streamed answers, and ways to fail.

mod background;
mod complaints;
mod failure;
mod response_limits;
mod stream;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

pub use failure::{Advice, Failure};
use futures_util::TryStreamExt;
use parking_lot::Mutex;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Client, RequestBuilder, Response, redirect};
pub use response_limits::{MOST_CALLS, ResponseLimits};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use serde_json::{Map, Value};
pub use stream::{Reader, read};
use tokio::sync::OnceCell;
use url::Url;

use super::{Miss, ModelError, Progress};
use crate::config::{ModelConfig, Secrets};
use crate::context::Prompt;
use crate::net;

const ERROR_BYTES: usize = 16 * 1024;
const MOST_RESERVED_BYTES: usize = 256 * 1024;
/// A server that keeps the line alive may be thinking, and gets this many times the `timeout`.
const SILENCES: u32 = 3;
/// How often the text so far is passed on. No platform is sent an edit more often than once a second.
const PROGRESS_EVERY: Duration = Duration::from_millis(240);

/// Where a server wants its key.
#[derive(Clone, Copy)]
pub enum KeyStyle {
    Bearer,
    Header(&'static str),
}

/// One address of a model's server, with the headers for it.
pub struct Endpoint {
    url: Url,
    /// The key and the secret headers, to be struck out of what the server says.
    secrets: Vec<SecretString>,
    headers: HeaderMap,
    extra: Map<String, Value>,
    silence: Duration,
    /// The next body gets about as much room, since growing it would copy the prompt many times.
    last_body_bytes: AtomicUsize,
    /// Made on first use, since loading certificates would slow every start.
    client: OnceCell<Client>,
}

impl Endpoint {
    /// An endpoint at `url`, which may be silent for as long as `silence`.
    pub fn new(url: Url, silence: Duration) -> Self {
        Self {
            url,
            secrets: Vec::new(),
            headers: HeaderMap::new(),
            extra: Map::new(),
            silence,
            last_body_bytes: AtomicUsize::new(0),
            client: OnceCell::new(),
        }
    }

    /// Adds a header to every request.
    pub fn with_header(mut self, name: &'static str, value: &'static str) -> Self {
        self.headers.insert(name, HeaderValue::from_static(value));
        self
    }

    /// Adds the model's key, `headers` and `extra`.
    pub fn configured(
        self,
        style: KeyStyle,
        config: &ModelConfig,
        secrets: &Secrets,
    ) -> Result<Self, ModelError> {
        let mut endpoint = self.with_key(style, config.key_env.as_deref(), secrets)?;
        for (name, value) in &config.headers {
            endpoint.set_header(name, value)?;
        }
        for (name, variable) in &config.secret_headers {
            endpoint.set_secret_header(name, "", variable, secrets)?;
        }
        Ok(Self { extra: config.extra.clone(), ..endpoint })
    }

    /// Adds the key in `variable`, if one is named.
    pub fn with_key(
        mut self,
        style: KeyStyle,
        variable: Option<&str>,
        secrets: &Secrets,
    ) -> Result<Self, ModelError> {
        let (name, scheme) = match style {
            KeyStyle::Bearer => ("authorization", "Bearer "),
            KeyStyle::Header(name) => (name, ""),
        };
        if let Some(variable) = variable {
            self.set_secret_header(name, scheme, variable, secrets)?;
        }
        Ok(self)
    }

    fn set_secret_header(
        &mut self,
        name: &str,
        scheme: &str,
        variable: &str,
        secrets: &Secrets,
    ) -> Result<(), ModelError> {
        let unusable =
            |why| ModelError::Permanent(format!("{variable} {why}; put the model's key in it"));
        let key = secrets.get(variable).ok_or_else(|| unusable("is not set"))?;
        let key = key.expose_secret().trim();
        self.set_header(name, &format!("{scheme}{key}"))
            .map_err(|_| unusable("holds a line break or another control character"))?;
        self.secrets.push(key.into());
        Ok(())
    }

    fn set_header(&mut self, name: &str, value: &str) -> Result<(), ModelError> {
        let (Ok(header), Ok(mut value)) =
            (HeaderName::try_from(name), HeaderValue::try_from(value))
        else {
            return Err(ModelError::Permanent(format!("the header {name} cannot be sent")));
        };
        value.set_sensitive(true);
        self.headers.insert(header, value);
        Ok(())
    }

    /// Names `model` at this server, for `Opaque`.
    pub fn origin(&self, model: &str) -> String {
        format!("{model} at {}", self.url.origin().ascii_serialization())
    }

    /// Any status but success is a failure.
    pub async fn post(
        &self,
        fill: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Response, Failure> {
        send(fill(self.request().await?)).await
    }

    async fn request(&self) -> Result<RequestBuilder, Failure> {
        Ok(self.client().await?.post(self.url.clone()).headers(self.headers.clone()))
    }

    /// Posts `body`, and reads the streamed answer with `R`.
    pub async fn ask<R: Reader + Send + 'static>(
        &self,
        body: &(impl Serialize + Sync),
        progress: Progress<'_>,
    ) -> Result<R, Failure> {
        let request = self.request().await?.body(self.written(body)?);
        let request = if self.headers.contains_key(CONTENT_TYPE) {
            request
        } else {
            request.header(CONTENT_TYPE, "application/json")
        };
        let patience = self.silence.saturating_mul(SILENCES);
        let so_far = Arc::new(Mutex::new(String::new()));
        let growing = so_far.clone();
        let reading = background::spawn(async move {
            let mut grow = |text: &str| {
                let mut kept = growing.lock();
                let known = kept.len();
                kept.push_str(text.get(known..).unwrap_or_default());
            };
            read(send(request).await?.bytes_stream().err_into(), patience, &mut grow).await
        });
        let mut reading = reading.map_err(|error| Failure::NoClient(error.to_string()))?;
        loop {
            let ended = tokio::time::timeout(PROGRESS_EVERY, &mut reading).await;
            match ended {
                Ok(answer) => {
                    return answer.unwrap_or_else(|panic| Err(Failure::Broken(panic.to_string())));
                }
                Err(_) => progress(&so_far.lock()),
            }
        }
    }

    /// `body` as JSON, with the operator's `extra` in it.
    fn written(&self, body: &impl Serialize) -> serde_json::Result<Vec<u8>> {
        let mut json = Vec::with_capacity(self.last_body_bytes.load(Relaxed) / 8 * 9);
        if self.extra.is_empty() {
            serde_json::to_writer(&mut json, body)?;
        } else {
            let mut body = serde_json::to_value(body)?;
            merge(&mut body, &self.extra);
            serde_json::to_writer(&mut json, &body)?;
        }
        self.last_body_bytes.store(json.len().min(MOST_RESERVED_BYTES), Relaxed);
        Ok(json)
    }

    /// The error for `failure`, with our secrets struck out.
    pub fn explain(&self, failure: Failure) -> ModelError {
        let secrets: Vec<_> = self.secrets.iter().map(ExposeSecret::expose_secret).collect();
        failure.explain(&secrets)
    }

    /// The error for `failure`, with a hint at what in `prompt` caused it.
    pub fn miss(&self, failure: Failure, prompt: &Prompt) -> Miss {
        let hint = failure.hint(prompt);
        let may_be_a_picture = prompt.has_images() && failure.may_concern_images();
        let error = match self.explain(failure) {
            error @ ModelError::Refused(_) => error,
            error if may_be_a_picture => ModelError::Rejected(error.to_string()),
            error => error,
        };
        Miss { error, hint }
    }

    async fn client(&self) -> Result<&Client, Failure> {
        let build = || async {
            // A redirect would turn the POST into a GET, or carry the chat to another host.
            let builder = net::client_for(&self.url)
                .read_timeout(self.silence)
                .redirect(redirect::Policy::none());
            match tokio::task::spawn_blocking(|| builder.build()).await {
                Ok(built) => built.map_err(net::describe),
                Err(stopped) => Err(stopped.to_string()),
            }
        };
        self.client.get_or_try_init(build).await.map_err(Failure::NoClient)
    }
}

/// Tables are merged key by key, so that `extra` can add to one that doorkeep writes too.
fn merge(into: &mut Value, extra: &Map<String, Value>) {
    for (key, value) in extra {
        match (&mut into[key], value) {
            (inner @ Value::Object(_), Value::Object(more)) => merge(inner, more),
            (slot, value) => *slot = value.clone(),
        }
    }
}

async fn send(request: RequestBuilder) -> Result<Response, Failure> {
    let response = request.send().await?;
    if response.status().is_success() { Ok(response) } else { Err(refusal(response).await) }
}

async fn refusal(response: Response) -> Failure {
    let status = response.status().as_u16();
    let header = |name| response.headers().get(name)?.to_str().ok().map(str::trim);
    let number = |name| header(name)?.parse::<f64>().ok();
    let seconds = number("retry-after-ms").map(|ms| ms / 1000.0).or(number("retry-after"));
    let advice = Advice {
        retry: header("x-should-retry").and_then(|it| it.parse().ok()),
        after: seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()),
    };
    // The status says enough if the body cannot be read.
    let (body, _) = net::read_up_to(response, ERROR_BYTES).await.unwrap_or_default();
    let body = String::from_utf8_lossy(&body).into_owned();
    Failure::Refused { status: Some(status), body, advice }
}
