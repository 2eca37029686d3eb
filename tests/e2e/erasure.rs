//! `/forget` and the retention period.

use crate::support::*;

on_both!(forget_erases_one_person_everywhere);
on!([telegram] forget_ends_the_callers_turn_and_takes_a_voice_that_shaped_nothing);
on!([telegram] forget_cancels_the_callers_cards);
on!([telegram] transcripts_that_are_left_empty_are_swept);
on!([telegram] old_messages_are_erased_after_the_retention_period);

pub fn is_on_disk(w: &World, text: &str) -> bool {
    // The log first, since a checkpoint may move its pages to the database meanwhile.
    let files = ["doorkeep.db-wal", "doorkeep.db"]
        .map(|file| w.install.path(&format!("config/data/{file}")));
    files.iter().any(|file| String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains(text))
}

async fn forget_erases_one_person_everywhere(w: World) {
    w.start("").await;
    let here = w.say(ANN).answered().await;
    let there = w.say(ANN).at(YARD).answered().await;
    let kept = w.say(BOB).replying_to(&here.post).answered().await;
    assert_has(w.command(ANN, HALL, "/forget").await.text(), "audit log");
    let prompt = w.request(&w.settle().await).text();
    assert_has(&prompt, &kept.tag);
    for gone in [&here.tag, &here.answer, &there.tag, "Ann"] {
        assert_lacks(&prompt, gone);
        assert!(!is_on_disk(&w, gone), "{gone}");
    }
}

async fn forget_ends_the_callers_turn_and_takes_a_voice_that_shaped_nothing(w: World) {
    w.start(&format!("{ALLOW}\nroles = ['admin']")).await;
    let held = w.say(ANN).model([Latch::default().hold()]).heard().await;
    w.command(ANN, HALL, "/forget").await;
    w.say(ADMIN).model([unlock("front")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
    assert_lacks(&w.model.requests().pop().unwrap().text(), &held.tag);
}

async fn old_messages_are_erased_after_the_retention_period(w: World) {
    w.start("retention = '2s'").await;
    let old = w.say(ANN).answered().await;
    w.until("the erasure", || (!is_on_disk(&w, &old.tag)).then_some(())).await;
    assert_lacks(&w.request(&w.settle().await).text(), &old.tag);
}

async fn forget_cancels_the_callers_cards(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("cellar")]).card().await;
    w.command(ANN, HALL, "/forget").await;
    w.closed(&card).await;
    let prompt = w.request(&w.settle().await).text();
    ["Ann", "cellar"].iter().for_each(|gone| assert_lacks(&prompt, gone));
}

async fn transcripts_that_are_left_empty_are_swept(w: World) {
    w.start(ALLOW).await;
    w.command(ANN, HALL, "/run home__unlock_door door=front").await;
    w.say(BOB).answered().await;
    w.command(ADMIN, HALL, "/new").await;
    w.install.kill();
    let db = w.install.database();
    let age =
        "UPDATE transcripts SET started_at = 0; UPDATE seen SET at = 0; UPDATE calls SET at = 0";
    db.execute_batch(age).unwrap();
    w.restart().await;
    w.settle().await;
    let sql = "SELECT group_concat(standing ORDER BY id) FROM transcripts";
    assert_eq!(db.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap(), "closed,current");
}
