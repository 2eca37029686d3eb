//! Signing a browser in and out.

use axum::Form;
use axum::extract::{Query, State};
use axum::http::header::SET_COOKIE;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use jiff::Timestamp;
use maud::html;
use serde::Deserialize;

use super::Shared;
use super::layout::document;

/// Where a sign-in link leads.
#[derive(Deserialize)]
pub struct Link {
    next: Option<String>,
}

/// Serves the sign-in page.
pub async fn form(Query(link): Query<Link>) -> Html<String> {
    page(link.next.as_deref(), "")
}

/// What the sign-in form sends.
#[derive(Deserialize)]
pub struct Offered {
    token: String,
    next: Option<String>,
}

/// Signs the browser in if it offers the right token, and sends it to the page that it asked for.
pub async fn enter(
    State(console): Shared,
    headers: HeaderMap,
    Form(offered): Form<Offered>,
) -> Response {
    let next = offered.next.as_deref();
    if !console.keys.is_token(&offered.token) {
        return (StatusCode::UNAUTHORIZED, page(next, "That is not the token.")).into_response();
    }
    // The new cookie takes the place of any that this browser has.
    console.keys.sign_out(&headers);
    let cookie = console.keys.sign_in(Timestamp::now());
    let home = if console.room.is_some() { "/room" } else { "/" };
    let next = next.filter(|it| is_local(it)).unwrap_or(home);
    ([(SET_COOKIE, cookie)], Redirect::to(next)).into_response()
}

/// Signs this browser out, and no other.
pub async fn leave(State(console): Shared, headers: HeaderMap) -> Response {
    ([(SET_COOKIE, console.keys.sign_out(&headers))], Redirect::to("/signin")).into_response()
}

/// Whether a browser would take `path` for one of this site. It reads `\` as `/`, drops tabs and
/// line breaks, and takes `//` for the start of another host.
fn is_local(path: &str) -> bool {
    path.starts_with('/')
        && !path.starts_with("//")
        && !path.starts_with("/\\")
        && path.chars().all(|c| c.is_ascii_graphic())
}

/// The sign-in page, which leads on to `next`.
pub fn page(next: Option<&str>, complaint: &str) -> Html<String> {
    let form = html! {
        main.narrow {
            h1 { "doorkeep" }
            form id="signin" method="post" action="/signin" {
                @if let Some(next) = next.filter(|it| is_local(it)) { input type="hidden" name="next" value=(next); }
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
    fn only_a_path_of_this_site_is_returned_to() {
        for local in ["/", "/audit?tool=a%20b&next=//x", "/sessions/telegram:-1/5"] {
            assert!(is_local(local), "{local}");
        }
        for foreign in ["", "audit", "//a.test", "/\\a.test", "/\t/a.test", "https://a.test", "/\n"]
        {
            assert!(!is_local(foreign), "{foreign}");
        }
    }
}
