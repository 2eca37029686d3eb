//! Streamed chat completions, as OpenAI and the many servers that imitate it speak them.

mod answer;
mod failure;
mod request;
mod stream;
#[cfg(test)]
mod tests;

use std::time::Duration;

use async_trait::async_trait;
use futures_util::TryStreamExt;
use reqwest::header::{AUTHORIZATION, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Response, redirect};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::OnceCell;
use url::Url;

use self::failure::Failure;
use self::request::{Request, Settings};
use super::{Backend, Completion, ModelError, Progress};
use crate::config::{ModelConfig, Secrets};
use crate::context::Prompt;
use crate::net;

const ERROR_BYTES: usize = 16 * 1024;

pub struct OpenAi {
    url: Url,
    settings: Settings,
    key: Option<SecretString>,
    authorization: Option<HeaderValue>,
    timeout: Duration,
    /// Made on first use, since loading certificates would slow every start.
    client: OnceCell<Client>,
}

impl OpenAi {
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        let base = config.url.as_ref().ok_or_else(|| {
            ModelError::Permanent(
                "the model has no `url`; set one, such as \"http://127.0.0.1:8080/v1\"".into(),
            )
        })?;
        let url = base.join("chat/completions");
        let credentials = config.key_env.as_ref().map(|name| credentials(name, secrets));
        let (key, authorization) = credentials.transpose()?.unzip();
        Ok(Self {
            settings: Settings::new(config, &url),
            url,
            key,
            authorization,
            timeout: config.timeout,
            client: OnceCell::new(),
        })
    }

    async fn client(&self) -> Result<&Client, Failure> {
        let build = || async {
            // A redirect would turn the POST into a GET, or carry the chat to another host.
            let builder = net::client_for(&self.url)
                .read_timeout(self.timeout)
                .redirect(redirect::Policy::none());
            match tokio::task::spawn_blocking(|| builder.build()).await {
                Ok(built) => built.map_err(net::describe),
                Err(stopped) => Err(stopped.to_string()),
            }
        };
        self.client.get_or_try_init(build).await.map_err(Failure::NoClient)
    }

    async fn attempt(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, Failure> {
        let client = self.client().await?;
        let mut request = client.post(self.url.clone()).json(&Request::new(&self.settings, prompt));
        if let Some(authorization) = &self.authorization {
            request = request.header(AUTHORIZATION, authorization);
        }
        let response = request.send().await?;
        if !response.status().is_success() {
            return Err(refusal(response).await);
        }
        let answer = stream::read(response.bytes_stream().err_into(), progress).await?;
        answer.finish(&self.settings.origin)
    }
}

#[async_trait]
impl Backend for OpenAi {
    async fn complete(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError> {
        let key = self.key.as_ref().map(ExposeSecret::expose_secret);
        self.attempt(prompt, progress).await.map_err(|failure| failure.explain(key))
    }
}

fn credentials(name: &str, secrets: &Secrets) -> Result<(SecretString, HeaderValue), ModelError> {
    let unusable = |why| ModelError::Permanent(format!("{name} {why}; put the model's key in it"));
    let key = secrets.get(name).ok_or_else(|| unusable("is not set"))?.expose_secret().trim();
    let mut header = HeaderValue::try_from(format!("Bearer {key}"))
        .map_err(|_| unusable("holds a line break or another control character"))?;
    header.set_sensitive(true);
    Ok((key.into(), header))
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
