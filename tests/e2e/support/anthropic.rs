//! A model behind Anthropic's Messages API, which refuses what the real one is known to refuse.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::World;
use super::ledger::{items, string};
use super::server::serve;

pub enum Move {
    Say(&'static str),
    Call(&'static str, Value),
    Fail(u16, &'static str),
}

#[derive(Clone, Default)]
pub struct Anthropic {
    pub url: String,
    state: Arc<Mutex<Record>>,
}

#[derive(Default)]
struct Record {
    moves: VecDeque<Move>,
    requests: Vec<Value>,
    violations: Vec<&'static str>,
}

impl Anthropic {
    /// What it thinks before each move.
    pub const THOUGHT: &str = "A private thought.";

    pub async fn start(moves: impl IntoIterator<Item = Move>) -> Self {
        let fake = Self::default();
        fake.state.lock().moves.extend(moves);
        let routes = Router::new().route("/v1/messages", post(answer)).with_state(fake.clone());
        Self { url: format!("http://{}", serve(|_| routes).await), ..fake }
    }

    /// Fails the test if any was malformed.
    pub fn requests(&self) -> Vec<Value> {
        let record = self.state.lock();
        assert_eq!(record.violations, [""; 0], "{:#?}", record.requests);
        record.requests.clone()
    }
}

async fn answer(
    State(fake): State<Anthropic>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let mut record = fake.state.lock();
    record.requests.push(body.clone());
    if let Err(reason) = check(&headers, &body) {
        record.violations.push(reason);
        return error(400, reason);
    }
    let (block, delta, stop) = match record.moves.pop_front().expect("a scripted move") {
        Move::Fail(status, message) => return error(status, message),
        Move::Say(text) => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
        Move::Call(name, input) => (
            json!({"type": "tool_use", "id": "toolu_1", "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
    };
    let signature = sign(&body, items(&body["messages"]));
    let events = [
        json!({"type": "message_start", "message": {"usage": {"input_tokens": 9}}}),
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "thinking", "thinking": ""}}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": Anthropic::THOUGHT}}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "signature_delta", "signature": signature}}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "content_block_start", "index": 1, "content_block": block}),
        json!({"type": "content_block_delta", "index": 1, "delta": delta}),
        json!({"type": "content_block_stop", "index": 1}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 5}}),
        json!({"type": "message_stop"}),
    ];
    let lines = events.map(|it| format!("event: {}\ndata: {it}\n\n", string(&it["type"])));
    ([("content-type", "text/event-stream")], lines.concat()).into_response()
}

fn require(holds: bool, reason: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(reason) }
}

fn check(headers: &HeaderMap, body: &Value) -> Result<(), &'static str> {
    require(headers.get("x-api-key").is_some_and(|it| it == World::MODEL_KEY), "wrong key")?;
    require(headers.contains_key("anthropic-version"), "no version")?;
    require(body["max_tokens"].is_u64() && body["stream"] == true, "no max_tokens or stream")?;
    require(body.to_string().matches("cache_control").count() <= 4, "too many cache marks")?;
    let objects = items(&body["tools"]).iter().all(|it| it["input_schema"]["type"] == "object");
    require(objects, "a tool's schema is no object")?;
    let messages = items(&body["messages"]);
    require(messages.len() % 2 == 1, "the last message is not a user's")?;
    let mut open: Vec<&Value> = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        require(message["role"] == ["user", "assistant"][index % 2], "roles do not alternate")?;
        let blocks = items(&message["content"]);
        let of = |kind: &'static str| blocks.iter().filter(move |it| it["type"] == kind);
        require(!blocks.is_empty(), "an empty message")?;
        require(of("text").all(|it| !string(&it["text"]).trim().is_empty()), "blank text")?;
        let leading = blocks.iter().take(of("tool_result").count()).map(|it| &it["tool_use_id"]);
        require(leading.eq(open), "each call's result must open the next message")?;
        open = of("tool_use").map(|it| &it["id"]).collect();
        let bound = of("thinking").all(|it| it["signature"] == sign(body, &messages[..index]));
        require(bound, "a thinking block is bound to a different conversation")?;
    }
    Ok(())
}

/// Covers all that came before a thinking block, but for cache marks.
fn sign(body: &Value, messages: &[Value]) -> String {
    let lists = [&body["tools"], &body["system"]].into_iter();
    let mut hasher = DefaultHasher::new();
    for mut block in lists.chain(messages.iter().map(|it| &it["content"])).flat_map(items).cloned()
    {
        block.as_object_mut().unwrap().remove("cache_control");
        block.to_string().hash(&mut hasher);
    }
    hasher.finish().to_string()
}

fn error(status: u16, message: &str) -> Response {
    let kind = if status == 529 { "overloaded_error" } else { "invalid_request_error" };
    let body = json!({"type": "error", "error": {"type": kind, "message": message}});
    (StatusCode::from_u16(status).unwrap(), [("retry-after", "0")], Json(body)).into_response()
}
