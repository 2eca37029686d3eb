//! JSON-RPC with one message to a line, which both ACP and MCP speak.
//!
//! The crates for both answer a request from within a handler. Here it must stay open, as a value,
//! while the turn takes it to the gate and perhaps to a card.

use futures_util::{Stream, StreamExt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio_util::codec::{FramedRead, LinesCodec};

use super::outgoing::Method;
use super::payload::Payload;

const LINE_BYTES: usize = 8 << 20;
const METHOD_NOT_FOUND: i64 = -32601;

/// One message that came in: a request, a notification or a response.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub id: Option<Value>,
    /// `None` for a response.
    pub method: Option<String>,
    pub params: Payload,
    pub result: Payload,
    pub error: Option<Payload>,
}

/// The messages in `from`. Lines that are not JSON-RPC, such as a banner, are passed over. One that
/// is too long ends the stream.
pub fn frames(from: impl AsyncRead + Unpin) -> impl Stream<Item = Frame> + Unpin {
    let lines = FramedRead::new(from, LinesCodec::new_with_max_length(LINE_BYTES));
    let lines = lines.take_while(|line| std::future::ready(line.is_ok()));
    lines.filter_map(|line| {
        std::future::ready(line.ok().and_then(|it| serde_json::from_str(&it).ok()))
    })
}

#[derive(Serialize)]
struct Versioned<T> {
    jsonrpc: &'static str,
    #[serde(flatten)]
    message: T,
}

#[derive(Serialize)]
struct Request<'a, T> {
    /// `None` for a notification.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    method: &'static str,
    params: &'a T,
}

#[derive(Serialize)]
struct Success<'a, T> {
    id: &'a Value,
    result: &'a T,
}

#[derive(Serialize)]
struct Refusal<'a> {
    id: &'a Value,
    error: ErrorObject,
}

#[derive(Serialize)]
struct ErrorObject {
    code: i64,
    message: &'static str,
}

/// The sending half. A peer that has gone shows on the other half, so sending cannot fail.
#[derive(Clone)]
pub struct Link(UnboundedSender<Value>);

impl Link {
    /// A link that writes to `to`, from a task that it adds to `tasks`.
    pub fn new(mut to: impl AsyncWrite + Unpin + Send + 'static, tasks: &mut JoinSet<()>) -> Self {
        let (sender, mut queued) = unbounded_channel::<Value>();
        tasks.spawn(async move {
            while let Some(frame) = queued.recv().await {
                if to.write_all(format!("{frame}\n").as_bytes()).await.is_err() {
                    break;
                }
            }
        });
        Self(sender)
    }

    /// Sends a request, whose response will carry `id`.
    pub fn request<M: Method>(&self, id: u64, params: &M) {
        self.send(Request { id: Some(id), method: M::NAME, params });
    }

    /// Sends a message that gets no response.
    pub fn notify<M: Method>(&self, params: &M) {
        self.send(Request { id: None, method: M::NAME, params });
    }

    /// Answers the request `id`.
    pub fn respond(&self, id: &Value, result: &impl Serialize) {
        self.send(Success { id, result });
    }

    /// Answers the request `id` with "method not found".
    pub fn decline(&self, id: &Value) {
        let error = ErrorObject { code: METHOD_NOT_FOUND, message: "doorkeep does not offer that" };
        self.send(Refusal { id, error });
    }

    fn send(&self, message: impl Serialize) {
        match serde_json::to_value(Versioned { jsonrpc: "2.0", message }) {
            Ok(frame) => drop(self.0.send(frame)),
            Err(error) => tracing::warn!("cannot write a message for the agent: {error}"),
        }
    }
}
