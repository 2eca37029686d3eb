//! The console's token and cookie.

use std::net::SocketAddr;

use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, COOKIE};

use crate::token::{digest, random};

/// What a request's token or cookie is checked against.
pub struct Keys {
    pub token_digest: String,
    /// `name=value`. It is not the token, since a browser sends it to every port of the host.
    pub cookie: String,
}

impl Keys {
    /// The keys of a console at `address` that is opened by `token`.
    pub fn new(token: &str, address: SocketAddr) -> Self {
        Self {
            token_digest: digest(&[token]),
            cookie: format!("doorkeep{}={}", address.port(), random(32)),
        }
    }

    /// Whether `offered` is the token. Digests are compared, so that the time it takes says nothing
    /// of the secret.
    pub(super) fn is_token(&self, offered: &str) -> bool {
        digest(&[offered.trim()]) == self.token_digest
    }

    pub(super) fn admit(&self, headers: &HeaderMap) -> bool {
        let mut cookies = header(headers, COOKIE).unwrap_or_default().split(';');
        header(headers, AUTHORIZATION)
            .and_then(|it| it.strip_prefix("Bearer "))
            .is_some_and(|it| self.is_token(it))
            || cookies.any(|cookie| digest(&[cookie.trim()]) == digest(&[&self.cookie]))
    }
}

pub(super) fn header(
    headers: &HeaderMap,
    name: impl axum::http::header::AsHeaderName,
) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
