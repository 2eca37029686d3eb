//! The frame of every page. maud escapes each value, so members' text can only be text.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};

use super::Console;
use crate::store::StoreError;

const PAGES: [(&str, &str); 9] = [
    ("/", "Status"),
    ("/why", "Why"),
    ("/sessions", "Sessions"),
    ("/approvals", "Approvals"),
    ("/audit", "Audit"),
    ("/policy", "Policy"),
    ("/jobs", "Jobs"),
    ("/knowledge", "Knowledge"),
    ("/moderation", "Moderation"),
];

/// What a page's handler returns.
pub type Page = Result<Html<String>, Problem>;

/// Why a page cannot be shown, as a status and a message.
pub struct Problem(pub StatusCode, pub String);

impl Problem {
    /// A 404 for `what`.
    pub fn not_found(what: &str) -> Self {
        Self(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        Self(StatusCode::SERVICE_UNAVAILABLE, error.to_string())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

/// A whole HTML document around `body`.
pub fn document(title: &str, body: &Markup) -> Html<String> {
    let whole = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · doorkeep" }
                link rel="stylesheet" href="/console.css";
                script src="/console.js" defer {}
            }
            body { (body) }
        }
    };
    Html(whole.into_string())
}

impl Console {
    /// A page of `section`, with the navigation around `content`.
    pub(super) fn page(&self, section: &str, content: &Markup) -> Html<String> {
        let room = self.room.as_ref().map(|_| ("/room", "Room"));
        let body = html! {
            header {
                strong { "doorkeep" }
                nav {
                    @for (path, name) in room.into_iter().chain(PAGES) {
                        a href=(path) aria-current=[(name == section).then_some("page")] { (name) }
                    }
                }
                form method="post" action="/signout" { button { "Sign out" } }
            }
            main { (content) }
        };
        document(section, &body)
    }
}
