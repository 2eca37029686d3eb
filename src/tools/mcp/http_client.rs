//! The HTTP client for a web server and for its authorization server.

use reqwest::redirect::Policy;
use reqwest::{Client, StatusCode};
use url::Url;

use super::fault::{Fault, root_cause};
use crate::net;

const MAX_REDIRECTS: usize = 5;

/// A client that never retries. It is built on another thread, since that reads certificates.
pub async fn client(url: &Url, redirects: Policy) -> Result<Client, Fault> {
    let builder = net::client_for(url).redirect(redirects).retry(reqwest::retry::never());
    match tokio::task::spawn_blocking(|| builder.build()).await {
        Ok(built) => built.map_err(|error| Fault::Unreachable(root_cause(&error))),
        Err(_) => Err(Fault::Closed),
    }
}

/// Follows only redirects that keep the request whole, and its secrets with the same server.
pub fn within_origin() -> Policy {
    Policy::custom(|attempt| {
        let keeps_request = matches!(
            attempt.status(),
            StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT
        );
        let earlier = attempt.previous();
        let stays = earlier.iter().all(|url| url.origin() == attempt.url().origin());
        if keeps_request && stays && earlier.len() <= MAX_REDIRECTS {
            attempt.follow()
        } else {
            attempt.stop()
        }
    })
}
