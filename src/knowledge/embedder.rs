//! A client for an OpenAI-compatible `/embeddings`.

use std::time::Duration;

use reqwest::StatusCode;
use secrecy::ExposeSecret;
use serde::Deserialize;
use serde_json::json;

use super::shared_index::{KnowledgeError, Result};
use crate::config::{Config, EmbeddingsConfig};
use crate::net;
use crate::store::Vector;

const MOST_BYTES: usize = 16 << 20;

/// Turns texts into vectors.
pub(super) struct Embedder<'a> {
    pub table: &'a EmbeddingsConfig,
    config: &'a Config,
    client: reqwest::Client,
}

#[derive(Deserialize)]
struct Response {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

fn failed(error: reqwest::Error) -> KnowledgeError {
    KnowledgeError::Endpoint(net::describe(error))
}

impl<'a> Embedder<'a> {
    /// `None` if the config has no `[embeddings]`.
    pub async fn new(config: &'a Config) -> Result<Option<Self>> {
        let Some(table) = &config.embeddings else { return Ok(None) };
        let builder =
            net::client_for(table.url.as_url()).redirect(reqwest::redirect::Policy::none());
        // Building it may read the system's certificates.
        let client = tokio::task::spawn_blocking(|| builder.build()).await?.map_err(failed)?;
        Ok(Some(Self { table, config, client }))
    }

    /// One vector for each of `texts`, in their order.
    pub async fn embed(&self, texts: &[String], timeout: Duration) -> Result<Vec<Vector>> {
        let body = json!({"model": self.table.name, "input": texts});
        let mut request = self.client.post(self.table.url.join("embeddings")).json(&body);
        if let Some(name) = &self.table.key_env {
            let unset = || KnowledgeError::Endpoint(format!("the variable {name} is not set"));
            request = request
                .bearer_auth(self.config.secrets.get(name).ok_or_else(unset)?.expose_secret());
        }
        let response = request.timeout(timeout).send().await.map_err(failed)?;
        match response.status() {
            status @ (StatusCode::BAD_REQUEST
            | StatusCode::PAYLOAD_TOO_LARGE
            | StatusCode::UNPROCESSABLE_ENTITY) => {
                return Err(KnowledgeError::Refused(status));
            }
            status if !status.is_success() => {
                return Err(KnowledgeError::Endpoint(format!("it answered {status}")));
            }
            _ => {}
        }
        let (body, _) = net::read_up_to(response, MOST_BYTES).await.map_err(failed)?;
        let parsed = serde_json::from_slice(&body).ok().map(|it: Response| it.data);
        let mut items = parsed.filter(|items| items.len() == texts.len()).ok_or_else(|| {
            KnowledgeError::Endpoint("its answer does not hold one embedding for each text".into())
        })?;
        items.sort_by_key(|item| item.index);
        Ok(items.iter().map(|item| Vector::new(&item.embedding)).collect())
    }
}
