//! A scripted model behind OpenAI's streaming API.
//!
//! Each question carries a tag such as `ask0007`. While that is the last thing a person said, the
//! model plays the replies scripted for it, one a request, and after them says `answer0007`.
//! To a gateway note, or to text without a tag, it says `Noted.`

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use parking_lot::Mutex;
use regex::Regex;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::ledger::{items, string};
use super::server::serve;

/// How the summariser's system prompt begins. Unscripted, it says `Minutes N`.
pub const SUMMARISER: &str = "You keep the minutes";

#[derive(Clone, Debug)]
pub enum Reply {
    Text(String),
    /// A word at a time, with this pause before each.
    Slowly(String, Duration),
    /// Names and arguments.
    Calls(Vec<(String, Value)>),
    /// This status, with the request's `Authorization` header echoed in the error.
    Status(u16),
    /// The prompt is too long.
    Overflow,
    /// The whole body of the response.
    Raw(String),
    /// Comments without end.
    KeepAlive,
    /// Holds the request until the latch is released, then plays the next reply.
    Hold(Latch),
    /// Plays the reply for every request that does not hold this text yet, as a real model would.
    Until(String, Box<Reply>),
}

pub fn call(tool: &str, arguments: Value) -> Reply {
    Reply::Calls(vec![(tool.into(), arguments)])
}

#[derive(Clone, Debug, Default)]
pub struct Latch(CancellationToken);

impl Latch {
    pub fn hold(&self) -> Reply {
        Reply::Hold(self.clone())
    }

    pub fn release(&self) {
        self.0.cancel();
    }
}

#[derive(Clone, Debug)]
pub struct Request {
    pub body: Value,
    pub authorization: String,
    /// The number of the question that it is about.
    pub question: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Model {
    pub url: String,
    state: Arc<Mutex<Script>>,
}

/// Gives the words of a 400 for a request's body, or `None` to take it.
type Objection = Box<dyn Fn(&Value) -> Option<&'static str> + Send>;

#[derive(Default)]
struct Script {
    replies: HashMap<u32, VecDeque<Reply>>,
    untagged: Option<Reply>,
    objection: Option<Objection>,
    /// By the opening of the system prompt.
    roles: HashMap<&'static str, VecDeque<Reply>>,
    requests: Vec<Request>,
    violations: Vec<String>,
}

impl Model {
    /// What every generated answer reports as its usage.
    pub const TOKENS: u64 = 100;

    pub async fn start() -> Self {
        let model = Self::default();
        let routes = Router::new().route("/v1/chat/completions", post(complete));
        let address = serve(|_| routes.with_state(model.clone())).await;
        Self { url: format!("http://{address}/v1"), ..model }
    }

    /// Returns the tag for a new question, and its number.
    pub fn script(&self, replies: impl IntoIterator<Item = Reply>) -> (String, u32) {
        let scripts = &mut self.state.lock().replies;
        let number = scripts.len() as u32 + 1;
        scripts.insert(number, replies.into_iter().collect());
        (format!("ask{number:04}"), number)
    }

    /// Replaces `Noted.`
    pub fn otherwise(&self, reply: Reply) {
        self.state.lock().untagged = Some(reply);
    }

    /// Answers 400, with `complaint`, to each request whose body `is_bad`.
    pub fn refuse_when(
        &self,
        complaint: &'static str,
        is_bad: impl Fn(&Value) -> bool + Send + 'static,
    ) {
        self.state.lock().objection = Some(Box::new(move |body| is_bad(body).then_some(complaint)));
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.lock().requests.clone()
    }

    /// Every text in every request so far.
    pub fn ever_saw(&self) -> String {
        self.requests().iter().map(Request::text).collect::<Vec<_>>().join("\n")
    }

    /// Why requests were rejected, as a strict provider would reject them.
    pub fn violations(&self) -> Vec<String> {
        self.state.lock().violations.clone()
    }

    /// The first replies to requests whose system prompt begins with `opening`.
    pub fn script_role(&self, opening: &'static str, replies: impl IntoIterator<Item = Reply>) {
        self.state.lock().roles.entry(opening).or_default().extend(replies);
    }

    /// The first replies to the agent's own prompt, where no question is tagged.
    pub fn script_untagged(&self, replies: impl IntoIterator<Item = Reply>) {
        self.script_role("You look after", replies);
    }

    pub fn summaries(&self) -> Vec<Request> {
        self.requests().into_iter().filter(Request::asks_for_a_summary).collect()
    }

    fn next_reply(&self, request: &Request) -> Reply {
        let system = request.said_by("system").concat();
        for (opening, replies) in &mut self.state.lock().roles {
            if request.question.is_none() && system.starts_with(opening) && !replies.is_empty() {
                return replies.pop_front().unwrap();
            }
        }
        if request.asks_for_a_summary() {
            return Reply::Text(format!("Minutes {}", self.summaries().len()));
        }
        let Some(number) = request.question else {
            return self.state.lock().untagged.clone().unwrap_or(Reply::Text("Noted.".into()));
        };
        let mut state = self.state.lock();
        let script = state.replies.get_mut(&number);
        let scripted = script.and_then(|script| match script.front()? {
            Reply::Until(text, reply) if !request.body.to_string().contains(text) => {
                Some(*reply.clone())
            }
            _ => script.pop_front(),
        });
        scripted.unwrap_or_else(|| Reply::Text(format!("answer{number:04}")))
    }
}

impl Request {
    /// A tag in a summariser's or a checker's material is not a question to it.
    fn is_aside(&self) -> bool {
        self.is_trial()
            || self.asks_for_a_summary()
            || self.said_by("system").concat().starts_with("You check a draft")
    }

