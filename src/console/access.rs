//! Who may see the console: only its own pages may ask, and only with the token.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;

use super::errors::is_for_programs;
use super::keys::header;
use super::{Shared, sign_in};

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; \
                      form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
const HEADERS: [(&str, &str); 4] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Middleware that refuses a request made by or through another site.
pub async fn require_own_site(State(console): Shared, request: Request, next: Next) -> Response {
    let services = console.core.services.get();
    let headers = request.headers();
    let host = header(headers, HOST).unwrap_or_default();
    let listed = services.config.console.as_ref().map_or(&[][..], |it| &it.hosts);
    if !is_own_host(host, listed) {
        return (
            StatusCode::FORBIDDEN,
            "This is not the console's host name. To use it, add it to console.hosts.\n",
        )
            .into_response();
    }
    let own_origin =
        |origin: &str| origin.split_once("://").is_some_and(|(_, authority)| authority == host);
    let site = header(headers, "sec-fetch-site");
    if !header(headers, ORIGIN).is_none_or(own_origin)
        || !matches!(site, None | Some("none" | "same-origin"))
    {
        return (StatusCode::FORBIDDEN, "Another site sent you here. Type the address instead.\n")
            .into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Whether `host` names this console. A foreign site can point its own name at this address, but
/// cannot pose as an address.
fn is_own_host(host: &str, listed: &[String]) -> bool {
    host.parse::<Authority>().is_ok_and(|authority| {
        let name = authority.host();
        let mut names = listed.iter().map(String::as_str).chain(["localhost"]);
        name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || names.any(|it| it.eq_ignore_ascii_case(name))
    })
}

/// Middleware that lets only a signed-in request through. Any other gets the sign-in page, which
/// leads back to the page that was asked for.
pub async fn require_token(State(console): Shared, request: Request, next: Next) -> Response {
    if console.keys.admit(request.headers(), Timestamp::now()) {
        return next.run(request).await;
    }
    if is_for_programs(request.uri().path()) {
        let remedy = "Send the console's token as a bearer token.\n";
        return (StatusCode::UNAUTHORIZED, remedy).into_response();
    }
    let asked_for = request.uri().path_and_query().filter(|_| request.method() == Method::GET);
    (StatusCode::UNAUTHORIZED, sign_in::page(asked_for.map(|it| it.as_str()), "")).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_and_listed_names_are_its_own() {
        let listed = ["bot.example".to_owned()];
        for own in ["127.0.0.1:8787", "[::1]:8787", "LOCALHOST", "bot.example:443"] {
            assert!(is_own_host(own, &listed), "{own}");
        }
        for foreign in ["", "evil.example", "localhost.evil.example", "127.0.0.1.evil.example:8787"]
        {
            assert!(!is_own_host(foreign, &listed), "{foreign}");
        }
    }
}
