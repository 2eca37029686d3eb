//! Carries serenity's sockets to Discord.
//!
//! serenity dials by itself: past any proxy, with roots of its own, and always at the first address.
//! So it is given a loopback address, and each connection that it makes there is joined to a
//! [`Socket`]. The address ends in a secret that never leaves this process, and a connection
//! without it is turned away before anything is dialled.
//!
//! Events go from here straight to the queue. serenity's types would drop what they do not know, such
//! as the text in a message's components.

use std::collections::HashMap;
use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request, Response};
use tokio_tungstenite::tungstenite::http::StatusCode;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use super::closes::{self, Signal};
use super::frame::{Frame, Session};
use super::queue::Queue;
use super::socket::{REMEDY, Socket, SocketError};
use crate::token;

/// 160 bits.
const SECRET_CHARS: usize = 32;
/// How long a connection may take to show the secret.
const HANDSHAKE: Duration = Duration::from_secs(5);
/// A shard that resumes says so at once. One that begins anew is silent until it gets Hello.
const FIRST_WORD: Duration = Duration::from_secs(1);
/// serenity tries again as soon as its connection ends.
const AFTER_FAILURE: Duration = Duration::from_secs(2);

type Shard = WebSocketStream<TcpStream>;

/// What the connections of one set of shards share.
pub struct Bridge {
    /// Where sessions begin.
    gateway: String,
    /// A digest of the secret path, so that the time a comparison takes tells nothing.
    path_digest: String,
    /// The latest of each shard.
    sessions: Mutex<HashMap<u32, Session>>,
    queue: Queue,
    signals: UnboundedSender<Signal>,
}

