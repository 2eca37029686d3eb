//! JSON-RPC with one message to a line, which both ACP and MCP speak.
//!
//! The crates for both answer a request from within a handler. Here it must stay open, as a value,
//! while the turn takes it to the gate and perhaps to a card.

use futures_util::{Stream, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio_util::codec::{FramedRead, LinesCodec};

const LINE_BYTES: usize = 8 << 20;
const METHOD_NOT_FOUND: i64 = -32601;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub id: Option<Value>,
    /// `None` for a response.
    pub method: Option<String>,
    pub params: Value,
    pub result: Value,
    pub error: Option<Value>,
}

/// Lines that are not JSON-RPC, such as a banner, are passed over. One that is too long ends it.
pub fn frames(from: impl AsyncRead + Unpin) -> impl Stream<Item = Frame> + Unpin {
    let lines = FramedRead::new(from, LinesCodec::new_with_max_length(LINE_BYTES));
    let lines = lines.take_while(|line| std::future::ready(line.is_ok()));
    lines.filter_map(|line| {
        std::future::ready(line.ok().and_then(|it| serde_json::from_str(&it).ok()))
    })
}

/// The sending half. A peer that has gone shows on the other half, so sending cannot fail.
#[derive(Clone)]
pub struct Link(UnboundedSender<Value>);

impl Link {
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

    pub fn request(&self, id: u64, method: &str, params: &Value) {
        let _ =
            self.0.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
    }

    /// Sends a message that gets no response.
    pub fn notify(&self, method: &str, params: &Value) {
        let _ = self.0.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn respond(&self, id: &Value, result: &Value) {
        let _ = self.0.send(json!({"jsonrpc": "2.0", "id": id, "result": result}));
    }

    pub fn decline(&self, id: &Value) {
        let error = json!({"code": METHOD_NOT_FOUND, "message": "doorkeep does not offer that"});
        let _ = self.0.send(json!({"jsonrpc": "2.0", "id": id, "error": error}));
    }
}
