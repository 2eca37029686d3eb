//! `kill -9` loses no message and runs no tool twice.

use serde_json::json;

use crate::support::*;

on_both!(
    a_message_in_flight_is_answered_once,
    a_refused_reply_is_sent_after_the_restart,
    a_finished_call_is_not_run_again,
    an_allowed_call_cut_off_is_reported_and_not_run_again,
    an_approved_call_cut_off_is_reported_and_not_run_again,
);
on!([telegram] a_message_sent_while_down_is_answered);

async fn a_message_in_flight_is_answered_once(w: World) {
    w.start("").await;
    let done = w.say(ANN).answered().await;
    let cut = w.say(BOB).model([Latch::default().hold()]).heard().await;
    let queued = w.say(ANN).send();
    w.say(ANN).at(YARD).answered().await;
    w.restart().await;
    let prompt = w.request(&w.settle().await).text();
    for question in [done, cut, queued] {
        assert_eq!(w.posts_with(&question.answer).len(), 1);
        assert_eq!(prompt.matches(&question.tag).count(), 1, "{prompt}");
    }
}

async fn a_message_sent_while_down_is_answered(w: World) {
    w.start("").await;
    w.install.kill();
    let question = w.say(ANN).send();
    w.restart().await;
    w.answer(&question).await;
}

async fn a_refused_reply_is_sent_after_the_restart(w: World) {
    w.start("").await;
    w.fail(Op::Send, Fault::RetryAfter(10));
    let question = w.say(ANN).send();
    w.until("the first attempt", || w.calls(Op::Send).pop()).await;
    w.restart().await;
    w.settle().await;
    assert_eq!(w.posts_with(&question.answer).len(), 1);
    assert_eq!(w.requests(&question).len(), 1);
}

async fn a_finished_call_is_not_run_again(w: World) {
    w.start(ALLOW).await;
    let question = w.say(ANN).model([unlock("front"), Latch::default().hold()]).send();
    w.prompted("The front door is unlocked").await;
    w.restart().await;
    w.answer(&question).await;
    assert_has(&w.request(&question).text(), "The front door is unlocked");
    assert_eq!(w.door.unlocked(), ["front"]);
}

fn slow_unlock() -> Reply {
    call(UNLOCK, json!({"door": "rusty", "seconds": 600}))
}

async fn an_allowed_call_cut_off_is_reported_and_not_run_again(w: World) {
    w.start(&format!("{}{ALLOW}", w.door.over_stdio())).await;
    w.say(ANN).model([slow_unlock()]).send();
    crash_during_the_call(&w).await;
}

async fn an_approved_call_cut_off_is_reported_and_not_run_again(w: World) {
    w.start(&format!("{}{ASK}", w.door.over_stdio())).await;
    let card = w.say(ANN).model([slow_unlock()]).card().await;
    w.press(ADMIN, &card, "Approve").await;
    crash_during_the_call(&w).await;
    w.press(ADMIN, &card, "Approve").await;
    w.settle().await;
    assert_eq!(w.door.unlocked(), ["rusty"]);
}

async fn crash_during_the_call(w: &World) {
    w.until("the call to start", || w.door.calls().pop()).await;
    w.restart().await;
    let reports = |post: &Post| post.text().to_lowercase().contains("outcome unknown");
    let report = w.until("the report", || w.posts().into_iter().find(reports)).await;
    assert_eq!(report.room, HALL);
    w.settle().await;
    assert_eq!(w.door.unlocked(), ["rusty"]);
}
