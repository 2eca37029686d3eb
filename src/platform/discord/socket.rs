//! A WebSocket to Discord's gateway. It is opened by the HTTP client, so that it takes the same
//! proxy and trusts the same roots as every request.

use std::io::{self, Read};
use std::time::Duration;

use flate2::read::ZlibDecoder;
use futures_util::{SinkExt, StreamExt};
use reqwest::header::{
    CONNECTION, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use reqwest::{StatusCode, Upgraded, redirect};
use serenity::constants::GATEWAY_VERSION;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};
use url::Url;

use super::frame::Frame;
use crate::net;

/// Within the 15 seconds that serenity waits for Hello.
const PATIENCE: Duration = Duration::from_secs(12);
/// Far above the description of the largest server.
const LARGEST_FRAME: usize = 64 << 20;

/// Why a socket did not open, or stopped.
#[derive(Debug, thiserror::Error)]
pub enum SocketError {
    #[error("its address is not a ws:// or wss:// address")]
    Address,
    #[error("{0}")]
    Connect(String),
    #[error("the answer was {0} and not a WebSocket")]
    NotUpgraded(StatusCode),
    #[error("it did not say Hello within {PATIENCE:?}")]
    NoHello,
    #[error("it closed the connection{}", .0.map(|it| format!(" with code {it}")).unwrap_or_default())]
    Closed(Option<u16>),
    #[error("{0}")]
    Broken(Box<tungstenite::Error>),
    #[error("a frame cannot be unpacked: {0}")]
    Unpack(io::Error),
}

impl From<reqwest::Error> for SocketError {
    fn from(error: reqwest::Error) -> Self {
        Self::Connect(net::describe(error))
    }
}

impl From<tungstenite::Error> for SocketError {
    fn from(error: tungstenite::Error) -> Self {
        Self::Broken(Box::new(error))
    }
}

/// What the operator can do about a socket that does not open.
pub const REMEDY: &str =
    "check that the firewall or proxy lets WebSockets through (docs/network.md)";

/// An open connection to the gateway.
pub struct Socket(WebSocketStream<Upgraded>);

impl Socket {
    /// Connects, and returns once the gateway has sent its Hello. That costs no log-in.
    pub async fn open(address: &str) -> Result<(Self, String), SocketError> {
        let greeted = async {
            let mut socket = Self::upgrade(http_form(address).ok_or(SocketError::Address)?).await?;
            loop {
                let text = socket.receive().await?;
                if Frame::read(&text).is_some_and(|frame| frame.is_hello()) {
                    return Ok((socket, text));
                }
            }
        };
        tokio::time::timeout(PATIENCE, greeted).await.unwrap_or(Err(SocketError::NoHello))
    }

    async fn upgrade(url: Url) -> Result<Self, SocketError> {
        let client = net::platform_client(&url).http1_only().redirect(redirect::Policy::none());
        let key = generate_key();
        let request = (client.build()?.get(url))
            .header(CONNECTION, "Upgrade")
            .header(UPGRADE, "websocket")
            .header(SEC_WEBSOCKET_VERSION, 13)
            .header(SEC_WEBSOCKET_KEY, &key);
        let response = request.send().await?;
        let proof = response.headers().get(SEC_WEBSOCKET_ACCEPT);
        if response.status() != StatusCode::SWITCHING_PROTOCOLS
            || proof.is_none_or(|proof| *proof != derive_accept_key(key.as_bytes()))
        {
            return Err(SocketError::NotUpgraded(response.status()));
        }
        let config = WebSocketConfig {
            max_message_size: Some(LARGEST_FRAME),
            max_frame_size: Some(LARGEST_FRAME),
            ..WebSocketConfig::default()
        };
        let stream = response.upgrade().await?;
        Ok(Self(WebSocketStream::from_raw_socket(stream, Role::Client, Some(config)).await))
    }

    /// The next frame's JSON. No frame is lost if the wait is given up.
    pub async fn receive(&mut self) -> Result<String, SocketError> {
        loop {
            match self.0.next().await.ok_or(SocketError::Closed(None))?? {
                Message::Text(text) => return Ok(text),
                Message::Binary(packed) => return unpack(&packed).map_err(SocketError::Unpack),
                Message::Close(frame) => {
                    return Err(SocketError::Closed(frame.map(|it| it.code.into())));
                }
                Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => {}
            }
        }
    }

    /// Sends one frame.
    pub async fn send(&mut self, message: Message) -> Result<(), SocketError> {
        Ok(self.0.send(message).await?)
    }
}

/// The address to ask for the upgrade at.
fn http_form(address: &str) -> Option<Url> {
    let mut url = Url::parse(address).ok()?;
    let scheme = match url.scheme() {
        "ws" => "http",
        "wss" => "https",
        _ => return None,
    };
    url.set_scheme(scheme).ok()?;
    url.query_pairs_mut().append_pair("v", &GATEWAY_VERSION.to_string());
    Some(url)
}

/// serenity asks Discord to compress its larger frames, each by itself.
fn unpack(packed: &[u8]) -> io::Result<String> {
    io::read_to_string(ZlibDecoder::new(packed).take(LARGEST_FRAME as u64))
}
