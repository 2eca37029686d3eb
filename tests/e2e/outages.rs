//! Nothing is lost while the model, the platform or the database is out of reach.

use crate::support::*;

on_both!(a_reply_outlives_dropped_connections, a_press_is_acknowledged_while_the_database_is_held);
on!([telegram] messages_wait_for_the_model_with_one_notice);
on!([telegram] a_turn_that_has_made_a_call_carries_on_without_repeating_it);
on!([telegram] a_message_that_keeps_failing_blocks_no_other_and_can_be_stopped);
on!([telegram] forget_answers_only_once_a_backup_has_let_go);

const DOWN: &str = "I will keep trying";

/// Enough to outlast the retries of one request.
fn outage() -> Vec<Reply> {
    vec![Reply::Status(503); 4]
}

async fn a_reply_outlives_dropped_connections(w: World) {
    w.start("").await;
    (0..3).for_each(|_| w.fail(Op::Send, Fault::HangUp));
    let question = w.say(ANN).answered().await;
    assert_eq!(w.posts_with(&question.answer).len(), 1);
}

async fn messages_wait_for_the_model_with_one_notice(w: World) {
    w.start("").await;
    let first = w.say(ANN).model([outage(), outage()].concat().into_iter().take(5)).send();
    let second = w.say(BOB).model(outage()).send();
    w.answer(&first).await;
    w.answer(&second).await;
    assert_eq!(w.posts_with(DOWN).len(), 1);
    assert_eq!(w.request(&first).text().matches(&first.tag).count(), 1);
}

async fn a_turn_that_has_made_a_call_carries_on_without_repeating_it(w: World) {
    w.start(ALLOW).await;
    w.say(ANN).model([vec![unlock("front")], outage()].concat()).send();
    assert_has(&w.prompted("Finish that now").await.text(), "The front door is unlocked");
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_message_that_keeps_failing_blocks_no_other_and_can_be_stopped(w: World) {
    w.start("").await;
    let failing = w.say(ANN).model(vec![Reply::Status(500); 99]).send();
    w.shown(DOWN).await;
    assert_lacks(&w.request(&w.say(BOB).answered().await).text(), &failing.tag);
    w.command(ANN, HALL, "/stop").await;
    let queued = || {
        w.install.database().query_row("SELECT count(*) FROM inbox", [], |row| row.get::<_, i64>(0))
    };
    w.until("the queue to empty", || (queued() == Ok(0)).then_some(())).await;
}

async fn a_press_is_acknowledged_while_the_database_is_held(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    let other_program = w.install.database();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    w.press(ADMIN, &card, "Approve").await;
    other_program.execute_batch("COMMIT").unwrap();
    w.prompted("The front door is unlocked").await;
}

async fn forget_answers_only_once_a_backup_has_let_go(w: World) {
    w.start("").await;
    let question = w.say(ANN).answered().await;
    let backup = w.install.database();
    backup.execute_batch("BEGIN; SELECT count(*) FROM entries;").unwrap();
    w.send_command(ANN, HALL, "/forget").await;
    w.shown("A copy stays on the disk").await;
    w.restart().await;
    w.say(BOB).answered().await;
    assert!(w.posts_with("I have erased").is_empty());
    drop(backup);
    w.shown("I have erased").await;
    for file in ["doorkeep.db", "doorkeep.db-wal"] {
        let bytes = std::fs::read(w.install.path(&format!("config/data/{file}"))).unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains(&question.tag), "{file} still holds it");
    }
}
