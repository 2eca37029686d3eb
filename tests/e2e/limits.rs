//! The keys of `[limits]`.

use serde_json::json;

use crate::support::*;

on_both!(
    messages_are_limited_for_each_person,
    tokens_are_limited_for_each_person_across_restarts,
    a_stopped_turn_is_paid_for,
    a_tool_loop_is_cut_off,
    turns_wait_for_a_free_slot,
    pending_cards_are_limited_for_each_person,
    a_flood_gets_one_notice,
    a_full_queue_makes_room_at_the_flooders_cost,
    a_call_that_failed_twice_is_refused,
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

async fn a_stopped_turn_is_paid_for(w: World) {
    w.start("limits.tokens_per_day = 10").await;
    w.say(ANN).model([Latch::default().hold()]).heard().await;
    w.command(ANN, HALL, "/stop").await;
    let refused = w.say(ANN).send();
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

async fn a_flood_gets_one_notice(w: World) {
    w.start("limits.messages_per_minute = 1").await;
    for _ in 0..20 {
        w.say(ANN).send();
    }
    w.say(BOB).answered().await;
    assert_eq!(w.posts_with("sending faster").len(), 1);
    assert_eq!(w.posts().len(), 3);
}

async fn a_full_queue_makes_room_at_the_flooders_cost(w: World) {
    w.start("limits.queued_turns = 3").await;
    let latch = Latch::default();
    w.say(ANN).model([latch.hold()]).heard().await;
    let flood = [ANN; 8].map(|user| w.say(user).send());
    let other = w.say(BOB).send();
    // Events are taken in order, so by this answer all of the above have been.
    w.say(ADMIN).at(YARD).answered().await;
    latch.release();
    w.answer(&other).await;
    assert_eq!(flood.iter().filter(|it| !w.requests(it).is_empty()).count(), 2);
    assert_eq!(w.posts_with("Too many messages").len(), 1);
}

async fn a_call_that_failed_twice_is_refused(w: World) {
    w.start("[[rules]]\ntools = ['file_read']\naction = 'allow'").await;
    let reads =
        ["gone", "./gone", "gone", "other"].map(|it| call("file_read", json!({"path": it})));
    let results = w.request(&w.say(ANN).model(reads).answered().await).said_by("tool");
    for ran in [0, 1, 3] {
        for part in ["step: read", "hint: ", "retry: will not help", "error: "] {
            assert_has(&results[ran], part);
        }
    }
    assert_has(&results[2], "try another way");
}
