//! A server on the web, over streamable HTTP.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::stream::BoxStream;
use reqwest::Client;
use reqwest::header::{HeaderName, HeaderValue};
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::{
    StreamableHttpClient, StreamableHttpClientTransportConfig, StreamableHttpPostResponse,
    StreamableHttpResponseLimits,
};
use sse_stream::Sse;
use url::Url;

use super::endpoint::{Endpoint, MESSAGE_BYTES};
use super::fault::{Fault, HttpError};
use super::http_client::{client, within_origin};
use super::oauth::Session;

/// Far more calls at once than a gateway makes, so that slow ones hold up no other chat.
const MAX_REQUESTS: usize = 1024;

type Headers = HashMap<HeaderName, HeaderValue>;

/// The transport to `url`. Whatever could make a request run twice is turned off.
pub async fn transport(
    endpoint: &Endpoint,
    url: &Url,
) -> Result<StreamableHttpClientTransport<Remote>, Fault> {
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
    config.reinit_on_expired_session = false;
    config.max_concurrent_requests = MAX_REQUESTS;
    config.custom_headers = headers(endpoint)?;
    if let Some(variable) = &endpoint.config.key_env {
        config.auth_header = Some(endpoint.secret(variable)?.to_owned());
    }
    let client = client(url, within_origin()).await?;
    let remote = Remote { client, oauth: endpoint.oauth.clone() };
    Ok(StreamableHttpClientTransport::with_client(remote, config))
}

/// The operator's own headers for a server, plain and secret.
pub fn headers(endpoint: &Endpoint) -> Result<Headers, Fault> {
    let header = |name: &str, value: &str| {
        let unfit =
            || Fault::Services(format!("the header {name} holds a character that none can"));
        let mut value = HeaderValue::from_str(value).map_err(|_| unfit())?;
        value.set_sensitive(true);
        Ok((HeaderName::try_from(name).map_err(|_| unfit())?, value))
    };
    let plain = endpoint.config.headers.iter().map(|(name, value)| header(name, value));
    let secret = endpoint.config.secret_headers.iter();
    plain.chain(secret.map(|(name, variable)| header(name, endpoint.secret(variable)?))).collect()
}

/// The library's HTTP client, with the token of whichever login is stored at the time.
#[derive(Clone)]
pub struct Remote {
    client: Client,
    oauth: Option<Arc<Session>>,
}

impl Remote {
    /// Sends with `key` or the login's token. A 401 means that nothing ran, so after one the
    /// request is sent once more with a renewed token.
    async fn authorized<T, F: Future<Output = Result<T, HttpError>>>(
        &self,
        key: Option<String>,
        send: impl Fn(Option<String>) -> F,
    ) -> Result<T, HttpError> {
        let Some(session) = &self.oauth else { return send(key).await };
        let token = session.token().await.map_err(Fault::into_http)?;
        let mut outcome = send(token.clone()).await;
        let refused = outcome.as_ref().is_err_and(|it| Fault::of_http(it) == Fault::Unauthorized);
        if refused
            && let Some(stale) = token
            && let Some(fresh) = session.replace(stale).await.map_err(Fault::into_http)?
        {
            outcome = send(Some(fresh)).await;
        }
        if let Some(challenge) = outcome.as_ref().err().and_then(HttpError::auth_challenge) {
            session.note_challenge(challenge).await;
        }
        outcome
    }
}

impl StreamableHttpClient for Remote {
    type Error = reqwest::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        key: Option<String>,
        headers: Headers,
    ) -> Result<StreamableHttpPostResponse, HttpError> {
        let mut limits = StreamableHttpResponseLimits::default();
        limits.max_sse_event_size = MESSAGE_BYTES;
        limits.max_json_response_size = MESSAGE_BYTES;
        let send = |token| {
            self.client.post_message_with_response_limits(
                uri.clone(),
                message.clone(),
                session.clone(),
                token,
                headers.clone(),
                limits,
            )
        };
        let mut response = self.authorized(key, send).await?;
        // A refusal often lacks the request's id, and its caller would then wait in vain.
        if let JsonRpcMessage::Request(request) = &message
            && let StreamableHttpPostResponse::Json(JsonRpcMessage::Error(error), _) = &mut response
        {
            error.id = Some(request.id.clone());
        }
        Ok(response)
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        key: Option<String>,
        headers: Headers,
    ) -> Result<(), HttpError> {
        let send = |token| {
            self.client.delete_session(uri.clone(), session.clone(), token, headers.clone())
        };
        self.authorized(key, send).await
    }

    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        key: Option<String>,
        headers: Headers,
    ) -> Result<BoxStream<'static, Result<Sse, sse_stream::Error>>, HttpError> {
        let send = |token| {
            self.client.get_stream_with_max_sse_event_size(
                uri.clone(),
                session.clone(),
                last_event.clone(),
                token,
                headers.clone(),
                MESSAGE_BYTES,
            )
        };
        self.authorized(key, send).await
    }
}
