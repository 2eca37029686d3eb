//! `web_fetch`, against sites of the tests' own on loopback.

use std::io::Read;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::http::header::{CONTENT_ENCODING, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use parking_lot::Mutex;
use serde_json::json;

use crate::support::*;

on_both!(a_page_arrives_as_outside_text);
on!([telegram] a_private_address_is_refused_unless_listed);
on!([telegram] rules_see_the_normal_url_and_each_redirect);
on!([telegram] size_time_and_redirects_are_capped);
on!([telegram] a_compressed_page_is_read_and_capped_as_unpacked);

const ALLOW: &str = "[[rules]]\ntools = ['web_fetch']\naction = 'allow'\n";

/// The text of [`packed`], in the two formats for which the tests have no encoder.
const BROTLI: &[u8] = b"\x1b\x87\x13\xf8\x8d\xd3\x65\xf6\xd3\x6a\xac\x1a\xc4\x65\x8a\x4e\x96\xa5\xc1\xc5\x81\xa1\x00\x38\x0b\x00\xcd\xb4\x00";
const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd\x60\x88\x12\x95\x00\x00\x50\x53\x74\x65\x65\x70\x20\x69\x74\x2e\x20\x01\x00\x7b\xd3\xbe\x20\x01";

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
        "/packed" => packed(uri.query().unwrap()),
        "/silent" => std::future::pending().await,
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Over 4 KiB of text that is far smaller on the wire.
fn packed(form: &str) -> Response {
    let text = "Steep it. ".repeat(500);
    let level = Compression::fast();
    let (encoding, mut encoder): (_, Box<dyn Read>) = match form {
        "gzip" | "X-Gzip" => (form, Box::new(GzEncoder::new(text.as_bytes(), level))),
        "deflate" => (form, Box::new(ZlibEncoder::new(text.as_bytes(), level))),
        "raw" => ("deflate", Box::new(DeflateEncoder::new(text.as_bytes(), level))),
        "br" => (form, Box::new(BROTLI)),
        "zstd" => (form, Box::new(ZSTD)),
        _ => ("x-gzip", Box::new(text.as_bytes())),
    };
    let mut body = Vec::new();
    encoder.read_to_end(&mut body).unwrap();
    ([(CONTENT_TYPE, "text/plain"), (CONTENT_ENCODING, encoding)], body).into_response()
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
    let listed = Site::start().await;
    let other = Site::start().await;
    // A listed host is reached directly. The platform is exempt, and the site's name is not.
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

async fn a_compressed_page_is_read_and_capped_as_unpacked(w: World) {
    let site = Site::start().await;
    for (kib, is_cut) in [(8, false), (1, true)] {
        w.start(&format!("{}download_kib = {kib}\n{ALLOW}", site.listed())).await;
        for form in ["gzip", "X-Gzip", "deflate", "raw", "br", "zstd"] {
            let page = fetch(&w, &site.url(&format!("/packed?{form}"))).await;
            assert_eq!(page.matches("Steep it.").count(), if is_cut { 102 } else { 500 }, "{form}");
            assert_eq!(page.contains("only the start of the page"), is_cut, "{form}");
        }
    }
    assert_has(&fetch(&w, &site.url("/packed?broken")).await, "compression is broken");
}
