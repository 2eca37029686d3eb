//! Every REST request. serenity's own client heeds either rate limits or another address, never
//! both, so this one serves in tests and in production alike.

use reqwest::header::{AUTHORIZATION, CONTENT_LENGTH, HeaderValue};
use reqwest::multipart::Form;
use reqwest::{Client, Method, RequestBuilder, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::codes;
use crate::chat::text::shorten;
use crate::chat::{OutgoingFile, SendError, Stopped};
use crate::config::{DiscordConfig, WebUrl};
use crate::platform::attachment::{form_part, upload_timeout};
use crate::platform::pace::{Budget, Holds, Scope};
use crate::platform::request::{self, Reply};

/// Discord's firewall asks for this form.
const USER_AGENT: &str = concat!("DiscordBot (doorkeep, ", env!("CARGO_PKG_VERSION"), ")");

const REASON_CHARS: usize = 500;

/// A client for Discord's REST API, which keeps to its rate limits.
pub struct Rest {
    client: Client,
    root: WebUrl,
    token: SecretString,
    token_env: String,
    authorization: HeaderValue,
    budgets: Option<Budgets>,
    holds: Holds,
    /// Repeated 401s get the whole address banned.
    unauthorized: CancellationToken,
}

/// Shares of a bot's 50 requests a second. Each channel's own limit comes in the headers.
struct Budgets {
    needed: Budget<()>,
    optional: Budget<()>,
}

/// The method and the path of a request, and the rate limit that it counts against.
pub struct Route {
    name: &'static str,
    method: Method,
    /// The channel, server or interaction that Discord counts the request against.
    major: i64,
    path: String,
    query: Option<String>,
    /// For the server's audit log, percent-encoded.
    reason: Option<String>,
}

impl Route {
    /// A route to `path`. Routes with the same `name` and `major` share a rate limit.
    pub fn new(name: &'static str, method: Method, major: i64, path: String) -> Self {
        Self { name, method, major, path, query: None, reason: None }
    }

    /// A route to `rest`, which is a path below `channel`.
    pub fn channel(name: &'static str, method: Method, channel: i64, rest: &str) -> Self {
        Self::new(name, method, channel, format!("channels/{channel}{rest}"))
    }

    /// The same route with a query string.
    pub fn with_query(self, query: String) -> Self {
        Self { query: Some(query), ..self }
    }

    /// The same route with a note for the server's audit log.
    pub fn with_reason(self, reason: &str) -> Self {
        Self { reason: Some(percent_encoded(&shorten(reason, REASON_CHARS))), ..self }
    }

    fn bucket(&self) -> Scope {
        Scope::Route(self.name, self.major)
    }

    fn scopes(&self) -> [Scope; 2] {
        [self.bucket(), Scope::Chat(self.major)]
    }

    /// These carry a token of their own, and are outside the bot's global limit.
    fn answers_interaction(&self) -> bool {
        self.path.starts_with("interactions/") || self.path.starts_with("webhooks/")
    }
}

/// A request that failed.
pub struct Failure {
    /// Discord's own error code, or 0.
    pub code: u32,
    pub error: SendError,
}

impl From<SendError> for Failure {
    fn from(error: SendError) -> Self {
        Self { code: 0, error }
    }
}

impl From<Failure> for SendError {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Refusal {
    code: u32,
    message: String,
    retry_after: Option<f64>,
    global: bool,
    /// A tree in the shape of the request, with a complaint at each field that is wrong.
    errors: Value,
}

impl Refusal {
    fn explain(&self, status: StatusCode) -> String {
        let said =
            [vec![self.message.clone()], codes::bad_fields(&self.errors)].concat().join("; ");
        let remedy = codes::remedy(self.code);
        format!("Discord answered {status} (code {}): {}{remedy}", self.code, shorten(&said, 600))
    }
}

impl Rest {
    /// A client that signs in with `token`. Nothing is contacted yet.
    pub fn new(config: &DiscordConfig, token: SecretString) -> Result<Self, Stopped> {
        let token = token.expose_secret().trim().trim_start_matches("Bot ");
        let header = HeaderValue::try_from(format!("Bot {token}")).ok();
        let mut authorization = header.filter(|_| !token.is_empty()).ok_or_else(|| {
            Stopped(format!(
                "{} does not hold a Discord token; copy it from the Developer Portal's Bot page",
                config.token_env
            ))
        })?;
        authorization.set_sensitive(true);
        let budgets =
            || Budgets { needed: Budget::new(40 * 60, 4), optional: Budget::new(3 * 60, 3) };
        Ok(Self {
            client: request::client(&config.api_url)?,
            root: config.api_url.clone(),
            token: token.into(),
            token_env: config.token_env.clone(),
            authorization,
            budgets: config.pace.then(budgets),
            holds: Holds::default(),
            unauthorized: CancellationToken::new(),
        })
    }

    /// The bot's token.
    pub fn token(&self) -> &SecretString {
        &self.token
    }

    /// The error for a token that Discord refuses, with the remedy.
    pub fn bad_token(&self) -> Stopped {
        Stopped(format!(
            "Discord does not accept the token in {}; make a new one with Reset Token on the \
             Developer Portal's Bot page",
            self.token_env
        ))
    }

    /// Whether any request has got a 401.
    pub fn is_unauthorized(&self) -> bool {
        self.unauthorized.is_cancelled()
    }

    /// Ends once any request has got a 401.
    pub async fn unauthorized(&self) {
        self.unauthorized.cancelled().await;
    }

    /// Makes a request, and reads its answer as `T`.
    pub async fn fetch<T: DeserializeOwned>(
        &self,
        route: &Route,
        body: Option<&Value>,
    ) -> Result<T, Failure> {
        parse(&self.request(route, body).await?)
    }

    /// Posts a message, with `file` as its first attachment.
    pub async fn create<T: DeserializeOwned>(
        &self,
        route: &Route,
        body: &Value,
        file: Option<&OutgoingFile>,
    ) -> Result<T, Failure> {
        let Some(file) = file else { return self.fetch(route, Some(body)).await };
        let form =
            Form::new().text("payload_json", body.to_string()).part("files[0]", form_part(file));
        parse(
            &self
                .paced(route, self.begin(route).timeout(upload_timeout(file)).multipart(form))
                .await?,
        )
    }

    /// One paced attempt.
    pub async fn request(&self, route: &Route, body: Option<&Value>) -> Result<Vec<u8>, Failure> {
        self.paced(route, self.with_json(route, body)).await
    }

    async fn paced(&self, route: &Route, request: RequestBuilder) -> Result<Vec<u8>, Failure> {
        if !route.answers_interaction() {
            if let Some(budgets) = &self.budgets {
                budgets.needed.take(()).await;
            }
            self.holds.wait_out(&route.scopes()).await?;
        }
        self.exchange(route, request, Scope::Chat(route.major)).await
    }

    /// Makes a request that can be left out: it never waits, and its 429 holds only its own kind.
    pub async fn request_unless_limited(&self, route: &Route) {
        let affordable =
            || self.budgets.as_ref().is_none_or(|it| it.optional.try_take(&()).is_ok());
        if self.holds.remaining(&route.scopes()).is_none() && affordable() {
            let _ = self.exchange(route, self.with_json(route, None), route.bucket()).await;
        }
    }

    fn begin(&self, route: &Route) -> RequestBuilder {
        let mut url = self.root.join(&route.path);
        if let Some(query) = &route.query {
            url.query_pairs_mut().extend_pairs(url::form_urlencoded::parse(query.as_bytes()));
        }
        let request = self.client.request(route.method.clone(), url);
        let mut request = request.header(reqwest::header::USER_AGENT, USER_AGENT);
        if let Some(reason) = &route.reason {
            request = request.header("x-audit-log-reason", reason);
        }
        if route.answers_interaction() {
            return request;
        }
        request.header(AUTHORIZATION, self.authorization.clone())
    }

    fn with_json(&self, route: &Route, body: Option<&Value>) -> RequestBuilder {
        let request = self.begin(route);
        match body {
            Some(body) => request.json(body),
            None if [Method::POST, Method::PUT].contains(&route.method) => {
                request.header(CONTENT_LENGTH, 0)
            }
            None => request,
        }
    }

    async fn exchange(
        &self,
        route: &Route,
        request: RequestBuilder,
        on_429: Scope,
    ) -> Result<Vec<u8>, Failure> {
        if self.is_unauthorized() {
            return Err(SendError::Unauthorized(self.bad_token().0).into());
        }
        let reply = Reply::fetch(request).await?;
        if reply.header("x-ratelimit-remaining") == Some("0")
            && let Some(wait) = reply.header_seconds("x-ratelimit-reset-after")
        {
            self.holds.hold(route.bucket(), wait);
        }
        if reply.status.is_success() {
            return Ok(reply.body);
        }
        if reply.status == StatusCode::UNAUTHORIZED && !route.answers_interaction() {
            self.unauthorized.cancel();
            return Err(SendError::Unauthorized(self.bad_token().0).into());
        }
        // A 429 that is not JSON comes from the firewall, and is about everything.
        let refusal: Refusal = serde_json::from_slice(&reply.body)
            .unwrap_or_else(|_| Refusal { global: true, ..Refusal::default() });
        let retry_after = reply.retry_after(refusal.retry_after);
        if let Some(wait) = retry_after {
            let global = refusal.global || reply.header("x-ratelimit-global").is_some();
            self.holds.hold(if global { Scope::Everything } else { on_429 }, wait);
        }
        let error = request::refusal(reply.status, refusal.explain(reply.status), retry_after);
        Err(Failure { code: refusal.code, error })
    }
}

/// `text` as it can stand in a path or a header.
pub fn percent_encoded(text: &str) -> String {
    url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20")
}

fn parse<T: DeserializeOwned>(answer: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(answer).map_err(|error| request::unreadable(&error).into())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_refusal_names_each_bad_field() {
        let wrong = |text| json!({ "_errors": [{ "code": "BAD", "message": text }] });
        let errors =
            json!({ "components": { "0": { "label": wrong("Too long") } }, "nonce": wrong("Odd") });
        let body = json!({ "code": 50035, "message": "Invalid Form Body", "errors": errors });
        assert_eq!(
            Refusal::deserialize(body).unwrap().explain(StatusCode::BAD_REQUEST),
            "Discord answered 400 Bad Request (code 50035): Invalid Form Body; \
             components.0.label: Too long; nonce: Odd"
        );
    }
}