impl Bridge {
    /// Returns the address for serenity. The bridge lasts as long as the current runtime.
    pub async fn start(
        gateway: String,
        queue: Queue,
        signals: UnboundedSender<Signal>,
    ) -> io::Result<String> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let path = format!("/{}", token::random(SECRET_CHARS));
        let address = format!("ws://{}{path}", listener.local_addr()?);
        let path_digest = token::digest(&[&path]);
        let bridge = Self { gateway, path_digest, sessions: Mutex::default(), queue, signals };
        tokio::spawn(Arc::new(bridge).listen(listener));
        Ok(address)
    }

    async fn listen(self: Arc<Self>, listener: TcpListener) {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(tokio::spawn(Arc::clone(&self).serve(stream))),
                Err(error) => {
                    tracing::warn!("cannot take a connection for Discord's gateway: {error}");
                    sleep(AFTER_FAILURE).await;
                }
            }
        }
    }

    async fn serve(self: Arc<Self>, stream: TcpStream) {
        let Some(mut shard) = self.admit(stream).await else { return };
        let first_word = self.first_word(&mut shard).await;
        let resumed = first_word.as_deref().and_then(|it| Frame::read(it)?.session_resumed());
        if resumed.is_some() {
            self.signal(Signal::Resuming);
        }
        let (socket, hello) = match self.open(resumed).await {
            Ok(opened) => opened,
            Err(error) => {
                tracing::warn!(
                    "cannot open Discord's gateway, and will try again: {error}; {REMEDY}"
                );
                self.signal(Signal::Lost(format!("cannot open the gateway ({error}); {REMEDY}")));
                return sleep(AFTER_FAILURE).await;
            }
        };
        match self.relay(&mut shard, socket, hello, first_word).await {
            Ok(()) => {}
            Err(SocketError::Closed(Some(code))) => self.pass_close(shard, code).await,
            Err(error) => {
                tracing::warn!("lost Discord's gateway, and will connect again: {error}");
                self.signal(Signal::Lost(format!(
                    "the connection broke ({error}); if that goes on, {REMEDY}"
                )));
            }
        }
    }

    async fn admit(&self, stream: TcpStream) -> Option<Shard> {
        stream.set_nodelay(true).ok()?;
        let check = |request: &Request, response: Response| {
            if token::digest(&[request.uri().path()]) == self.path_digest {
                return Ok(response);
            }
            let mut refusal = ErrorResponse::new(None);
            *refusal.status_mut() = StatusCode::NOT_FOUND;
            Err(refusal)
        };
        timeout(HANDSHAKE, tokio_tungstenite::accept_hdr_async(stream, check)).await.ok()?.ok()
    }

    async fn first_word(&self, shard: &mut Shard) -> Option<String> {
        if self.sessions.lock().is_empty() {
            return None;
        }
        timeout(FIRST_WORD, shard.next()).await.ok()??.ok()?.into_text().ok()
    }

    /// A session resumes at its own address, or else at the first one.
    async fn open(&self, resumed: Option<String>) -> Result<(Socket, String), SocketError> {
        let own_address = resumed.and_then(|id| {
            let sessions = self.sessions.lock();
            let session = sessions.values().find(|it| it.session_id == id)?;
            Some(session.resume_gateway_url.clone())
        });
        if let Some(address) = own_address.filter(|it| *it != self.gateway) {
            match Socket::open(&address).await {
                Ok(opened) => return Ok(opened),
                Err(error) => tracing::warn!("cannot resume at {address}: {error}"),
            }
        }
        Socket::open(&self.gateway).await
    }

    /// Ends without an error when it is the shard that leaves.
    async fn relay(
        &self,
        shard: &mut Shard,
        mut socket: Socket,
        hello: String,
        first_word: Option<String>,
    ) -> Result<(), SocketError> {
        // The id of the session that this connection carries, once that is known.
        let mut session = None;
        if let Some(text) = first_word {
            socket.send(self.for_discord(Message::Text(text), &mut session)).await?;
        }
        let mut for_shard = Some(hello);
        loop {
            if let Some(text) = for_shard.take()
                && shard.send(Message::Text(text)).await.is_err()
            {
                return Ok(());
            }
            tokio::select! {
                received = socket.receive() => for_shard = self.take(received?, &mut session),
                said = shard.next() => match said {
                    Some(Ok(message)) => socket.send(self.for_discord(message, &mut session)).await?,
                    None | Some(Err(_)) => return Ok(()),
                },
            }
        }
    }

    /// Queues the event in one of Discord's frames. Returns the frame if serenity is to get it.
    fn take(&self, text: String, session_id: &mut Option<String>) -> Option<String> {
        let Some(frame) = Frame::read(&text) else { return Some(text) };
        if frame.makes_live() {
            self.signal(Signal::Live);
        }
        let mut sessions = self.sessions.lock();
        if let Some(session) = frame.session_begun() {
            *session_id = Some(session.session_id.clone());
            sessions.insert(session.shard.map_or(0, |[number, _]| number), session);
        }
        let mut session =
            sessions.values_mut().find(|it| Some(&it.session_id) == session_id.as_ref());
        if let Some((session, number)) = session.as_mut().zip(frame.s) {
            session.last_event = number;
        }
        if let Some(event) = frame.event(session.map_or("", |it| &it.user.id)) {
            self.queue.push(event);
        }
        frame.concerns_the_session().then_some(text)
    }

    /// One of serenity's frames as Discord is to get it.
    fn for_discord(&self, message: Message, session_id: &mut Option<String>) -> Message {
        let Message::Text(text) = &message else { return message };
        let Some(frame) = Frame::read(text) else { return message };
        *session_id = frame.session_resumed().or(session_id.take());
        let sessions = self.sessions.lock();
        let session = sessions.values().find(|it| Some(&it.session_id) == session_id.as_ref());
        session.and_then(|it| frame.renumbered(it.last_event)).map_or(message, Message::Text)
    }

    async fn pass_close(&self, mut shard: Shard, code: u16) {
        self.signal(Signal::Closed(code));
        if closes::ends_the_shards(code) {
            // Told of these, serenity would log in again, or spin until its next heartbeat.
            return std::future::pending().await;
        }
        tracing::info!(
            "Discord's gateway closed the connection with code {code}; connecting again"
        );
        // A shard that has left needs no telling.
        let _ = shard.close(Some(CloseFrame { code: code.into(), reason: "".into() })).await;
    }

    fn signal(&self, signal: Signal) {
        // Nobody listens once these shards have been given up.
        let _ = self.signals.send(signal);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio_tungstenite::tungstenite::Error;

    use super::super::queue;
    use super::*;

    async fn connect(address: &str) -> Result<Shard, Error> {
        let host = address.split('/').nth(2).unwrap();
        let stream = TcpStream::connect(host).await.unwrap();
        Ok(tokio_tungstenite::client_async(address, stream).await?.0)
    }

    #[tokio::test]
    async fn nothing_is_dialled_for_a_connection_without_the_secret() {
        let gateway = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (signals, _signalled) = tokio::sync::mpsc::unbounded_channel();
        let target = format!("ws://{}", gateway.local_addr().unwrap());
        let address = Bridge::start(target, queue::tests::unconnected().0, signals).await.unwrap();
        let (root, _secret) = address.rsplit_once('/').unwrap();
        for guess in [format!("{root}/"), format!("{address}a")] {
            let Err(Error::Http(refusal)) = connect(&guess).await else { panic!("let in") };
            assert_eq!(refusal.status(), StatusCode::NOT_FOUND);
        }
        assert!(gateway.accept().now_or_never().is_none());
        assert!(connect(&format!("{address}?v=10")).await.is_ok());
    }
}
