//! The console's token, and the browsers that have signed in with it.

use std::collections::VecDeque;
use std::net::SocketAddr;

use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, COOKIE};
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

use crate::token::{digest, random};

const SIGN_IN_LASTS: SignedDuration = SignedDuration::from_hours(12);
/// One more sign-in ends the oldest.
const MOST_BROWSERS: usize = 100;

/// What a request's token or cookie is checked against. Only digests are compared, so that the
/// time it takes says nothing of a secret.
pub struct Keys {
    token_digest: String,
    /// It holds the port, since a browser sends a cookie to every port of the host.
    cookie_name: String,
    /// Oldest first.
    browsers: Mutex<VecDeque<Browser>>,
}

struct Browser {
    cookie_digest: String,
    signed_in: Timestamp,
}

impl Keys {
    /// The keys of a console at `address` that is opened by `token`.
    pub fn new(token: &str, address: SocketAddr) -> Self {
        Self {
            token_digest: digest(&[token]),
            cookie_name: format!("doorkeep{}", address.port()),
            browsers: Mutex::default(),
        }
    }

    /// Whether `offered` is the token.
    pub(super) fn is_token(&self, offered: &str) -> bool {
        digest(&[offered.trim()]) == self.token_digest
    }

    /// Whether a request has the token, or the cookie of a sign-in that still lasts at `now`.
    pub(super) fn admit(&self, headers: &HeaderMap, now: Timestamp) -> bool {
        let bearer = header(headers, AUTHORIZATION).and_then(|it| it.strip_prefix("Bearer "));
        let offered = self.cookie_digests(headers);
        bearer.is_some_and(|it| self.is_token(it))
            || self.browsers.lock().iter().any(|it| {
                offered.contains(&it.cookie_digest)
                    && now.duration_since(it.signed_in) < SIGN_IN_LASTS
            })
    }

    /// Signs a browser in, and returns the `Set-Cookie` value for it.
    pub(super) fn sign_in(&self, now: Timestamp) -> String {
        let value = random(32);
        let mut browsers = self.browsers.lock();
        if browsers.len() == MOST_BROWSERS {
            browsers.pop_front();
        }
        browsers.push_back(Browser { cookie_digest: digest(&[&value]), signed_in: now });
        self.cookie(&value, SIGN_IN_LASTS)
    }

    /// Ends the sign-in of the browser that sent `headers`, so that a copy of its cookie opens
    /// nothing either. Returns the `Set-Cookie` value that deletes the cookie.
    pub(super) fn sign_out(&self, headers: &HeaderMap) -> String {
        let offered = self.cookie_digests(headers);
        self.browsers.lock().retain(|it| !offered.contains(&it.cookie_digest));
        self.cookie("", SignedDuration::ZERO)
    }

    fn cookie(&self, value: &str, lasts: SignedDuration) -> String {
        let name = &self.cookie_name;
        format!("{name}={value}; HttpOnly; SameSite=Strict; Path=/; Max-Age={}", lasts.as_secs())
    }

    /// Read as bytes, since another program on this host may have set a cookie that is not ASCII.
    fn cookie_digests(&self, headers: &HeaderMap) -> Vec<String> {
        let mut digests = Vec::new();
        for line in headers.get_all(COOKIE) {
            let line = String::from_utf8_lossy(line.as_bytes());
            let cookies = line.split(';').filter_map(|it| it.trim().split_once('='));
            let own = cookies.filter(|(name, _)| *name == self.cookie_name);
            digests.extend(own.map(|(_, value)| digest(&[value])));
        }
        digests
    }
}

/// The value of the header `name`, which is empty if it is not ASCII.
pub(super) fn header(
    headers: &HeaderMap,
    name: impl axum::http::header::AsHeaderName,
) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys() -> Keys {
        Keys::new("a long enough token", "127.0.0.1:8787".parse().unwrap())
    }

    fn signed_in(keys: &Keys, now: Timestamp) -> HeaderMap {
        let cookies = format!("other=é; {}", keys.sign_in(now));
        HeaderMap::from_iter([(COOKIE, cookies.as_bytes().try_into().unwrap())])
    }

    #[test]
    fn a_sign_in_ends_after_twelve_hours() {
        let keys = keys();
        let now = Timestamp::now();
        let browser = signed_in(&keys, now);
        assert!(keys.admit(&browser, now + SignedDuration::from_mins(719)));
        assert!(!keys.admit(&browser, now + SignedDuration::from_mins(720)));
    }

    #[test]
    fn one_browser_too_many_signs_the_oldest_out() {
        let keys = keys();
        let now = Timestamp::now();
        let browsers: Vec<_> = (0..=MOST_BROWSERS).map(|_| signed_in(&keys, now)).collect();
        assert!(!keys.admit(&browsers[0], now));
        assert!(browsers[1..].iter().all(|it| keys.admit(it, now)));
    }
}