    /// It is sent only to see whether it is refused.
    pub fn is_trial(&self) -> bool {
        self.body["max_tokens"] == 16
    }

    fn asks_for_a_summary(&self) -> bool {
        self.said_by("system").concat().starts_with(SUMMARISER)
    }

    /// The content of each message with this role.
    pub fn said_by(&self, role: &str) -> Vec<String> {
        let messages = items(&self.body["messages"]).iter();
        messages.filter(|it| it["role"] == role).map(|it| string(&it["content"])).collect()
    }

    /// The content of all messages, in order.
    pub fn text(&self) -> String {
        items(&self.body["messages"]).iter().map(|it| string(&it["content"]) + "\n").collect()
    }

    pub fn tools(&self) -> Vec<String> {
        items(&self.body["tools"]).iter().map(|it| string(&it["function"]["name"])).collect()
    }
}

async fn complete(
    State(model): State<Model>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let authorization = headers.get("authorization").map_or("", |it| it.to_str().unwrap());
    let mut request = Request { body, authorization: authorization.into(), question: None };
    let asked = request.said_by("user").pop().filter(|_| !request.is_aside());
    request.question = asked.and_then(|text| question(&text));
    model.state.lock().requests.push(request.clone());
    if let Err(reason) = check_history(items(&request.body["messages"])) {
        model.state.lock().violations.push(format!("{reason}: {}", request.body["messages"]));
        return error(400, reason);
    }
    if let Some(complaint) = model.state.lock().objection.as_ref().and_then(|it| it(&request.body))
    {
        return error(400, complaint);
    }
    let words = |text: &str| text.split_inclusive(' ').map(|it| json!({"content": it})).collect();
    loop {
        return match model.next_reply(&request) {
            Reply::Hold(latch) => {
                latch.0.cancelled().await;
                continue;
            }
            Reply::Until(..) => continue,
            Reply::Text(text) => events(words(&text), "stop", Duration::ZERO),
            Reply::Slowly(text, pause) => events(words(&text), "stop", pause),
            Reply::Calls(calls) => events(call_deltas(&calls), "tool_calls", Duration::ZERO),
            Reply::Status(status) => {
                error(status, &format!("Scripted failure for {authorization}"))
            }
            Reply::Overflow => error(400, "This model's maximum context length is 1024 tokens"),
            Reply::Raw(body) => sse(body.into()),
            Reply::KeepAlive => sse(Body::from_stream(stream::repeat(()).then(|()| async {
                tokio::time::sleep(Duration::from_millis(50)).await;
                Ok::<_, Infallible>(": thinking\n\n")
            }))),
        };
    }
}

/// The newest tag after the last gateway note. An older one may be there in a quote.
fn question(text: &str) -> Option<u32> {
    // A correction after a slip asks the same question again.
    let text = text.split("Gateway note: you are ").next()?;
    static NOTE: LazyLock<Regex> = LazyLock::new(|| Regex::new("(?m)^Gateway note:").unwrap());
    static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("ask([0-9]{4})").unwrap());
    let since_note = NOTE.split(text).last()?;
    TAG.captures_iter(since_note).filter_map(|tag| tag[1].parse().ok()).max()
}

/// Each tool call has an id of its own, and its result before anything else is said.
fn check_history(messages: &[Value]) -> Result<(), &'static str> {
    let mut used = BTreeSet::new();
    let mut open = BTreeSet::new();
    for message in messages {
        if message["role"] == "tool" {
            if !open.remove(&string(&message["tool_call_id"])) {
                return Err("a tool result answers no open call");
            }
        } else if !open.is_empty() {
            break;
        }
        for call in items(&message["tool_calls"]) {
            if !used.insert(string(&call["id"])) {
                return Err("two tool calls share an id");
            }
            open.insert(string(&call["id"]));
        }
    }
    if open.is_empty() { Ok(()) } else { Err("a tool call has no result") }
}

/// Ids repeat from one answer to the next, as they do on some real servers.
fn call_deltas(calls: &[(String, Value)]) -> Vec<Value> {
    let deltas = calls.iter().enumerate().flat_map(|(index, (name, arguments))| {
        let function = json!({"name": name, "arguments": ""});
        let id = format!("call_{index}");
        [
            json!({"index": index, "id": id, "type": "function", "function": function}),
            json!({"index": index, "function": {"arguments": arguments.to_string()}}),
        ]
    });
    deltas.map(|delta| json!({"tool_calls": [delta]})).collect()
}

fn events(deltas: Vec<Value>, finish: &str, pause: Duration) -> Response {
    let choice = |delta: Value, finish: Option<&str>| json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]});
    let usage = json!({
        "prompt_tokens": Model::TOKENS - 10, "completion_tokens": 10, "total_tokens": Model::TOKENS,
    });
    let mut chunks = vec![choice(json!({"role": "assistant"}), None)];
    chunks.extend(deltas.into_iter().map(|delta| choice(delta, None)));
    chunks.extend([choice(json!({}), Some(finish)), json!({"choices": [], "usage": usage})]);
    let lines = chunks.into_iter().map(|it| it.to_string()).chain(["[DONE]".into()]);
    sse(Body::from_stream(stream::iter(lines).then(move |line| async move {
        if !pause.is_zero() {
            tokio::time::sleep(pause).await;
        }
        Ok::<_, Infallible>(format!("data: {line}\n\n"))
    })))
}

fn sse(body: Body) -> Response {
    ([("content-type", "text/event-stream")], body).into_response()
}

fn error(status: u16, message: &str) -> Response {
    let status = StatusCode::from_u16(status).unwrap();
    (status, Json(json!({"error": {"message": message}}))).into_response()
}
