//! What became of a message: `/why`, `doorkeep why` and the console's page.

use serde_json::Value;

use crate::console::CONSOLE;
use crate::support::*;

on_both!(each_reason_for_silence_is_on_record_without_the_text);
on_both!(a_reply_that_the_platform_refuses_is_not_shown_as_sent);
on_both!(only_staff_ask_about_others_or_read_the_error);
on!([telegram] a_spent_budget_a_card_and_a_turn_in_hand_are_told_apart);
on!([telegram] forgetting_takes_the_record_along);

/// Waits until `doorkeep why` gives `expected` for the message.
async fn assert_fate(w: &World, question: &Question, expected: &str) {
    let id = question.post.id;
    let sql = "SELECT 1 FROM fates WHERE message = ? AND fate = ?";
    let stored = || w.install.database().query_row(sql, (id, expected), |_| Ok(())).ok();
    w.until(expected, stored).await;
    let link = format!("https://chat.example/1/{id}");
    let listed = w.install.run(&["why", &link, "--json"], "").await.output;
    assert_eq!(serde_json::from_str::<Value>(&listed).unwrap()[0]["fate"], expected);
}

async fn ask(w: &World, who: User, message: &Post) -> String {
    w.command_on(who, message, "/why").await.text().to_owned()
}

async fn each_reason_for_silence_is_on_record_without_the_text(w: World) {
    w.start(&format!(
        "{CONSOLE}limits.messages_per_minute = 1
        roles = {{ member = ['$NET:1001'], banned = ['$NET:1102'] }}
        access = {{ group = ['member'], blocked = ['banned'] }}"
    ))
    .await;
    let cases = [
        (w.say(ANN).without_mention().send(), "not_addressed"),
        (w.say(ANN).at(UNLISTED).send(), "not_listed"),
        (w.say(OTHER_BOT).send(), "from_bot"),
        (w.say(BOB).send(), "no_role"),
        (w.say(DEPUTY).send(), "blocked"),
        (w.say(ANN).answered().await, "answered"),
        (w.say(ANN).send(), "rate_limited"),
    ];
    for (question, fate) in &cases {
        assert_fate(&w, question, fate).await;
    }
    let visitor = Visitor::of(&w).await;
    let page = visitor.page("/why").await;
    let listed = w.install.run(&["why"], "").await.output;
    for shown in [&page, &listed] {
        assert_has(shown, "limits.messages_per_minute");
        cases.iter().for_each(|(question, _)| assert_lacks(shown, &question.tag));
    }
    assert_lacks(&visitor.page("/why?fate=no_role").await, "limits.messages_per_minute");
    assert_has(w.command(BOB, HALL, "/why").await.text(), "holds no role");
}

async fn a_reply_that_the_platform_refuses_is_not_shown_as_sent(w: World) {
    w.start(CONSOLE).await;
    let visitor = Visitor::of(&w).await;
    w.fail(Op::Send, Fault::RetryAfter(3));
    w.fail(Op::Send, Fault::Status(403));
    let question = w.say(ANN).send();
    visitor.until("/why", "waiting to be sent").await;
    assert_fate(&w, &question, "reply_refused").await;
    assert_has(&ask(&w, ADMIN, &question.post).await, "403");
    assert_has(&visitor.page("/").await, "cannot post in");
    assert_has(&visitor.page("/transcripts/1").await, "reply refused");
}

async fn only_staff_ask_about_others_or_read_the_error(w: World) {
    w.start("").await;
    let question = w.say(ANN).model([Reply::Status(401)]).send();
    let notice = w.notice(&question).await;
    let own = ask(&w, ANN, &question.post).await;
    assert_has(&own, "The model failed");
    assert_lacks(&own, "401");
    assert_has(&ask(&w, BOB, &question.post).await, "Only the staff");
    assert_has(&ask(&w, ADMIN, &question.post).await, "HTTP 401");
    assert_has(&ask(&w, ADMIN, &notice).await, "no record");
    let elsewhere = w.command(ADMIN, YARD, &format!("/why {}", question.post.id)).await;
    assert_has(elsewhere.text(), "no record");
}

async fn a_spent_budget_a_card_and_a_turn_in_hand_are_told_apart(w: World) {
    w.start("limits.tokens_per_day = 1\nrules = [{ tools = ['home__*'], action = 'ask', approvers = ['admin'] }]").await;
    let latch = Latch::default();
    let first = w.say(ANN).model([latch.hold(), unlock("front")]).heard().await;
    assert_fate(&w, &first, "waiting").await;
    latch.release();
    assert_fate(&w, &first, "on_card").await;
    assert_fate(&w, &w.say(ANN).send(), "over_budget").await;
}

async fn forgetting_takes_the_record_along(w: World) {
    w.start("").await;
    w.say(ANN).answered().await;
    let others = w.say(BOB).answered().await;
    w.command(ANN, HALL, "/forget").await;
    assert_fate(&w, &others, "answered").await;
    assert_has(
        &w.install.run(&["why", "--person", "telegram:1001"], "").await.output,
        "No such message",
    );
}
