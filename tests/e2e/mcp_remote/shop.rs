//! The MCP server `shop`, on the web, with an authorization server of its own.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{Form, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{any, get, post};
use axum::{Json, Router};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use futures_util::{StreamExt, stream};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::sync::Notify;

use crate::support::serve;

const NEWEST: &str = "2026-07-28";

type Fields = HashMap<String, String>;
type Shared = Arc<Mutex<Plan>>;

/// How the server behaves, and what it has heard.
#[derive(Default)]
pub struct Plan {
    pub newest_only: bool,
    pub needs_login: bool,
    /// A scope without which calls are refused.
    pub needs_scope: Option<&'static str>,
    pub ignores_pings: bool,
    pub tools: Vec<&'static str>,
    /// The results of the next calls. After them, a call gives its own `Authorization` header.
    pub results: Vec<Value>,
    /// The number of the only session that is known.
    pub session: u32,
    /// The number of the only access token, and of the only refresh token, that is good.
    pub token: u32,
    pub token_is_stale: bool,
    /// The headers and the parameters of each call that ran.
    pub calls: Vec<(HeaderMap, Value)>,
    /// The query of the last visit to the login page.
    pub asked: Fields,
    /// The `Authorization` header of the last request for a token.
    pub client: Option<String>,
    pub announce: Arc<Notify>,
    origin: String,
}

/// The running server.
pub struct Shop(Shared);

impl Shop {
    /// Starts it with the tool `buy`.
    pub async fn start(arrange: impl FnOnce(&mut Plan)) -> Self {
        let shop = Self(Arc::new(Mutex::new(Plan { tools: vec!["buy"], ..Plan::default() })));
        let routes = Router::new()
            .route("/mcp", post(message))
            .route("/mcp/", any(async || Redirect::temporary("/mcp")))
            .route("/.well-known/oauth-authorization-server", get(metadata))
            .route("/register", post(async || Json(json!({"client_id": "c", "redirect_uris": []}))))
            .route("/authorize", get(authorize))
            .route("/token", post(token))
            .with_state(shop.0.clone());
        let address = serve(|_| routes).await;
        shop.plan().origin = format!("http://{address}");
        arrange(&mut shop.plan());
        shop
    }

    /// For changing the plan, or reading what was heard.
    pub fn plan(&self) -> MutexGuard<'_, Plan> {
        self.0.lock()
    }

    /// A rule that allows its tools, then its table, to which keys may be added.
    pub fn config(&self, path: &str) -> String {
        let rule = "[[rules]]\ntools = ['shop__*']\naction = 'allow'\n";
        format!("{rule}[mcp.shop]\nurl = '{}{path}'\ntrusted = true\n", self.plan().origin)
    }
}

fn header(headers: &HeaderMap, name: &str) -> Option<String> {
    Some(headers.get(name)?.to_str().unwrap().to_owned())
}

async fn message(
    State(plan): State<Shared>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    if request["method"] == "ping" && plan.lock().ignores_pings {
        return std::future::pending().await;
    }
    let mut plan = plan.lock();
    plan.refusal(&headers, &request).unwrap_or_else(|| plan.answer(headers, &request))
}

impl Plan {
    fn refusal(&self, headers: &HeaderMap, request: &Value) -> Option<Response> {
        let challenge =
            |status, text: String| (status, [("www-authenticate", text)]).into_response();
        let good = format!("Bearer access-token-{}", self.token);
        if self.needs_login
            && (self.token_is_stale || header(headers, "authorization") != Some(good))
        {
            return Some(challenge(StatusCode::UNAUTHORIZED, "Bearer scope=\"read\"".into()));
        }
        if let Some(scope) = self.needs_scope
            && request["method"] == "tools/call"
            && !self.asked["scope"].contains(scope)
        {
            let text = format!("Bearer error=\"insufficient_scope\", scope=\"{scope}\"");
            return Some(challenge(StatusCode::FORBIDDEN, text));
        }
        header(headers, "mcp-session-id").filter(|it| *it != self.session.to_string())?;
        let error = json!({"code": -32000, "message": "No valid session ID provided"});
        let body = Json(json!({"jsonrpc": "2.0", "id": null, "error": error}));
        Some((StatusCode::BAD_REQUEST, body).into_response())
    }

