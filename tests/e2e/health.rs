//! Outages as the operator learns of them: the status page, the probes, the metrics and the staff's chat.

use crate::support::*;

on_both!(a_refused_key_shows_everywhere_until_it_is_mended);
on!([telegram] a_restart_that_mends_the_model_is_told_without_a_question);
on!([telegram] a_fallback_keeps_the_gateway_ready);
on!([telegram] a_server_that_cannot_start_is_shown_with_its_remedy);
on!([telegram] failed_polls_are_shown_until_one_works);
on!([telegram] a_platform_that_stops_is_told_on_the_other);
on!([discord] a_resumed_session_is_up_again);
on!([telegram] the_status_page_has_the_days_figures);

const CONFIG: &str = "console.listen = '127.0.0.1:0'\napprovals.chat = '$YARD'\n";

async fn a_refused_key_shows_everywhere_until_it_is_mended(w: World) {
    w.start(CONFIG).await;
    let visitor = Visitor::of(&w).await;
    visitor.until("/readyz", "ok").await;
    assert_has(&visitor.page("/").await, "not asked yet");
    for _ in 0..2 {
        let question = w.say(ANN).model([Reply::Status(401)]).send();
        w.notice(&question).await;
    }
    let notice = w.shown("scripted is down").await;
    assert_eq!(notice.room, YARD);
    assert_has(notice.text(), "HTTP 401; check");
    assert_eq!(visitor.status("/readyz", &[]).await, 503);
    assert_eq!(visitor.status("/healthz", &[]).await, 200);
    let page = visitor.page("/").await;
    assert_has(&page, "[model] scripted has been down since");
    assert_has(&page, "Remedy: </strong>check");
    assert_lacks(&page, World::MODEL_KEY);
    let metrics = visitor.page("/metrics").await;
    assert_has(&metrics, r#"doorkeep_up{kind="model",name="model"} 0"#);
    assert_has(&metrics, r#"doorkeep_errors_total{kind="model",name="model"} 2"#);
    assert_has(&metrics, r#"doorkeep_messages_last_hour{fate="model_failed"} 2"#);

    w.say(ANN).answered().await;
    w.shown("scripted is back").await;
    assert_eq!(w.posts_with("is down").len(), 1);
    assert_eq!(visitor.status("/readyz", &[]).await, 200);
    assert_lacks(&visitor.page("/").await, "has been down");
    let metrics = visitor.page("/metrics").await;
    assert_has(&metrics, r#"doorkeep_latency_seconds_count{kind="model",name="model"} 1"#);
}

async fn a_restart_that_mends_the_model_is_told_without_a_question(w: World) {
    w.start(CONFIG).await;
    w.say(ANN).model([Reply::Status(401)]).send();
    w.shown("is down").await;
    w.restart().await;
    w.shown("is back").await;
    let trial = w.model.requests().pop().unwrap();
    assert!(trial.is_trial());
    assert_lacks(&trial.text(), "Ann");
}

async fn a_fallback_keeps_the_gateway_ready(w: World) {
    let spare = format!(
        "model.fallback = ['spare']\nmodels.spare = {{ url = '{}', name = 'spare' }}",
        w.model.url
    );
    w.start(&format!("{CONFIG}{spare}")).await;
    w.say(ANN).model([Reply::Status(401)]).answered().await;
    w.shown("[model] scripted is down").await;
    assert_eq!(Visitor::of(&w).await.status("/readyz", &[]).await, 200);
}

async fn a_server_that_cannot_start_is_shown_with_its_remedy(w: World) {
    w.start(&format!("{CONFIG}mcp.shed.command = ['./no-such-program']")).await;
    let visitor = Visitor::of(&w).await;
    let page = visitor.until("/", "[mcp.shed] has been down").await;
    assert_has(&page, "check its `command`");
    assert_has(&visitor.page("/metrics").await, r#"doorkeep_up{kind="mcp",name="mcp.shed"} 0"#);
    visitor.until("/readyz", "ok").await;
}

async fn failed_polls_are_shown_until_one_works(w: World) {
    w.start(CONFIG).await;
    let visitor = Visitor::of(&w).await;
    w.fail(Op::Poll, Fault::RetryAfter(3));
    w.say(ANN).answered().await;
    visitor.until("/readyz", "a platform is not connected").await;
    visitor.until("/readyz", "ok").await;
    assert_has(&visitor.page("/").await, "Telegram answered 429");
    assert!(w.posts_with("is down").is_empty());
}

async fn a_platform_that_stops_is_told_on_the_other(mut w: World) {
    let discord = discord::Discord::start().await;
    let (variable, token) = discord.token();
    w.install.env.insert(variable.into(), token.into());
    w.start(&format!("{CONFIG}{}", discord.config())).await;
    let visitor = Visitor::of(&w).await;
    visitor.until("/readyz", "ok").await;
    discord.disconnect(Some(4004));
    assert_has(w.shown("[discord] is down").await.text(), "Reset Token");
    assert_eq!(visitor.status("/readyz", &[]).await, 503);
    assert_has(&visitor.page("/").await, "Reset Token");
    let metrics = visitor.page("/metrics").await;
    assert_has(&metrics, r#"doorkeep_up{kind="platform",name="discord"} 0"#);
    assert_has(&metrics, r#"doorkeep_up{kind="platform",name="telegram"} 1"#);
}

async fn a_resumed_session_is_up_again(w: World) {
    w.start(CONFIG).await;
    let visitor = Visitor::of(&w).await;
    w.say(ANN).answered().await;
    w.chat.disconnect(Some(4000));
    visitor.until("/", "closed with code 4000").await;
    visitor.until("/readyz", "ok").await;
}

async fn the_status_page_has_the_days_figures(w: World) {
    w.start(&format!("{CONFIG}model.price = {{ input = 1000000, output = 1000000 }}")).await;
    w.say(ANN).answered().await;
    w.say(BOB).at(YARD).answered().await;
    let sql = "SELECT sum(input + output) FROM usage";
    let tokens: i64 = w.install.database().query_row(sql, [], |row| row.get(0)).unwrap();
    let page = Visitor::of(&w).await.page("/").await;
    assert_has(&page, "Model turns</span><strong>2<");
    assert_has(&page, &format!("Tokens</span><strong>{tokens}<"));
    assert_has(&page, &format!("Cost</span><strong>{tokens}.00<"));
    for name in ["Ann", "Bob", "Great Hall", "Courtyard"] {
        assert_has(&page, &format!("<bdi>{name}</bdi>"));
    }
}
