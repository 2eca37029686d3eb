//! HTTP clients that behave alike for every peer.

mod pinned;
mod proxy;

use std::error::Error;
use std::time::Duration;

pub use pinned::{PinError, pinned_get};
pub use proxy::BadProxy;
use reqwest::dns::{Name, Resolve, Resolving};
use reqwest::{ClientBuilder, Proxy, Response};
use secrecy::SecretString;
use url::Url;

use self::proxy::{PROXIES, is_local};

/// A client for talking to `peer`. It follows the environment's proxy, except to this machine.
pub fn client_for(peer: &Url) -> ClientBuilder {
    client(peer, |url| if is_local(url) { Ok(None) } else { proxy_for(url) })
}

/// A client for a chat platform at `peer`. It follows the proxy wherever `NO_PROXY` does not object.
pub fn platform_client(peer: &Url) -> ClientBuilder {
    client(peer, proxy_for)
}

/// The proxy that the environment names for `target`, if any.
pub fn proxy_for(target: &Url) -> Result<Option<Url>, BadProxy> {
    PROXIES.to(target)
}

/// The passwords of the environment's proxies, for masking.
pub fn proxy_passwords() -> Vec<SecretString> {
    PROXIES.passwords()
}

fn client(peer: &Url, route: fn(&Url) -> Result<Option<Url>, BadProxy>) -> ClientBuilder {
    // It fails only when a provider is installed already.
    #[expect(
        deprecated,
        reason = "ring has no post-quantum key exchange, but is the only crypto here"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::Client::builder()
        .user_agent(concat!("doorkeep/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        .tcp_nodelay(true)
        // A compressor may hold a stream back, and only web pages come compressed unasked.
        .no_gzip()
        .no_deflate()
        .no_brotli()
        .no_zstd()
        // A request that is meant for a proxy fails rather than go around it.
        .proxy(Proxy::custom(move |url| route(url).unwrap_or_else(|_| NOWHERE.parse().ok())));
    match route(peer) {
        Err(mistake) => builder.dns_resolver(mistake),
        // The system's certificates are loaded only if something needs them.
        Ok(proxy) if peer.scheme() == "http" && proxy.iter().all(|it| it.scheme() != "https") => {
            builder.tls_certs_only([])
        }
        Ok(_) => builder,
    }
}

/// Stands in for a proxy that cannot be read. RFC 2606 keeps the name from ever resolving.
const NOWHERE: &str = "http://proxy.invalid";

/// A builder cannot be given an error, so the look-up of [`NOWHERE`] reports it.
impl Resolve for BadProxy {
    fn resolve(&self, _: Name) -> Resolving {
        Box::pin(std::future::ready(Err(self.clone().into())))
    }
}

/// The error with its causes and without its URL, which can hold a token.
pub fn describe(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// The first `limit` bytes of the body, and whether there was more.
pub async fn read_up_to(mut response: Response, limit: usize) -> reqwest::Result<(Vec<u8>, bool)> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > limit {
            body.truncate(limit);
            return Ok((body, true));
        }
    }
    Ok((body, false))
}
