//! Turns every error into a page with the navigation, whether a handler or the router made it.

use axum::body::to_bytes;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use maud::html;

use super::Shared;
use super::keys::header;

const LONGEST_CAUSE: usize = 16 * 1024;

/// Whether programs read `path`, so that even its errors are plain text.
pub fn is_for_programs(path: &str) -> bool {
    matches!(path, "/healthz" | "/readyz" | "/metrics")
}

/// Middleware that puts the text of an error into a page. The status and the headers stay.
pub async fn as_pages(State(console): Shared, request: Request, next: Next) -> Response {
    let stays_plain = is_for_programs(request.uri().path());
    let response = next.run(request).await;
    let status = response.status();
    let is_error = status.is_client_error() || status.is_server_error();
    let is_page =
        header(response.headers(), CONTENT_TYPE).is_some_and(|it| it.starts_with("text/html"));
    if stays_plain || !is_error || is_page {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let cause = to_bytes(body, LONGEST_CAUSE).await.unwrap_or_default();
    let cause = String::from_utf8_lossy(&cause);
    let title = status.canonical_reason().unwrap_or("Error");
    let content = html! {
        h1 { (title) " " span.quiet { (status.as_u16()) } }
        @if !cause.is_empty() {
            p.banner.deny { (console.core.services.get().config.masker.mask(&cause)) }
        }
        p { (remedy(status)) }
    };
    parts.headers.remove(CONTENT_TYPE);
    parts.headers.remove(CONTENT_LENGTH);
    (parts, console.page(title, &content)).into_response()
}

fn remedy(status: StatusCode) -> &'static str {
    match status {
        StatusCode::NOT_FOUND => "Nothing is at this address. Check it, or choose a page above.",
        StatusCode::METHOD_NOT_ALLOWED => {
            "This address does not take that kind of request. Choose a page above."
        }
        _ if status.is_server_error() => "Try again. If it goes on, look at the gateway's log.",
        _ => "Something in the address or the form cannot be read. Go back and mend it.",
    }
}
