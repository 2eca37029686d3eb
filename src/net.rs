//! HTTP clients that behave alike for every peer.

use std::error::Error;
use std::time::Duration;

use reqwest::{ClientBuilder, Response};
use url::Url;

/// A client for talking to `peer`. The system's certificates are loaded only if it needs them.
pub fn client_for(peer: &Url) -> ClientBuilder {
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
        .no_zstd();
    if peer.scheme() == "http" { builder.tls_certs_only([]) } else { builder }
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