    fn answer(&mut self, headers: HeaderMap, request: &Value) -> Response {
        let Some(id) = request.get("id") else { return StatusCode::ACCEPTED.into_response() };
        let offers = json!({"tools": {"listChanged": true}});
        let mut result = match (request["method"].as_str().unwrap(), self.newest_only) {
            ("server/discover", true) => {
                json!({"supportedVersions": [NEWEST], "capabilities": offers})
            }
            ("subscriptions/listen", true) => return self.announcements(request),
            ("initialize", false) => {
                assert_eq!(request["params"]["protocolVersion"], "2025-11-25");
                self.session += 1;
                let about = json!({"name": "shop", "version": "1"});
                json!({"protocolVersion": "2025-11-25", "capabilities": offers, "serverInfo": about})
            }
            ("ping", false) => json!({}),
            ("tools/list", _) => {
                let tool = |name| json!({"name": name, "inputSchema": {"type": "object"}});
                json!({"tools": self.tools.iter().map(tool).collect::<Vec<_>>()})
            }
            ("tools/call", _) => {
                let text = format!("Bought with {:?}", header(&headers, "authorization"));
                self.calls.push((headers, request["params"].clone()));
                let planned = (!self.results.is_empty()).then(|| self.results.remove(0));
                planned.unwrap_or(json!({"content": [{"type": "text", "text": text}]}))
            }
            _ => {
                let error = json!({"code": -32601, "message": "Method not found"});
                return Json(json!({"jsonrpc": "2.0", "id": id, "error": error})).into_response();
            }
        };
        if self.newest_only && result.get("resultType").is_none() {
            result["resultType"] = json!("complete");
            result["ttlMs"] = json!(3_600_000);
            result["cacheScope"] = json!("private");
        }
        let session = (!self.newest_only).then(|| [("mcp-session-id", self.session.to_string())]);
        (session, Json(json!({"jsonrpc": "2.0", "id": id, "result": result}))).into_response()
    }

    fn announcements(&self, request: &Value) -> Response {
        let params = json!({
            "_meta": {"io.modelcontextprotocol/subscriptionId": request["id"]},
            "notifications": request["params"]["notifications"],
        });
        let changes = stream::unfold(self.announce.clone(), |announce| async {
            announce.notified().await;
            Some(("notifications/tools/list_changed", announce))
        });
        let methods = stream::iter(["notifications/subscriptions/acknowledged"]).chain(changes);
        let events = methods.map(move |method| {
            let message = json!({"jsonrpc": "2.0", "method": method, "params": params});
            Ok::<_, Infallible>(Event::default().data(message.to_string()))
        });
        Sse::new(events).into_response()
    }
}

async fn metadata(State(plan): State<Shared>) -> Json<Value> {
    let origin = &plan.lock().origin;
    Json(json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}/authorize"),
        "token_endpoint": format!("{origin}/token"),
        "registration_endpoint": format!("{origin}/register"),
        "code_challenge_methods_supported": ["S256"],
    }))
}

/// Gives as text the address that a real page would redirect to.
async fn authorize(State(plan): State<Shared>, Query(asked): Query<Fields>) -> String {
    let back = format!("{}?code=granted&state={}", asked["redirect_uri"], asked["state"]);
    plan.lock().asked = asked;
    back
}

async fn token(
    State(plan): State<Shared>,
    headers: HeaderMap,
    Form(form): Form<Fields>,
) -> Response {
    let mut plan = plan.lock();
    let is_good = match form.get("code_verifier") {
        Some(verifier) => {
            BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)) == plan.asked["code_challenge"]
        }
        None => form["refresh_token"] == format!("refresh-token-{}", plan.token),
    };
    if !is_good {
        return (StatusCode::BAD_REQUEST, Json(json!({"error": "invalid_grant"}))).into_response();
    }
    plan.client = header(&headers, "authorization");
    plan.token += 1;
    plan.token_is_stale = false;
    Json(json!({
        "access_token": format!("access-token-{}", plan.token),
        "refresh_token": format!("refresh-token-{}", plan.token),
        "token_type": "Bearer",
        "expires_in": 3600,
    }))
    .into_response()
}
