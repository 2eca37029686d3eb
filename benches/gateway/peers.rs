//! A Telegram, a model and an admin who approves everything. None of them keeps a history.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use axum::routing::post;
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

pub const ADMIN: i64 = 7;
/// A message that ends with this makes the model call `file_write`.
pub const NOTE_IT: &str = "Please note it.";
const ANSWER: &str = "Very well. The garden is doing fine today.";
const PATIENCE: Duration = Duration::from_secs(900);

#[derive(Default)]
pub struct Peers {
    pub url: String,
    /// How long the model takes.
    thinking: Duration,
    unconfirmed: watch::Sender<VecDeque<Value>>,
    pub polls: watch::Sender<u64>,
    /// Every request to Telegram but the polls.
    pub requests: AtomicU64,
    last_id: AtomicI64,
    /// By the message whose reply they wait for.
    askers: Mutex<HashMap<i64, oneshot::Sender<String>>>,
}

impl Peers {
    pub async fn start(thinking: Duration) -> Result<Arc<Self>> {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
        let url = format!("http://{}", listener.local_addr()?);
        let peers = Arc::new(Self { url, thinking, ..Self::default() });
        let routes = Router::new()
            .route("/chat/completions", post(model))
            .route("/{bot}/{method}", post(telegram));
        tokio::spawn(axum::serve(listener, routes.with_state(peers.clone())).into_future());
        Ok(peers)
    }

    /// Mentions the bot, and returns how long the model's answer took to arrive.
    pub async fn ask(&self, group: u32, text: &str) -> Result<Duration> {
        self.exchange(group, &format!("@bot {text}"), ANSWER).await
    }

    /// Each group has one member, whose first word is a mention or a command.
    pub async fn exchange(&self, group: u32, text: &str, expected: &str) -> Result<Duration> {
        let (id, (answered, answer)) = (self.next_id(), oneshot::channel());
        let first_word = text.split(' ').next().unwrap_or_default();
        let kind = if text.starts_with('/') { "bot_command" } else { "mention" };
        let message = json!({
            "message_id": id, "date": jiff::Timestamp::now().as_second(), "text": text,
            "chat": chat(&json!(-i64::from(group))), "from": person(1000 + i64::from(group)),
            "entities": [{"type": kind, "offset": 0, "length": first_word.len()}],
        });
        self.askers.lock().insert(id, answered);
        let began = Instant::now();
        self.announce("message", message);
        let reply = tokio::time::timeout(PATIENCE, answer).await.context("no reply")??;
        anyhow::ensure!(reply.contains(expected), "the reply was {reply}");
        Ok(began.elapsed())
    }

    fn next_id(&self) -> i64 {
        self.last_id.fetch_add(1, Relaxed) + 1
    }

    fn announce(&self, kind: &str, payload: Value) {
        let update = json!({"update_id": self.next_id(), kind: payload});
        self.unconfirmed.send_modify(|updates| updates.push_back(update));
    }

    async fn poll(&self, offset: Option<i64>) -> Value {
        self.polls.send_modify(|polls| *polls += 1);
        self.unconfirmed.send_modify(|updates| {
            while updates.pop_front_if(|it| it["update_id"].as_i64() < offset).is_some() {}
        });
        let mut changes = self.unconfirmed.subscribe();
        let news = changes.wait_for(|updates| !updates.is_empty());
        let _ = tokio::time::timeout(Duration::from_secs(30), news).await;
        self.unconfirmed.borrow().iter().take(100).cloned().collect()
    }

    fn receive(&self, params: &Value) -> Value {
        let sent =
            json!({"message_id": self.next_id(), "date": 1, "chat": chat(&params["chat_id"])});
        let approve = &params["reply_markup"]["inline_keyboard"][0][0]["callback_data"];
        if approve.is_string() {
            let press = json!({"id": "1", "from": person(ADMIN), "message": sent, "data": approve});
            self.announce("callback_query", press);
        }
        let asked = params["reply_parameters"]["message_id"].as_i64();
        if let Some(asker) = asked.and_then(|id| self.askers.lock().remove(&id)) {
            let _ = asker.send(params["text"].to_string());
        }
        sent
    }
}

fn chat(id: &Value) -> Value {
    json!({"id": id, "type": "supergroup", "title": "Hall"})
}

fn person(id: i64) -> Value {
    json!({"id": id, "is_bot": false, "first_name": "Ann"})
}

async fn telegram(
    State(peers): State<Arc<Peers>>,
    Path((_, method)): Path<(String, String)>,
    Json(params): Json<Value>,
) -> Json<Value> {
    peers.requests.fetch_add((method != "getUpdates").into(), Relaxed);
    let result = match method.as_str() {
        "getMe" => json!({"id": 9, "is_bot": true, "first_name": "Bot", "username": "bot"}),
        "getUpdates" => peers.poll(params["offset"].as_i64()).await,
        "sendMessage" => peers.receive(&params),
        _ => json!(true),
    };
    Json(json!({"ok": true, "result": result}))
}

/// It looks only at the end of the request, so that a long prompt does not slow the rig.
async fn model(State(peers): State<Arc<Peers>>, request: String) -> impl IntoResponse {
    if !peers.thinking.is_zero() {
        tokio::time::sleep(peers.thinking).await;
    }
    let (delta, finish) = if request.trim_end_matches(['"', '}', ']']).ends_with(NOTE_IT) {
        let arguments = json!({"path": "note.txt", "text": peers.next_id().to_string()});
        let function = json!({"name": "file_write", "arguments": arguments.to_string()});
        (json!({"tool_calls": [{"index": 0, "id": "a", "function": function}]}), "tool_calls")
    } else {
        (json!({"content": ANSWER}), "stop")
    };
    let chunk = json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]});
    ([("content-type", "text/event-stream")], format!("data: {chunk}\n\ndata: [DONE]\n\n"))
}
