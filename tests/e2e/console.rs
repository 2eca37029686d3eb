//! The console over HTTP, and the trial room in a browser.

use regex::Regex;
use serde_json::json;

use crate::support::*;

on!([telegram] only_its_own_site_with_the_token_gets_in);
on!([telegram] every_page_shows_members_words_as_text);
on!([telegram] a_browser_plays_an_approval #[ignore = "needs chromium and chromedriver"]);
#[cfg(target_os = "linux")]
on!([telegram] the_health_check_fails_while_the_disk_is_full);
on_both!(status_gives_the_model_and_the_allowance);

const CONSOLE: &str = "console.listen = '127.0.0.1:0'\n";
const HOSTILE: User = User::new(1003, "<script>");

async fn logged(w: &World, pattern: &str) -> String {
    let pattern = Regex::new(pattern).unwrap();
    w.until("the console's address", || {
        pattern.find(&w.install.log()).map(|it| it.as_str().to_owned())
    })
    .await
}

struct Visitor {
    base: String,
    token: String,
}

impl Visitor {
    async fn of(w: &World) -> Self {
        let base = logged(w, r"http://127\.0\.0\.1:[0-9]+").await;
        Self {
            base,
            token: std::fs::read_to_string(w.install.path("config/data/console.token")).unwrap(),
        }
    }

    async fn status(&self, path: &str, headers: &[(&str, &str)]) -> u16 {
        let request =
            headers.iter().fold(http().get(format!("{}{path}", self.base)), |it, (name, value)| {
                it.header(*name, *value)
            });
        request.send().await.unwrap().status().as_u16()
    }

    async fn page(&self, path: &str) -> String {
        let response = http()
            .get(format!("{}{path}", self.base))
            .bearer_auth(&self.token)
            .send()
            .await
            .unwrap();
        assert_eq!(response.status(), 200, "{path}");
        response.text().await.unwrap()
    }
}

async fn only_its_own_site_with_the_token_gets_in(w: World) {
    w.start(CONSOLE).await;
    let visitor = Visitor::of(&w).await;
    let bearer = format!("Bearer {}", visitor.token);
    assert_eq!(visitor.status("/healthz", &[]).await, 200);
    for path in ["/", "/metrics", "/audit", "/sessions/telegram:1", "/room", "/nowhere"] {
        assert_eq!(visitor.status(path, &[("authorization", "Bearer wrong")]).await, 401, "{path}");
    }
    assert_eq!(visitor.status("/room", &[("authorization", &bearer)]).await, 404);
    for foreign in [
        ("host", "evil.example"),
        ("origin", "http://evil.example"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
    ] {
        assert_eq!(
            visitor.status("/", &[("authorization", &bearer), foreign]).await,
            403,
            "{foreign:?}"
        );
    }
    let sign_in = async |token: &str| {
        let request = http()
            .post(format!("{}/signin", visitor.base))
            .header("content-type", "application/x-www-form-urlencoded");
        request
            .body(format!("token={token}"))
            .send()
            .await
            .unwrap()
            .headers()
            .get("set-cookie")
            .cloned()
    };
    assert!(sign_in("wrong").await.is_none());
    let cookie = sign_in(&visitor.token).await.unwrap();
    assert_eq!(visitor.status("/", &[("cookie", cookie.to_str().unwrap())]).await, 200);
    assert_lacks(&w.install.log(), &visitor.token);
}

async fn every_page_shows_members_words_as_text(w: World) {
    w.model.script_untagged([Reply::Text("Job <script>".into())]);
    w.start(&format!("{CONSOLE}{ASK}\n[[jobs]]\nname = 'news'\nchat = '$HALL'\nprompt = 'Go.'\nschedule = '0 0 1 1 *'")).await;
    w.install.run(&["job", "run", "news"], "").await;
    w.say(HOSTILE).model([unlock("<script>")]).card().await;
    let visitor = Visitor::of(&w).await;
    let link = |page: String, to: &str| {
        Regex::new(&format!("/{to}/[^\"]+")).unwrap().find(&page).unwrap().as_str().to_owned()
    };
    let session = link(visitor.page("/sessions").await, "sessions");
    let report = link(visitor.page("/jobs").await, "jobs");
    for path in
        [&session, &report, "/approvals", "/audit?outcome=asked", "/audit?person=%3Cscript%3E"]
    {
        let page = visitor.page(path).await;
        assert!(page.contains("&lt;script&gt;") && !page.contains("<script>"), "{path}: {page}");
    }
    assert_lacks(&visitor.page("/audit?outcome=denied").await, UNLOCK);
    assert_has(&visitor.page("/policy").await, UNLOCK);
    assert_eq!(visitor.page("/").await.matches("<svg").count(), 4);
    let metrics = visitor.page("/metrics").await;
    assert_has(&metrics, "\ndoorkeep_pending_approvals 1\n");
    assert_has(&metrics, "\ndoorkeep_answers_total{model=\"scripted\"} 2\n");
}

async fn status_gives_the_model_and_the_allowance(w: World) {
    w.start("").await;
    w.say(ANN).answered().await;
    let status = w.command(ANN, HALL, "/status").await;
    assert_has(status.text(), "scripted");
    assert_has(status.text(), &format!("{} / 1000000", Model::TOKENS));
}

async fn a_browser_plays_an_approval(w: World) {
    let write = call("file_write", json!({"path": "note.txt", "text": "buy candles"}));
    w.model.script_role("", [write, Reply::Text("The note is saved.".into())]);
    w.install.start_with(&["try", "--web", "--listen", "127.0.0.1:0", "--model-url", &w.model.url]);
    let link = logged(&w, r"http://\S+#\w+").await;
    let ((base, token), browser) = (link.split_once("/signin#").unwrap(), Browser::start().await);
    browser.open(base).await;
    browser.fill("token", token).await;
    browser.click("Sign in").await;

    browser.fill("name", HOSTILE.name).await;
    browser.fill("text", "Please note that we need candles.").await;
    browser.click("Send").await;
    browser.click("Approve").await;
    browser.wait_for("//p[@id='receipt'][contains(., 'may not')]").await;
    browser.wait_for("//article/strong[.='<script>']").await;
    assert_eq!(browser.evaluate("document.scripts.length").await, 1);
    look_over(&browser, base).await;

    browser.open(&link).await;
    browser.fill("name", "admin").await;
    browser.click("Approve").await;
    browser.wait_for("//article[contains(., 'Approved by admin')]").await;
    browser.wait_for("//article[contains(., 'The note is saved.')]").await;
}

/// No page is wider than its window.
async fn look_over(browser: &Browser, base: &str) {
    for (width, scheme) in [(1000, "light"), (1000, "dark"), (380, "light"), (380, "dark")] {
        browser.emulate(width, scheme).await;
        for path in ["", "sessions/local:1", "approvals", "audit", "policy", "room"] {
            browser.open(&format!("{base}/{path}")).await;
            assert_eq!(
                browser.evaluate("document.documentElement.scrollWidth <= innerWidth").await,
                true,
                "{path}"
            );
            if let Ok(folder) = std::env::var("SCREENSHOTS") {
                let name =
                    format!("{folder}/{}-{width}-{scheme}.png", path.replace(['/', ':'], "_"));
                std::fs::write(name, browser.screenshot().await).unwrap();
            }
        }
    }
}

#[cfg(target_os = "linux")]
async fn the_health_check_fails_while_the_disk_is_full(w: World) {
    w.start(CONSOLE).await;
    let visitor = Visitor::of(&w).await;
    w.install.fill_disk();
    assert_eq!(visitor.status("/healthz", &[]).await, 503);
    w.install.free_disk();
    assert_eq!(visitor.status("/healthz", &[]).await, 200);
}
