//! MCP servers on the web.

mod shop;

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};

use self::shop::Shop;
use crate::support::*;

on!([telegram] the_newest_revision_works_and_announces_changes);
on!([telegram] a_call_goes_on_when_the_server_asks_for_it);
on!([telegram] headers_follow_a_redirect_within_the_origin);
on!([telegram] unfit_headers_and_logins_are_refused);
on!([telegram] a_slow_server_keeps_its_session);
on!([telegram] a_forgotten_session_is_replaced_before_the_call);
on!([telegram] faults_are_told_in_plain_words);
on!([telegram] a_running_gateway_takes_up_a_login_and_renews_it);
on!([telegram] a_pasted_address_logs_in_a_registered_client);
on!([telegram] the_next_login_asks_for_the_scope_that_was_missing);
on!([telegram] an_old_token_is_renewed_before_it_is_refused);
on!([telegram] a_token_is_not_sent_to_another_address);

const LOGIN_FILE: &str = "config/data/mcp-login-shop.json";
const ADVICE: &str = "run `doorkeep mcp login shop`";

/// How the browser's last address reaches `doorkeep mcp login`.
enum Return {
    Loopback,
    Pasted,
}

/// Has the model call `buy`, and returns the result that it got.
async fn buy(w: &World) -> String {
    let question = w.say(ANN).model([call("shop__buy", json!({}))]).answered().await;
    w.request(&question).said_by("tool").pop().unwrap()
}

async fn logged(w: &World, text: &str) {
    w.until(text, || w.install.log().find(text)).await;
}

async fn log_in(w: &World, way: Return) {
    let mut command = tokio::process::Command::new(env!("CARGO_BIN_EXE_doorkeep"));
    command.args(["mcp", "login", "shop"]).current_dir(w.install.folder()).env_clear();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut page = String::new();
    while !page.starts_with("http") {
        page = lines.next_line().await.unwrap().expect("it prints an address");
    }
    let back = http().get(page).send().await.unwrap().text().await.unwrap();
    let foreign = format!("{back}x");
    match way {
        Return::Loopback => {
            drop(child.stdin.take());
            for address in [foreign, back] {
                assert_eq!(http().get(address).send().await.unwrap().status(), 200);
            }
        }
        Return::Pasted => {
            let typed = format!("what?\n{foreign}\n {back}\n");
            child.stdin.as_mut().unwrap().write_all(typed.as_bytes()).await.unwrap();
        }
    }
    assert!(child.wait().await.unwrap().success());
}

async fn the_newest_revision_works_and_announces_changes(w: World) {
    let shop = Shop::start(|plan| plan.newest_only = true).await;
    w.start(&shop.config("/mcp")).await;
    assert_has(&buy(&w).await, "Bought");
    let meta = shop.plan().calls[0].1["_meta"].clone();
    assert_eq!(meta["io.modelcontextprotocol/protocolVersion"], "2026-07-28");
    for tool in ["sell", "swap"] {
        shop.plan().tools.push(tool);
        shop.plan().announce.notify_one();
        logged(&w, &format!("shop__{tool}")).await;
    }
}

async fn a_call_goes_on_when_the_server_asks_for_it(w: World) {
    let shop = Shop::start(|plan| {
        plan.newest_only = true;
        plan.results = vec![json!({"resultType": "input_required", "requestState": "half"})];
    })
    .await;
    w.start(&shop.config("/mcp")).await;
    assert_has(&buy(&w).await, "Bought");
    let states: Vec<_> = shop.plan().calls.iter().map(|it| it.1["requestState"].clone()).collect();
    assert_eq!(states, [json!(null), json!("half")]);
}

async fn headers_follow_a_redirect_within_the_origin(w: World) {
    let shop = Shop::start(|_| {}).await;
    w.install.write("config/.env", "SHOP_KEY=Token open-sesame\n");
    let keys = "headers.X-Team = 'blue'\nsecret_headers.Authorization = 'SHOP_KEY'\n";
    w.start(&(shop.config("/mcp/") + keys)).await;
    assert_lacks(&buy(&w).await, "open-sesame");
    let headers = shop.plan().calls[0].0.clone();
    assert_eq!(headers["x-team"], "blue");
    assert_eq!(headers["authorization"], "Token open-sesame");
}

async fn unfit_headers_and_logins_are_refused(w: World) {
    for (keys, cause) in [
        ("headers.'X Team' = 'a'", "cannot be the name of a header"),
        ("headers.Mcp-Session-Id = 'a'", "sets the header"),
        ("headers.A = \"a\\nb\"", "control character"),
        ("headers.a = 'a'\nsecret_headers.A = 'MODEL_KEY'", "given twice"),
        ("secret_headers.A = 'UNSET'", "UNSET is not set"),
        ("headers.Authorization = 'a'\nkey_env = 'MODEL_KEY'", "given too"),
        ("oauth.client_id = 'a'\nkey_env = 'MODEL_KEY'", "no key of its own"),
        ("oauth.client_secret_env = 'MODEL_KEY'", "needs its id"),
    ] {
        w.configure(&format!("{}{keys}", w.door.over_http()));
        let checked = w.install.check().await;
        assert_eq!(checked.code, Some(2), "{keys}");
        assert_has(&checked.output, cause);
    }
}

