//! Proxies and a TLS front, each on loopback and leading only to loopback.

use std::io;
use std::sync::Arc;

use parking_lot::Mutex;
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio::io::{AsyncReadExt, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use url::Url;

/// The root that signed the front's certificate. Its own key was not kept.
pub const ROOT: &str = include_str!("root.pem");
/// A certificate for 127.0.0.1 and its key, made for these tests alone.
const LOOPBACK: &[u8] = include_bytes!("loopback.pem");
/// What both kinds of proxy ask for, as it is written in a URL.
pub const LOGIN: &str = "ann:open%40sesame";
const BASIC_LOGIN: &str = "YW5uOm9wZW5Ac2VzYW1l";
const SOCKS_LOGIN: &[u8] = b"\x01\x03ann\x0bopen@sesame";

/// A proxy that speaks HTTP and SOCKS 5 on one port.
#[derive(Clone, Default)]
pub struct Proxy {
    pub address: String,
    ports: Arc<Mutex<Vec<u16>>>,
    sent: Arc<Mutex<Vec<u8>>>,
}

impl Proxy {
    pub async fn start() -> Self {
        let proxy = Self::default();
        let serving = proxy.clone();
        Self { address: listen(move |client| serving.clone().serve(client)).await, ..proxy }
    }

    /// Whether it was asked for the port of `url`.
    pub fn led_to(&self, url: &str) -> bool {
        self.ports.lock().contains(&Url::parse(url).unwrap().port().unwrap())
    }

    /// The first request of each connection, as its server got it.
    pub fn openings(&self) -> String {
        String::from_utf8_lossy(&self.sent.lock()).into_owned()
    }

    async fn serve(self, mut client: TcpStream) -> io::Result<()> {
        let mut first = [0];
        client.peek(&mut first).await?;
        let (port, opening) = if first == [5] {
            greet_socks(&mut client).await?
        } else {
            greet_http(&mut client).await?
        };
        self.ports.lock().push(port);
        self.sent.lock().extend(&opening);
        let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
        server.write_all(&opening).await?;
        copy_bidirectional(&mut client, &mut server).await.map(drop)
    }
}

/// Serves `behind` over TLS, and returns the address of that.
pub async fn tls_front(behind: &str) -> String {
    let certificate = CertificateDer::from_pem_slice(LOOPBACK).unwrap();
    let key = PrivateKeyDer::from_pem_slice(LOOPBACK).unwrap();
    #[expect(deprecated, reason = "ring is the only crypto here")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth();
    let tls = TlsAcceptor::from(Arc::new(config.with_single_cert(vec![certificate], key).unwrap()));
    let behind = behind.to_owned();
    listen(move |client| {
        let handshake = tls.accept(client);
        let server = TcpStream::connect(behind.clone());
        async { copy_bidirectional(&mut handshake.await?, &mut server.await?).await.map(drop) }
    })
    .await
}

async fn listen<F>(serve: impl Fn(TcpStream) -> F + Send + 'static) -> String
where
    F: Future<Output = io::Result<()>> + Send + 'static,
{
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            tokio::spawn(serve(client));
        }
    });
    address
}

async fn greet_socks(client: &mut TcpStream) -> io::Result<(u16, Vec<u8>)> {
    expect(client, &[5, 1, 2]).await?;
    client.write_all(&[5, 2]).await?;
    expect(client, SOCKS_LOGIN).await?;
    client.write_all(&[1, 0]).await?;
    expect(client, &[5, 1, 0, 1, 127, 0, 0, 1]).await?;
    let port = client.read_u16().await?;
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await?;
    Ok((port, head(client).await?.into_bytes()))
}

async fn greet_http(client: &mut TcpStream) -> io::Result<(u16, Vec<u8>)> {
    let head = head(client).await?;
    if !head.contains(BASIC_LOGIN) {
        client.write_all(b"HTTP/1.1 407 Who\r\ncontent-length: 0\r\n\r\n").await?;
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let target = head.split(' ').nth(1).unwrap();
    if head.starts_with("CONNECT ") {
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?;
        return Ok((target.rsplit(':').next().unwrap().parse().unwrap(), Vec::new()));
    }
    Ok((Url::parse(target).unwrap().port().unwrap(), head.into_bytes()))
}

async fn head(client: &mut TcpStream) -> io::Result<String> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.push(client.read_u8().await?);
    }
    Ok(String::from_utf8(head).unwrap())
}

async fn expect(client: &mut TcpStream, bytes: &[u8]) -> io::Result<()> {
    let mut read = vec![0; bytes.len()];
    client.read_exact(&mut read).await?;
    if read == bytes { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
}
