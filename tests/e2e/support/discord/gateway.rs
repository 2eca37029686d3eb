//! The WebSocket: one session, which a new connection may resume or replace. It is shard 0's, and
//! any other shard gets no servers.

use std::io::Write;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::http::Uri;
use axum::response::Response;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::payload::{self, GUILD, OTHER_GUILD};
use super::{Discord, TOKEN};
use crate::support::ledger::{Call, Op, string};

const SESSION_TIMED_OUT: u16 = 4009;
/// The path at which sessions resume, and none begins.
const RESUME_PATH: &str = "/resume";

#[derive(Default)]
pub struct Gateway {
    session: u32,
    pub events: Vec<Value>,
    socket: Option<UnboundedSender<Outgoing>>,
}

enum Outgoing {
    Frame(Value),
    Close(Option<u16>),
}

impl Gateway {
    /// With no connection, the event waits for a resume.
    pub fn dispatch(&mut self, kind: &str, payload: Value) {
        let event = json!({"op": 0, "t": kind, "s": self.events.len() + 1, "d": payload});
        self.events.push(event.clone());
        if let Some(socket) = &self.socket {
            let _ = socket.send(Outgoing::Frame(event));
        }
    }

    pub fn close(&mut self, code: Option<u16>) {
        if code == Some(SESSION_TIMED_OUT) {
            self.session += 1;
        }
        if let Some(socket) = self.socket.take() {
            let _ = socket.send(Outgoing::Close(code));
        }
    }
}

pub async fn upgrade(State(fake): State<Discord>, uri: Uri, request: WebSocketUpgrade) -> Response {
    request.on_upgrade(move |socket| converse(fake, uri, socket))
}

async fn converse(fake: Discord, uri: Uri, mut socket: WebSocket) {
    let (out, mut outgoing) = unbounded_channel();
    let _ = out.send(control(10, json!({"heartbeat_interval": 41_250})));
    loop {
        tokio::select! {
            received = socket.recv() => match received {
                Some(Ok(Message::Text(text))) => {
                    let frame: Value = serde_json::from_str(&text).unwrap();
                    let misplaced = if uri.path() == RESUME_PATH { 2 } else { 6 };
                    if frame["op"] == misplaced || uri.query() != Some("v=10") {
                        fake.ledger.lock().violation(&format!("op {} came to {uri}", frame["op"]));
                    }
                    receive(&fake, &frame, &out);
                }
                Some(Ok(_)) => {}
                _ => return,
            },
            Some(next) = outgoing.recv() => {
                let message = match next {
                    Outgoing::Frame(frame) if frame["t"] == "READY" => compressed(&frame),
                    Outgoing::Frame(frame) => Message::text(frame.to_string()),
                    Outgoing::Close(None) => return,
                    Outgoing::Close(Some(code)) => {
                        Message::Close(Some(CloseFrame { code, reason: "".into() }))
                    }
                };
                if socket.send(message).await.is_err() {
                    return;
                }
            }
        }
    }
}

fn receive(fake: &Discord, frame: &Value, out: &UnboundedSender<Outgoing>) {
    let data = &frame["d"];
    let resume_url = fake.socket_url() + RESUME_PATH;
    let mut gateway = fake.gateway.lock();
    match frame["op"].as_u64() {
        Some(1) => {
            let out = out.clone();
            // A client may note its heartbeat only after sending it, so the answer needs latency.
            tokio::spawn(async move {
                tokio::time::sleep(Duration::from_millis(50)).await;
                let _ = out.send(control(11, Value::Null));
            });
            return;
        }
        Some(2 | 6) if string(&data["token"]).trim_start_matches("Bot ") != TOKEN => {
            let _ = out.send(Outgoing::Close(Some(4004)));
            return;
        }
        Some(2) if data["shard"][0] != 0 => {
            let ready = payload::ready(0, &resume_url);
            let ready = payload::with(ready, json!({"guilds": [], "shard": data["shard"]}));
            let _ = out.send(Outgoing::Frame(json!({"op": 0, "t": "READY", "s": 1, "d": ready})));
        }
        Some(2) => {
            let session = gateway.session + 1;
            *gateway = Gateway { session, events: Vec::new(), socket: Some(out.clone()) };
            let ready = payload::ready(session, &resume_url);
            gateway.dispatch("READY", payload::with(ready, json!({"shard": data["shard"]})));
            gateway.dispatch("GUILD_CREATE", fake.guild(OTHER_GUILD));
            gateway.dispatch("GUILD_CREATE", fake.guild(GUILD));
        }
        Some(6) if string(&data["session_id"]).parse() == Ok(gateway.session) => {
            let seen = data["seq"].as_u64().unwrap_or(0) as usize;
            for missed in gateway.events.iter().skip(seen) {
                let _ = out.send(Outgoing::Frame(missed.clone()));
            }
            gateway.socket = Some(out.clone());
            gateway.dispatch("RESUMED", json!({}));
        }
        Some(6) => {
            let _ = out.send(control(9, json!(false)));
            return;
        }
        _ => return,
    }
    drop(gateway);
    let mut ledger = fake.ledger.lock();
    ledger.logins.extend(data.get("shard").cloned());
    ledger.resumed_after.extend(data["seq"].as_u64());
    if frame["op"] == 2 {
        let name = format!("IDENTIFY with intents {}", data["intents"]);
        ledger.calls.push(Call { op: Op::Other, name, room: None, params: Value::Null });
    }
    ledger.listens += 1;
}

/// As Discord sends its larger frames.
fn compressed(frame: &Value) -> Message {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(frame.to_string().as_bytes()).unwrap();
    Message::binary(encoder.finish().unwrap())
}

fn control(op: u8, data: Value) -> Outgoing {
    Outgoing::Frame(json!({"op": op, "d": data, "s": null, "t": null}))
}
