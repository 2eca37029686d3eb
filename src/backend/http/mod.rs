//! What all model servers share: a connection with a key, streamed answers, and ways to fail.

mod allowance;
mod failure;
mod stream;
#[cfg(test)]
pub mod tests;

use std::time::Duration;

use futures_util::TryStreamExt;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, Response, redirect};
use secrecy::{ExposeSecret, SecretString};
use serde::Serialize;
use tokio::sync::OnceCell;
use url::Url;

use super::{Miss, ModelError, Progress};
use crate::config::Secrets;
use crate::context::Prompt;
use crate::net;

pub use allowance::{Allowance, MOST_CALLS};
pub use failure::Failure;
pub use stream::{Reader, read};

const ERROR_BYTES: usize = 16 * 1024;
/// A server that keeps the line alive may be thinking, and gets this many times the `timeout`.
const SILENCES: u32 = 3;

/// Where a server wants its key.
#[derive(Clone, Copy)]
pub enum KeyStyle {
    Bearer,
    Header(&'static str),
}

pub struct Endpoint {
    url: Url,
    key: Option<SecretString>,
    headers: HeaderMap,
    silence: Duration,
    /// Made on first use, since loading certificates would slow every start.
    client: OnceCell<Client>,
}

impl Endpoint {
    pub fn new(url: Url, silence: Duration) -> Self {
        Self { url, key: None, headers: HeaderMap::new(), silence, client: OnceCell::new() }
    }

    pub fn with_header(mut self, name: &'static str, value: &'static str) -> Self {
        self.headers.insert(name, HeaderValue::from_static(value));
        self
    }

    pub fn with_key(
        mut self,
        style: KeyStyle,
        variable: Option<&str>,
        secrets: &Secrets,
    ) -> Result<Self, ModelError> {
        let Some(variable) = variable else { return Ok(self) };
        let unusable =
            |why| ModelError::Permanent(format!("{variable} {why}; put the model's key in it"));
        let key = secrets.get(variable).ok_or_else(|| unusable("is not set"))?;
        let key = key.expose_secret().trim();
        let (name, value) = match style {
            KeyStyle::Bearer => (AUTHORIZATION, format!("Bearer {key}")),
            KeyStyle::Header(name) => (HeaderName::from_static(name), key.to_owned()),
        };
        let mut value = HeaderValue::try_from(value)
            .map_err(|_| unusable("holds a line break or another control character"))?;
        value.set_sensitive(true);
        self.headers.insert(name, value);
        self.key = Some(key.into());
        Ok(self)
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
        let request = self.client().await?.post(self.url.clone()).headers(self.headers.clone());
        let response = fill(request).send().await?;
        if response.status().is_success() { Ok(response) } else { Err(refusal(response).await) }
    }

    pub async fn ask<R: Reader>(
        &self,
        body: &(impl Serialize + Sync),
        progress: Progress<'_>,
    ) -> Result<R, Failure> {
        let response = self.post(|request| request.json(body)).await?;
        read(response.bytes_stream().err_into(), self.silence.saturating_mul(SILENCES), progress)
            .await
    }

    pub fn explain(&self, failure: Failure) -> ModelError {
        failure.explain(self.key.as_ref().map(ExposeSecret::expose_secret))
    }

    pub fn miss(&self, failure: Failure, prompt: &Prompt) -> Miss {
        let images = failure.image_fault().filter(|_| prompt.has_images());
        Miss { error: self.explain(failure), images }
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

async fn refusal(response: Response) -> Failure {
    let status = response.status().as_u16();
    let retry_after = response.headers().get(RETRY_AFTER).and_then(|seconds| {
        Duration::try_from_secs_f64(seconds.to_str().ok()?.trim().parse().ok()?).ok()
    });
    // The status says enough if the body cannot be read.
    let (body, _) = net::read_up_to(response, ERROR_BYTES).await.unwrap_or_default();
    let body = String::from_utf8_lossy(&body).into_owned();
    Failure::Refused { status: Some(status), body, retry_after }
}
