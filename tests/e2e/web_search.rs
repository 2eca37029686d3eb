//! `web_search`, against a server on loopback that answers in each provider's form.

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::support::*;

on!([telegram] searxng_gets_the_query_and_its_hits_are_outside_text);
on!([telegram] brave_gets_its_key_and_its_markup_comes_off);
on!([telegram] tavily_gets_a_post_with_its_key);
on!([telegram] each_failure_names_its_remedy);
on!([telegram] no_provider_means_no_tool);

pub const ALLOWED: &str = "[[rules]]\ntools = ['web_search']\naction = 'allow'\n";
pub const LINK: &str = "https://ferry.example/times";
pub const SNIPPET: &str = "The last boat leaves at half past nine.";
const KEY: &str = "search-key-for-tests-only";

/// A provider that gives one answer to every request, and keeps each request as text.
#[derive(Clone, Default)]
pub struct Engine {
    address: String,
    answer: Arc<Mutex<(StatusCode, String)>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Engine {
    pub async fn start() -> Self {
        let engine = Self::default();
        engine.answers(
            200,
            &json!({"results": [{"title": "Ferries", "url": LINK, "content": SNIPPET}]}),
        );
        let state = engine.clone();
        let handle = move |method: Method, uri: Uri, headers: HeaderMap, body: String| async move {
            state.requests.lock().push(format!("{method} {uri}\n{headers:?}\n{body}"));
            state.answer.lock().clone()
        };
        Self { address: serve(|_| Router::new().fallback(handle)).await, ..engine }
    }

    /// The keys of `[search]`, to stand first in a config.
    pub fn config(&self, provider: &str) -> String {
        format!("search.provider = '{provider}'\nsearch.url = 'http://{}'\n", self.address)
    }

    fn answers(&self, status: u16, body: &Value) {
        *self.answer.lock() = (StatusCode::from_u16(status).unwrap(), body.to_string());
    }

    fn last_request(&self) -> String {
        self.requests.lock().last().unwrap().clone()
    }
}

pub fn search_for(query: &str) -> Reply {
    call("web_search", json!({"query": query}))
}

async fn start(w: &World, provider: &str) -> Engine {
    let engine = Engine::start().await;
    w.install.write("config/.env", &format!("SEARCH_KEY={KEY}"));
    w.start(&format!("{}search.key_env = 'SEARCH_KEY'\n{ALLOWED}", engine.config(provider))).await;
    engine
}

async fn result(w: &World, query: &str) -> String {
    let asked = w.say(ANN).model([search_for(query)]).answered().await;
    w.request(&asked).said_by("tool").pop().unwrap()
}

async fn searxng_gets_the_query_and_its_hits_are_outside_text(w: World) {
    let engine = Engine::start().await;
    let door = "[[rules]]\ntools = ['home__*']\naction = 'allow'\nroles = ['admin']";
    w.start(&format!("{}approvals.replay = false\n{ALLOWED}{door}", engine.config("searxng")))
        .await;
    let card = w.say(ADMIN).model([search_for("tides & 渡 #2"), unlock("front")]).card().await;
    assert_has(card.text(), "outside");
    assert_has(&engine.last_request(), "GET /search?q=tides+%26+%E6%B8%A1+%232&format=json");
    assert_has(&w.model.ever_saw(), &format!("1. Ferries\nLink: {LINK}\nText: {SNIPPET}"));
}

async fn brave_gets_its_key_and_its_markup_comes_off(w: World) {
    let engine = start(&w, "brave").await;
    let hit = json!({"title": "Ferries", "url": LINK, "description": "<strong>Boats</strong> &amp; tides"});
    engine.answers(200, &json!({"type": "search", "web": {"results": [hit]}}));
    assert_has(&result(&w, "boats").await, "Text: Boats & tides");
    assert_has(&engine.last_request(), "GET /res/v1/web/search?q=boats&count=5");
    assert_has(&engine.last_request(), &format!("\"x-subscription-token\": \"{KEY}\""));

    engine.answers(200, &json!({"type": "search"}));
    assert_has(&result(&w, "boats").await, "Nothing was found");
    engine.answers(422, &json!({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}));
    assert_has(&result(&w, "boats").await, "`key_env`");
}

async fn tavily_gets_a_post_with_its_key(w: World) {
    let engine = start(&w, "tavily").await;
    assert_has(&result(&w, "boats").await, SNIPPET);
    for part in
        ["POST /search\n", &format!("Bearer {KEY}"), "\"query\":\"boats\"", "\"max_results\":5"]
    {
        assert_has(&engine.last_request(), part);
    }
    engine.answers(432, &json!({"detail": {"error": "words of the server"}}));
    assert_has(&result(&w, "boats").await, "quota");
    assert_lacks(&w.model.ever_saw(), "words of the server");
}

async fn each_failure_names_its_remedy(w: World) {
    let engine = start(&w, "searxng").await;
    assert_has(&result(&w, &"boat ".repeat(51)).await, "50 words");
    assert_has(&result(&w, " ").await, "empty");
    assert!(engine.requests.lock().is_empty());
    for (status, body, remedy) in [
        (403, json!(null), "`search.formats`"),
        (302, json!(null), "not followed"),
        (503, json!(null), "retry: may help"),
        (200, json!("a page"), "check `provider`"),
        (200, json!({"results": [], "unresponsive_engines": [["a", "timeout"]]}), "did not answer"),
        (200, json!({"results": [], "padding": " ".repeat(3 << 20)}), "over 2 MiB"),
    ] {
        engine.answers(status, &body);
        assert_has(&result(&w, "boats").await, remedy);
    }
}

async fn no_provider_means_no_tool(w: World) {
    w.start(ALLOWED).await;
    assert_eq!(w.request(&w.say(ANN).answered().await).tools(), [""; 0]);
}
