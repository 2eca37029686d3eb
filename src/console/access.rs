//! Who may see the console: only its own pages may ask, and only with the token.

use std::net::IpAddr;

use axum::Form;
use axum::extract::{Request, State};
use axum::http::header::{HOST, ORIGIN, SET_COOKIE};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use maud::html;
use serde::Deserialize;

use super::Shared;
use super::keys::header;
use super::layout::document;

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

/// Middleware that lets only a signed-in request through.
pub async fn require_token(State(console): Shared, request: Request, next: Next) -> Response {
    if console.keys.admit(request.headers()) {
        return next.run(request).await;
    }
    (StatusCode::UNAUTHORIZED, page("")).into_response()
}

/// The sign-in page.
pub async fn form() -> Html<String> {
    page("")
}

/// What the sign-in form sends.
#[derive(Deserialize)]
pub struct Offered {
    token: String,
}

/// Signs the browser in, if it offers the right token.
pub async fn sign_in(State(console): Shared, Form(offered): Form<Offered>) -> Response {
    if !console.keys.is_token(&offered.token) {
        return (StatusCode::UNAUTHORIZED, page("That is not the token.")).into_response();
    }
    let cookie = format!("{}; HttpOnly; SameSite=Strict; Path=/", console.keys.cookie);
    ([(SET_COOKIE, cookie)], Redirect::to(if console.room.is_some() { "/room" } else { "/" }))
        .into_response()
}

fn page(complaint: &str) -> Html<String> {
    let form = html! {
        main.narrow {
            h1 { "doorkeep" }
            form id="signin" method="post" action="/signin" {
                label { "Token" input type="password" name="token" autocomplete="current-password" required autofocus; }
                button { "Sign in" }
            }
            p.deny { (complaint) }
            p.quiet { "It is in DOORKEEP_CONSOLE_TOKEN, or else in console.token in the data folder." }
        }
    };
    document("Sign in", &form)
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
