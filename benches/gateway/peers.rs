//! A Telegram, a model and an admin who approves everything. None of them keeps a history.

use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use axum::body::Body;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use axum::routing::post;
use axum::{Json, Router};
use futures_util::{Stream, StreamExt, stream};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{oneshot, watch};

pub const ADMIN: i64 = 7;
/// A message that ends with this makes the model call `file_write`.
pub const NOTE_IT: &str = "Please note it.";
/// A message that ends with this gets a long answer, a token at a time.
const AT_LENGTH: &str = "Go on.";
const TOKENS: usize = 1500;
const BETWEEN_TOKENS: Duration = Duration::from_millis(4);
const PARAGRAPH: &str =
    "Prune the **roses** in March, and keep the `hose` away from the frost. Then rest.\n\n";
const LAST_WORDS: &str = "That is all";
const ANSWER: &str = "Very well. The garden is doing fine today.";
const EVENT_STREAM: (&str, &str) = ("content-type", "text/event-stream");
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
    /// How many long answers have been shown to their end.
    pub long_answers: watch::Sender<u32>,
    /// Whether the last request to the model had tools.
    pub tools_offered: AtomicBool,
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

    /// As `ask`, from another member than the group's usual one.
    pub async fn ask_as(&self, member: i64, group: u32, text: &str) -> Result<Duration> {
        self.exchange_as(member, group, &format!("@bot {text}"), ANSWER).await
    }

    /// Asks for a long answer, and returns when its beginning is shown.
    pub async fn ask_at_length(&self, group: u32) -> Result<Duration> {
        self.exchange(group, &format!("@bot {AT_LENGTH}"), "Prune").await
    }

    /// Each group has one usual member, whose first word is a mention or a command.
    pub async fn exchange(&self, group: u32, text: &str, expected: &str) -> Result<Duration> {
        self.exchange_as(1000 + i64::from(group), group, text, expected).await
    }

    async fn exchange_as(
        &self,
        member: i64,
        group: u32,
        text: &str,
        expected: &str,
    ) -> Result<Duration> {
        let (id, (answered, answer)) = (self.next_id(), oneshot::channel());
        let first_word = text.split(' ').next().unwrap_or_default();
        let kind = if text.starts_with('/') { "bot_command" } else { "mention" };
        let message = json!({
            "message_id": id, "date": jiff::Timestamp::now().as_second(), "text": text,
            "chat": chat(&json!(-i64::from(group))), "from": person(member),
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
    json!({"id": id, "is_bot": false, "first_name": format!("Member{id} Gardener")})
}

async fn telegram(
    State(peers): State<Arc<Peers>>,
    Path((_, method)): Path<(String, String)>,
    Json(params): Json<Value>,
) -> Json<Value> {
    peers.requests.fetch_add((method != "getUpdates").into(), Relaxed);
    if params["text"].as_str().is_some_and(|text| text.contains(LAST_WORDS)) {
        peers.long_answers.send_modify(|count| *count += 1);
    }
    let result = match method.as_str() {
        "getMe" => json!({"id": 9, "is_bot": true, "first_name": "Bot", "username": "bot"}),
        "getUpdates" => peers.poll(params["offset"].as_i64()).await,
        "sendMessage" => peers.receive(&params),
        _ => json!(true),
    };
    Json(json!({"ok": true, "result": result}))
}

/// It looks only at the ends of the request, so that a long prompt does not slow the rig.
async fn model(State(peers): State<Arc<Peers>>, request: String) -> impl IntoResponse {
    if !peers.thinking.is_zero() {
        tokio::time::sleep(peers.thinking).await;
    }
    let head = request.get(..300).unwrap_or_default();
    peers.tools_offered.store(head.contains(r#""tools":"#), Relaxed);
    let question = request.trim_end_matches(['"', '}', ']']);
    if question.ends_with(AT_LENGTH) {
        return ([EVENT_STREAM], Body::from_stream(long_answer()));
    }
    let (delta, finish) = if question.ends_with(NOTE_IT) {
        let arguments = json!({"path": "note.txt", "text": peers.next_id().to_string()});
        let function = json!({"name": "file_write", "arguments": arguments.to_string()});
        (json!({"tool_calls": [{"index": 0, "id": "a", "function": function}]}), "tool_calls")
    } else {
        (json!({"content": ANSWER}), "stop")
    };
    ([EVENT_STREAM], Body::from(last_event(&delta, finish)))
}

fn last_event(delta: &Value, finish: &str) -> String {
    event(delta, Some(finish)) + "data: [DONE]\n\n"
}

fn event(delta: &Value, finish: Option<&str>) -> String {
    let choice = json!({"index": 0, "delta": delta, "finish_reason": finish});
    let chunk = json!({"id": "chatcmpl-1", "object": "chat.completion.chunk", "model": "fake", "choices": [choice]});
    format!("data: {chunk}\n\n")
}

fn long_answer() -> impl Stream<Item = Result<String, Infallible>> {
    let mut letters = PARAGRAPH.chars().cycle();
    let mut token =
        || event(&json!({"content": letters.by_ref().take(4).collect::<String>()}), None);
    let mut events: Vec<_> = (0..TOKENS).map(|_| token()).collect();
    events.push(last_event(&json!({"content": format!("\n\n{LAST_WORDS}.")}), "stop"));
    stream::iter(events).then(|event| async {
        tokio::time::sleep(BETWEEN_TOKENS).await;
        Ok(event)
    })
}
