//! A Telegram group that becomes a supergroup, and so gets a new id.

use serde_json::json;

use crate::support::*;

on!([telegram] the_notices_move_the_session_and_its_rules_for_good);
on!([telegram] a_refused_send_moves_the_session_and_is_sent_again);
on!([telegram] a_turn_under_way_runs_once_and_answers_in_the_new_group);

/// The config knows nothing of this id.
const SUPERGROUP: Room = UNLISTED;

async fn in_the_old_group(w: &World) -> Question {
    w.start(&format!("{ALLOW}chats = ['$HALL']")).await;
    w.say(ANN).answered().await
}

async fn assert_moved(w: &World, old: &Question) {
    let new = w.say(ANN).at(SUPERGROUP).model([unlock("front")]).answered().await;
    assert_has(&w.request(&new).text(), &old.tag);
    assert_eq!(w.door.unlocked(), ["front"]);
}

fn announce_the_move(w: &World) {
    w.chat.ledger().lock().moved = Some((HALL, SUPERGROUP));
    let from = w.chat.chat_id(HALL);
    let to = w.chat.chat_id(SUPERGROUP);
    let notices = [
        (from, "group", "migrate_to_chat_id", to),
        (to, "supergroup", "migrate_from_chat_id", from),
    ];
    for (id, kind, key, other) in notices {
        let chat = json!({"id": id, "type": kind});
        w.chat.raw_event("message", json!({"message_id": 1, "date": 1, "chat": chat, key: other}));
    }
}

async fn the_notices_move_the_session_and_its_rules_for_good(w: World) {
    let old = in_the_old_group(&w).await;
    announce_the_move(&w);
    w.say(ANN).at(SUPERGROUP).answered().await;
    w.restart().await;
    assert_moved(&w, &old).await;
}

async fn a_refused_send_moves_the_session_and_is_sent_again(w: World) {
    let old = in_the_old_group(&w).await;
    w.chat.ledger().lock().moved = Some((HALL, SUPERGROUP));
    let last = w.say(ANN).send();
    assert_eq!(w.answer(&last).await.room, SUPERGROUP);
    assert_moved(&w, &old).await;
}

async fn a_turn_under_way_runs_once_and_answers_in_the_new_group(w: World) {
    in_the_old_group(&w).await;
    let latch = Latch::default();
    let held = w.say(ANN).model([latch.hold()]).heard().await;
    announce_the_move(&w);
    w.command(BOB, SUPERGROUP, "/whoami").await;
    latch.release();
    assert_eq!(w.answer(&held).await.room, SUPERGROUP);
    w.say(BOB).at(SUPERGROUP).answered().await;
    assert_eq!((w.requests(&held).len(), w.posts_with(&held.answer).len()), (1, 1));
}