async fn a_slow_server_keeps_its_session(w: World) {
    let shop = Shop::start(|plan| plan.ignores_pings = true).await;
    w.start(&shop.config("/mcp")).await;
    assert_has(&buy(&w).await, "Bought");
    assert_eq!(shop.plan().session, 1);
}

async fn a_forgotten_session_is_replaced_before_the_call(w: World) {
    let shop = Shop::start(|_| {}).await;
    w.start(&shop.config("/mcp")).await;
    buy(&w).await;
    shop.plan().session = 7;
    assert_has(&buy(&w).await, "Bought");
    let plan = shop.plan();
    let sessions: Vec<_> = plan.calls.iter().map(|it| &it.0["mcp-session-id"]).collect();
    assert_eq!(sessions, ["1", "8"]);
}

async fn faults_are_told_in_plain_words(w: World) {
    let shop = Shop::start(|_| {}).await;
    w.start(&format!("mcp.cellar.command = ['false']\n{}", shop.config("/elsewhere"))).await;
    logged(&w, "it answered HTTP 404 Not Found; check its `url`").await;
    logged(&w, "it exited or closed the connection; see its output").await;
    assert_lacks(&w.install.log(), "rmcp");
}

async fn a_running_gateway_takes_up_a_login_and_renews_it(w: World) {
    let shop = Shop::start(|plan| plan.needs_login = true).await;
    w.start(&shop.config("/mcp")).await;
    logged(&w, ADVICE).await;
    log_in(&w, Return::Loopback).await;
    logged(&w, "MCP server is connected").await;
    assert_has(&buy(&w).await, "Bearer [secret]");

    for _ in 0..2 {
        shop.plan().token_is_stale = true;
        assert_has(&buy(&w).await, "Bought");
    }
    assert_eq!(shop.plan().calls.len(), 3);
    assert_eq!(shop.plan().calls[2].0["authorization"], "Bearer access-token-3");
    assert_eq!(w.install.path(LOGIN_FILE).metadata().unwrap().permissions().mode() & 0o777, 0o600);

    // The service has withdrawn both tokens.
    shop.plan().token += 1;
    assert_has(&buy(&w).await, ADVICE);
    log_in(&w, Return::Pasted).await;
    assert_has(&buy(&w).await, "Bought");

    assert_eq!(w.install.run(&["mcp", "logout", "shop"], "").await.code, Some(0));
    assert_has(&buy(&w).await, ADVICE);
    assert_lacks(&(w.install.log() + &w.model.ever_saw() + &w.ever_shown()), "-token-");
}

async fn a_pasted_address_logs_in_a_registered_client(w: World) {
    let shop = Shop::start(|plan| plan.needs_login = true).await;
    w.install.write("config/.env", "SHOP_SECRET=hush-hush\n");
    let keys = "oauth = { client_id = 'me', client_secret_env = 'SHOP_SECRET', scopes = ['all'] }";
    w.configure(&(shop.config("/mcp") + keys));
    log_in(&w, Return::Pasted).await;
    assert_eq!(shop.plan().asked["scope"], "all");
    assert_lacks(&std::fs::read_to_string(w.install.path(LOGIN_FILE)).unwrap(), "hush-hush");

    // A rehearsal has data of its own, and must still find the login.
    shop.plan().token_is_stale = true;
    w.install.run(&["try", "--config", Install::CONFIG], "/run shop__buy\n").await;
    assert_eq!(shop.plan().calls[0].0["authorization"], "Bearer access-token-2");
    assert_eq!(shop.plan().client.as_deref(), Some("Basic bWU6aHVzaC1odXNo"));
}

async fn the_next_login_asks_for_the_scope_that_was_missing(w: World) {
    let shop = Shop::start(|plan| {
        plan.needs_login = true;
        plan.needs_scope = Some("write");
    })
    .await;
    w.configure(&shop.config("/mcp"));
    log_in(&w, Return::Pasted).await;
    w.restart().await;
    assert_has(&buy(&w).await, ADVICE);
    log_in(&w, Return::Pasted).await;
    assert_eq!(shop.plan().asked["scope"], "read write");
    assert_has(&buy(&w).await, "Bought");
}

async fn an_old_token_is_renewed_before_it_is_refused(w: World) {
    let shop = Shop::start(|plan| plan.needs_login = true).await;
    w.configure(&shop.config("/mcp"));
    log_in(&w, Return::Pasted).await;
    let stored = std::fs::read(w.install.path(LOGIN_FILE)).unwrap();
    let mut login: serde_json::Value = serde_json::from_slice(&stored).unwrap();
    login["grant"]["credentials"]["token_received_at"] = json!(1);
    w.install.write(LOGIN_FILE, &login.to_string());
    w.restart().await;
    buy(&w).await;
    assert_eq!(shop.plan().calls[0].0["authorization"], "Bearer access-token-2");
}

async fn a_token_is_not_sent_to_another_address(w: World) {
    let first = Shop::start(|plan| plan.needs_login = true).await;
    w.configure(&first.config("/mcp"));
    log_in(&w, Return::Pasted).await;
    let second = Shop::start(|_| {}).await;
    w.start(&second.config("/mcp")).await;
    assert_has(&buy(&w).await, "Bought with None");
}
