//! The console over HTTP: who gets in, and what every page has in common.

use regex::Regex;

use crate::support::*;

on!([telegram] only_its_own_site_with_the_token_gets_in);
on!([telegram] every_page_shows_members_words_as_text);
on!([telegram] each_browser_signs_in_to_its_page_and_out_alone);
on!([telegram] errors_are_pages_except_for_programs);
#[cfg(target_os = "linux")]
on!([telegram] the_health_check_fails_while_the_disk_is_full);
on_both!(status_gives_the_model_and_the_allowance);

pub const CONSOLE: &str = "console.listen = '127.0.0.1:0'\n";
pub const HOSTILE: User = User::new(1003, "<script>");

pub async fn logged(w: &World, pattern: &str) -> String {
    let pattern = Regex::new(pattern).unwrap();
    w.until("the console's address", || {
        pattern.find(&w.install.log()).map(|it| it.as_str().to_owned())
    })
    .await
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

async fn each_browser_signs_in_to_its_page_and_out_alone(w: World) {
    w.start(CONSOLE).await;
    let visitor = Visitor::of(&w).await;
    let asked = http().get(format!("{}/policy?tool=a&roles=b", visitor.base)).send().await.unwrap();
    assert_has(&asked.text().await.unwrap(), r#"name="next" value="/policy?tool=a&amp;roles=b""#);
    let mistyped = visitor.post("/signin", &[("token", "wrong"), ("next", "/jobs")], &[]).await;
    assert_has(&mistyped.text().await.unwrap(), r#"name="next" value="/jobs""#);

    let mut cookies = Vec::new();
    for (next, lands) in [("/jobs?a=b", "/jobs?a=b"), ("//elsewhere.test", "/")] {
        let response =
            visitor.post("/signin", &[("token", &visitor.token), ("next", next)], &[]).await;
        assert_eq!(response.headers()["location"], lands);
        let cookie = response.headers()["set-cookie"].to_str().unwrap();
        assert_has(cookie, "Max-Age=43200");
        cookies.push(cookie.split(';').next().unwrap().to_owned());
    }
    assert_eq!(visitor.status("/signout", &[("cookie", &cookies[0])]).await, 405);
    assert_eq!(visitor.status("/", &[("cookie", &cookies[0])]).await, 200);
    let left = visitor.post("/signout", &[], &[("cookie", &cookies[0])]).await;
    assert_has(left.headers()["set-cookie"].to_str().unwrap(), "Max-Age=0");
    assert_eq!(visitor.status("/", &[("cookie", &cookies[0])]).await, 401);
    assert_eq!(visitor.status("/", &[("cookie", &cookies[1])]).await, 200);
}

async fn errors_are_pages_except_for_programs(w: World) {
    w.start(CONSOLE).await;
    let visitor = Visitor::of(&w).await;
    let url = |path| format!("{}{path}", visitor.base);
    for (request, status, says) in [
        (http().get(url("/nowhere")), 404, "Nothing is at this address"),
        (http().get(url("/jobs/news/7")), 404, "There is no such run."),
        (http().get(url("/policy?community=atlantis")), 404, "There is no such community."),
        (http().get(url("/jobs/news/%3Cscript%3E")), 400, "&lt;script&gt;"),
        (http().get(url("/moderation?before=soon")), 400, "before"),
        (http().post(url("/policy")), 405, "does not take that kind of request"),
    ] {
        let response = request.bearer_auth(&visitor.token).send().await.unwrap();
        assert_eq!(response.status(), status, "{says}");
        assert_eq!(response.headers()["content-type"], "text/html; charset=utf-8");
        assert!(response.headers().contains_key("content-security-policy"));
        let page = response.text().await.unwrap();
        assert_has(&page, says);
        assert_has(&page, r#"<a href="/moderation">"#);
    }
    for request in [http().get(url("/metrics")), http().post(url("/healthz"))] {
        let response = request.send().await.unwrap();
        assert!(response.status().is_client_error());
        assert_lacks(&response.text().await.unwrap(), "<");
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
