//! While the database cannot be written, nothing is taken in or run, and afterwards nothing is lost.

#![cfg(target_os = "linux")]

use crate::support::*;

on_both!(
    intake_stops_with_a_remedy_and_recovers,
    an_answer_in_hand_waits_for_room,
    an_approved_call_waits_for_room,
);
on!([telegram] a_retried_message_spends_its_allowance_once);

const REMEDY: &str = "check that its disk has room and is writable";

async fn complaints(w: &World, count: usize) {
    let logged = || (w.install.log().matches(REMEDY).count() >= count).then_some(());
    w.until("the log to name the remedy", logged).await;
}

async fn intake_stops_with_a_remedy_and_recovers(w: World) {
    w.start("").await;
    w.settle().await;
    w.install.fill_disk();
    let questions = [w.say(ANN).send(), w.say(BOB).at(YARD).send()];
    complaints(&w, 2).await;
    assert!(questions.iter().all(|it| w.requests(it).is_empty()));

    w.install.free_disk();
    w.answer(&questions[1]).await;
    w.settle().await;
    assert!(questions.iter().all(|it| w.posts_with(&it.answer).len() == 1));
}

async fn an_answer_in_hand_waits_for_room(w: World) {
    w.start("").await;
    let latch = Latch::default();
    let question = w.say(ANN).model([latch.hold()]).heard().await;
    w.install.fill_disk();
    latch.release();
    complaints(&w, 2).await;
    assert!(w.posts_with(&question.answer).is_empty());

    w.install.free_disk();
    w.answer(&question).await;
    assert_eq!(w.requests(&question).len(), 1, "the model was paid twice");
}

async fn an_approved_call_waits_for_room(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.settle().await;
    w.install.fill_disk();
    w.chat.press(ADMIN, &card, card.button("Approve").unwrap());
    complaints(&w, 2).await;
    assert!(w.door.calls().is_empty());

    w.install.free_disk();
    w.prompted("The front door is unlocked").await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_retried_message_spends_its_allowance_once(w: World) {
    w.start("[limits]\nmessages_per_minute = 1").await;
    w.say(BOB).answered().await;
    w.install.fill_disk();
    let question = w.say(ANN).send();
    complaints(&w, 2).await;
    w.install.free_disk();
    w.answer(&question).await;
}
