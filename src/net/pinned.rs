//! A request that reaches a given address, also through a proxy.
//!
//! A proxy that is told a name looks it up itself, and may get another address than the one that
//! was checked. So it is told the address. reqwest can do that for SOCKS. For an HTTP proxy the
//! tunnel is opened here, and reqwest is led into it through a loopback port that takes one
//! connection.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::header::HOST;
use reqwest::{ClientBuilder, Proxy, RequestBuilder};
use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsConnector;
use tokio_util::task::AbortOnDropHandle;
use url::{Position, Url};

use super::describe;
use super::proxy::unescape;

const LONGEST_HEAD: usize = 16 << 10;

/// Why a pinned request cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum PinError {
    #[error("cannot set up HTTP: {0}")]
    Client(String),
    #[error("cannot reach the proxy: {0}")]
    Unreachable(#[from] io::Error),
    #[error("the proxy answered {0} when asked for a tunnel to the host's address")]
    Refused(u16),
}

impl From<reqwest::Error> for PinError {
    fn from(error: reqwest::Error) -> Self {
        Self::Client(describe(error))
    }
}

/// Holds a request's tunnel open, if it has one. Keep it until the answer has been read.
pub type Tunnel = Option<AbortOnDropHandle<()>>;

/// A GET of `url` that goes to one of `addresses`, whatever its host's name stands for by then.
pub async fn pinned_get(
    client: ClientBuilder,
    url: &Url,
    addresses: &[SocketAddr],
    proxy: Option<Url>,
) -> Result<(RequestBuilder, Tunnel), PinError> {
    let host = url.host_str().unwrap_or_default();
    let client = client.no_proxy();
    let proxy = match proxy {
        None => {
            return Ok((client.resolve_to_addrs(host, addresses).build()?.get(url.clone()), None));
        }
        // An address in the URL leaves the proxy nothing to look up.
        Some(proxy) if url.domain().is_none() => {
            return Ok((client.proxy(Proxy::all(proxy)?).build()?.get(url.clone()), None));
        }
        Some(proxy) => proxy,
    };
    // Only one is tried, and more proxies reach IPv4 than IPv6.
    let target = addresses.iter().min_by_key(|it| it.is_ipv6());
    let target = *target.ok_or_else(|| io::Error::from(io::ErrorKind::AddrNotAvailable))?;
    if proxy.scheme().starts_with("socks") {
        let client = client.proxy(Proxy::all(resolving_here(proxy))?).resolve(host, target);
        return Ok((client.build()?.get(url.clone()), None));
    }
    let (entrance, tunnel) = lead_into(open_tunnel(&proxy, target).await?).await?;
    // A port in the URL would win over the entrance's, so only the Host header keeps it.
    let mut portless = url.clone();
    let _ = portless.set_port(None);
    let request = client.resolve(host, entrance).http1_only().build()?.get(portless);
    Ok((request.header(HOST, &url[Position::BeforeHost..Position::AfterPort]), Some(tunnel)))
}

/// The same SOCKS proxy, under the scheme with which reqwest sends it an address.
fn resolving_here(mut proxy: Url) -> Url {
    let scheme = if proxy.scheme().starts_with("socks4") { "socks4" } else { "socks5" };
    // It fails only between the web's schemes and others.
    let _ = proxy.set_scheme(scheme);
    proxy
}

trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

async fn open_tunnel(proxy: &Url, target: SocketAddr) -> Result<Box<dyn Stream>, PinError> {
    let mut stream = connect(proxy).await?;
    let mut request = format!("CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n");
    if !proxy.username().is_empty() || proxy.password().is_some() {
        let pair = unescape(&format!("{}:{}", proxy.username(), proxy.password().unwrap_or("")));
        request += &format!("Proxy-Authorization: Basic {}\r\n", BASE64_STANDARD.encode(pair));
    }
    stream.write_all(format!("{request}\r\n").as_bytes()).await?;
    stream.flush().await?;
    match read_status(&mut stream).await? {
        200..300 => Ok(stream),
        status => Err(PinError::Refused(status)),
    }
}

