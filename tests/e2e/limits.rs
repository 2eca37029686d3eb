//! The keys of `[limits]`.

use serde_json::json;

use crate::support::*;

on_both!(
    messages_are_limited_for_each_person,
    tokens_are_limited_for_each_person_across_restarts,
    a_tool_loop_is_cut_off,
    turns_wait_for_a_free_slot,
    pending_cards_are_limited_for_each_person,
);

async fn messages_are_limited_for_each_person(w: World) {
    w.start("limits.messages_per_minute = 2").await;
    let [first, second, third] = [ANN; 3].map(|user| w.say(user).send());
    w.say(BOB).answered().await;
    w.answer(&first).await;
    w.answer(&second).await;
    assert_lacks(&w.model.ever_saw(), &third.tag);
}

async fn tokens_are_limited_for_each_person_across_restarts(w: World) {
    w.start("limits.tokens_per_day = 20000").await;
    let chunk = json!({
        "choices": [{"index": 0, "delta": {"content": "That was costly"}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 15_000, "completion_tokens": 6000, "total_tokens": 21_000},
    });
    w.say(ANN).model([Reply::Raw(format!("data: {chunk}\n\ndata: [DONE]\n\n"))]).send();
    w.shown("That was costly").await;
    w.settle().await;
    w.restart().await;
    let refused = w.say(ANN).send();
    w.notice(&refused).await;
    w.say(BOB).answered().await;
    assert!(w.requests(&refused).is_empty());
}

async fn a_tool_loop_is_cut_off(w: World) {
    w.start(&format!("limits.tool_rounds = 3\n{ALLOW}")).await;
    let looping = w.say(ANN).model((0..10).map(|n| unlock(&format!("number {n}")))).send();
    w.notice(&looping).await;
    w.say(BOB).answered().await;
    assert_eq!(w.door.unlocked().len(), 3);
}

async fn turns_wait_for_a_free_slot(w: World) {
    w.start("limits.concurrent_turns = 2").await;
    let latch = Latch::default();
    w.say(ANN).model([latch.hold()]).heard().await;
    w.say(BOB).at(YARD).model([Latch::default().hold()]).heard().await;
    let waiting = w.say(ADMIN).at(FORUM).send();
    for _ in 0..2 {
        w.command(ADMIN, FORUM, "/whoami").await;
    }
    assert!(w.requests(&waiting).is_empty());
    latch.release();
    w.answer(&waiting).await;
}

async fn pending_cards_are_limited_for_each_person(w: World) {
    w.start(&format!("limits.pending_approvals = 1\n{ASK}")).await;
    w.say(ANN).model([unlock("front")]).card().await;
    w.say(ANN).model([unlock("back")]).answered().await;
    w.say(BOB).model([unlock("side")]).card().await;
    assert_eq!(w.cards().len(), 2);
}
