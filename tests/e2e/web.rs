//! `web_fetch`, against sites of the tests' own on loopback.

use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use parking_lot::Mutex;
use serde_json::json;

use crate::support::*;

on_both!(a_page_arrives_as_outside_text);
on!([telegram] a_private_address_is_refused_unless_listed);
on!([telegram] rules_see_the_normal_url_and_each_redirect);
on!([telegram] size_time_and_redirects_are_capped);

const ALLOW: &str = "[[rules]]\ntools = ['web_fetch']\naction = 'allow'\n";

struct Site {
    address: String,
    visits: Arc<Mutex<Vec<String>>>,
}

impl Site {
    async fn start() -> Self {
        let visits = Arc::new(Mutex::new(Vec::new()));
        let seen = visits.clone();
        let handler = move |uri: Uri| {
            seen.lock().push(uri.path().to_owned());
            answer(uri)
        };
        Self { address: serve(|_| Router::new().fallback(handler)).await, visits }
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    fn listed(&self) -> String {
        format!("[web]\nallow_private = ['{}']\n", self.address)
    }
}

async fn answer(uri: Uri) -> Response {
    let typed = |kind, body: &'static [u8]| ([(CONTENT_TYPE, kind)], body).into_response();
    match uri.path() {
        "/tea" => typed("text/html; charset=GBK", b"<title>\xb2\xe8</title><p>Steep it.</p>"),
        "/picture" => typed("image/png", b"PNG"),
        "/go" => Redirect::temporary(uri.query().unwrap()).into_response(),
        "/loop" => Redirect::temporary("/loop").into_response(),
        "/endless" => {
            let words = std::iter::repeat(Ok::<_, std::convert::Infallible>("on and on "));
            Body::from_stream(futures_util::stream::iter(words)).into_response()
        }
        "/silent" => std::future::pending().await,
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn fetch(w: &World, url: &str) -> String {
    let question = w.say(ANN).model([call("web_fetch", json!({"url": url}))]).answered().await;
    w.request(&question).said_by("tool").pop().unwrap()
}

async fn a_page_arrives_as_outside_text(w: World) {
    let site = Site::start().await;
    w.start(&format!("{}{ALLOW}except = ['outside']", site.listed())).await;
    let expected = format!("URL: {}\nTitle: 茶\n\nSteep it.", site.url("/tea"));
    assert_has(&fetch(&w, &site.url("/go?/tea")).await, &expected);
    w.say(ANN).model([call("web_fetch", json!({"url": site.url("/next")}))]).card().await;
    assert_eq!(*site.visits.lock(), ["/go", "/tea"]);
}

async fn a_private_address_is_refused_unless_listed(mut w: World) {
    let (listed, other) = (Site::start().await, Site::start().await);
    // Only a request to the listed site's name would go to this proxy.
    let by_name = listed.address.replace("127.0.0.1", "localhost");
    w.install.env.insert("HTTP_PROXY".into(), other.url(""));
    w.install.env.insert("NO_PROXY".into(), "127.0.0.1".into());
    w.start(&format!("[web]\nallow_private = ['{by_name}']\n{ALLOW}")).await;

    assert_has(&fetch(&w, &format!("http://{by_name}/tea")).await, "Steep it.");
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        let url = other.url("/tea").replace("127.0.0.1", host);
        assert_has(&fetch(&w, &url).await, "not a public address");
        assert_has(&fetch(&w, &format!("http://{by_name}/go?{url}")).await, "not a public address");
    }
    assert!(other.visits.lock().is_empty());
}

async fn rules_see_the_normal_url_and_each_redirect(w: World) {
    let site = Site::start().await;
    let deny = "[[rules]]\ntools = ['web_fetch']\naction = 'deny'\nargs = { url = '[^?]*/tea' }";
    w.start(&format!("{}{ALLOW}{deny}", site.listed())).await;
    for url in [site.url("/a/../%74ea#x"), site.url("/").replace("//", "//ann:pw@")] {
        assert_has(&fetch(&w, &url).await, "[BLOCKED]");
    }
    assert_has(&fetch(&w, &site.url("/go?/tea")).await, "rules treat differently");
    assert_has(&fetch(&w, &site.url("/go?file:///none")).await, "only http and https");
    assert_eq!(*site.visits.lock(), ["/go", "/go"]);

    let validator = "[validators.no_tea.schema.properties.url]\nnot = { pattern = '[0-9]/tea' }\n";
    w.start(&format!("{}{validator}{ALLOW}validators = ['no_tea']", site.listed())).await;
    assert_has(&fetch(&w, &site.url("/go?/tea")).await, "rules treat differently");

    let reviewed = format!("{ALLOW}args = {{ url = '[^?]*/tea' }}\nreview = {{ evidence = true }}");
    w.start(&format!("{}{ALLOW}{reviewed}", site.listed())).await;
    assert_has(&fetch(&w, &site.url("/go?/tea")).await, "rules treat differently");
}

async fn size_time_and_redirects_are_capped(w: World) {
    let site = Site::start().await;
    w.start(&format!("{}download_kib = 1\nredirects = 2\n{ALLOW}", site.listed())).await;
    assert_has(&fetch(&w, &site.url("/loop")).await, "more than 2 redirects");
    assert_eq!(site.visits.lock().len(), 3);
    assert_has(&fetch(&w, &site.url("/endless")).await, "only the start of the page");
    assert_has(&fetch(&w, &site.url("/picture")).await, "not text");
    assert_has(&fetch(&w, &site.url("/gone")).await, "HTTP 404");

    w.start(&format!("{}timeout = '1s'\n{ALLOW}", site.listed())).await;
    assert_has(&fetch(&w, &site.url("/silent")).await, "timed out after 1s");
}