async fn connect(proxy: &Url) -> io::Result<Box<dyn Stream>> {
    let host = proxy.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let port = proxy.port_or_known_default().unwrap_or_default();
    let plain = TcpStream::connect((host, port)).await?;
    if proxy.scheme() == "http" {
        return Ok(Box::new(plain));
    }
    let config = ClientConfig::with_platform_verifier().map_err(io::Error::other)?;
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    Ok(Box::new(TlsConnector::from(Arc::new(config)).connect(name, plain).await?))
}

/// Reads the head of an answer and not a byte more, since what follows is the target's.
async fn read_status(stream: &mut impl Stream) -> io::Result<u16> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && head.len() < LONGEST_HEAD {
        head.push(stream.read_u8().await?);
    }
    let head = String::from_utf8_lossy(&head);
    let status =
        head.strip_prefix("HTTP/").and_then(|it| it.split_whitespace().nth(1)?.parse().ok());
    status.ok_or_else(|| io::Error::other("its answer is not HTTP"))
}

/// A loopback address whose first connection is joined to `tunnel`.
async fn lead_into(mut tunnel: Box<dyn Stream>) -> io::Result<(SocketAddr, AbortOnDropHandle<()>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let entrance = listener.local_addr()?;
    let relay = tokio::spawn(async move {
        if let Ok((mut client, _)) = listener.accept().await {
            // The client sees any failure as the end of its connection.
            let _ = tokio::io::copy_bidirectional(&mut client, &mut tunnel).await;
        }
    });
    Ok((entrance, AbortOnDropHandle::new(relay)))
}

#[cfg(test)]
mod tests {
    use super::super::client_for;
    use super::*;

    async fn head(stream: &mut TcpStream) -> String {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            head.push(stream.read_u8().await.unwrap());
        }
        String::from_utf8(head).unwrap()
    }

    /// Fetches a page through a proxy that plays the site too, once `greet` has run.
    async fn fetch(
        proxy: &str,
        greet: impl AsyncFnOnce(&mut TcpStream, SocketAddr),
    ) -> Result<String, PinError> {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let own = listener.local_addr().unwrap();
        let url: Url = format!("http://site.test:{}/tea", own.port()).parse().unwrap();
        let proxy = format!("{proxy}{own}").parse().unwrap();
        let serve = async {
            let (mut stream, _) = listener.accept().await.unwrap();
            greet(&mut stream, own).await;
            let asked = head(&mut stream).await;
            assert!(asked.starts_with("GET /tea "), "{asked}");
            assert!(asked.contains(&format!("host: site.test:{}\r\n", own.port())), "{asked}");
            assert!(!asked.to_lowercase().contains("authorization"), "{asked}");
            stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nsteep").await.unwrap();
            std::future::pending().await
        };
        let get = async {
            let (request, _tunnel) =
                pinned_get(client_for(&url), &url, &[own], Some(proxy)).await?;
            Ok(request.send().await?.text().await?)
        };
        tokio::select! { page = get => page, never = serve => never }
    }

    #[tokio::test]
    async fn an_http_proxy_is_told_the_address_and_the_site_its_name() {
        let page = fetch("http://ann:p%40ss@", async |stream, checked| {
            let asked = head(stream).await;
            assert!(asked.starts_with(&format!("CONNECT {checked} ")), "{asked}");
            assert!(asked.contains(&BASE64_STANDARD.encode("ann:p@ss")), "{asked}");
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
        });
        assert_eq!(page.await.unwrap(), "steep");
    }

    #[tokio::test]
    async fn a_socks_proxy_is_told_the_address_even_if_it_would_take_a_name() {
        let page = fetch("socks5h://", async |stream, checked| {
            stream.read_exact(&mut [0; 3]).await.unwrap();
            stream.write_all(&[5, 0]).await.unwrap();
            let mut asked = [0; 10];
            stream.read_exact(&mut asked).await.unwrap();
            let [high, low] = checked.port().to_be_bytes();
            assert_eq!(asked, [5, 1, 0, 1, 127, 0, 0, 1, high, low]);
            stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await.unwrap();
        });
        assert_eq!(page.await.unwrap(), "steep");
    }

    #[tokio::test]
    async fn a_refused_tunnel_gives_the_proxys_status() {
        let page = fetch("http://", async |stream, _| {
            head(stream).await;
            stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n").await.unwrap();
            std::future::pending().await
        });
        assert!(matches!(page.await, Err(PinError::Refused(403))));
    }
}
