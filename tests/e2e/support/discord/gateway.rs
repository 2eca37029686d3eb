//! The WebSocket: one session, which a new connection may resume or replace. It is shard 0's, and
//! any other shard gets no servers.

use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::payload::{self, GUILD, OTHER_GUILD};
use super::{Discord, TOKEN};
use crate::support::ledger::string;

const SESSION_TIMED_OUT: u16 = 4009;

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

pub async fn upgrade(State(fake): State<Discord>, request: WebSocketUpgrade) -> Response {
    request.on_upgrade(move |socket| converse(fake, socket))
}

async fn converse(fake: Discord, mut socket: WebSocket) {
    let (out, mut outgoing) = unbounded_channel();
    let _ = out.send(control(10, json!({"heartbeat_interval": 41_250})));
    loop {
        tokio::select! {
            received = socket.recv() => match received {
                Some(Ok(Message::Text(text))) => {
                    receive(&fake, &serde_json::from_str(&text).unwrap(), &out);
                }
                Some(Ok(_)) => {}
                _ => return,
            },
            Some(next) = outgoing.recv() => {
                let message = match next {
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
            let ready = payload::ready(0, &fake.socket_url());
            let ready = payload::with(ready, json!({"guilds": [], "shard": data["shard"]}));
            let _ = out.send(Outgoing::Frame(json!({"op": 0, "t": "READY", "s": 1, "d": ready})));
        }
        Some(2) => {
            let session = gateway.session + 1;
            *gateway = Gateway { session, events: Vec::new(), socket: Some(out.clone()) };
            let ready = payload::ready(session, &fake.socket_url());
            gateway.dispatch("READY", payload::with(ready, json!({"shard": data["shard"]})));
            gateway.dispatch("GUILD_CREATE", fake.guild(GUILD));
            gateway.dispatch("GUILD_CREATE", fake.guild(OTHER_GUILD));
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
    ledger.listens += 1;
}

fn control(op: u8, data: Value) -> Outgoing {
    Outgoing::Frame(json!({"op": op, "d": data, "s": null, "t": null}))
}
