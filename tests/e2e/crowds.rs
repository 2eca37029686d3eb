//! No chat waits for another, staff pass a crowd, and costs stay bounded.

use serde_json::json;

use crate::support::*;

on_both!(a_look_up_that_fails_holds_up_only_its_chat_and_survives_a_crash);
on!([telegram] a_tool_that_hangs_gives_up_its_slot);
on!([telegram] a_reload_keeps_the_limit_on_concurrent_turns);
on!([telegram] sigterm_begins_no_waiting_turn);
on!([telegram] staff_get_into_a_full_queue_and_pass_it);
on!([telegram] the_model_waits_for_a_chat_that_is_behind_and_a_card_does_not);
on!([telegram] pictures_keep_to_their_budget);
on!([telegram] expiry_does_not_have_everything_summarised_again);
on!([telegram] a_summary_of_others_talk_is_not_billed_to_the_next_asker);
on!([telegram] tools_that_overfill_the_window_are_reported);

const ONE_SLOT: &str = "limits.concurrent_turns = 1\n";

fn count(w: &World, from: &str) -> i64 {
    w.install
        .database()
        .query_row(&format!("SELECT count(*) FROM {from}"), [], |row| row.get(0))
        .unwrap()
}

fn newcomers(w: &World, count: i64) -> Vec<Question> {
    (0..count).map(|number| w.say(User::new(2000 + number, "Newcomer")).send()).collect()
}

async fn a_look_up_that_fails_holds_up_only_its_chat_and_survives_a_crash(w: World) {
    w.start(&format!("roles.warden = ['{}']\naccess.group = ['everyone']", w.chat.badge())).await;
    let first = w.say(BOB).answered().await;
    w.fail(Op::Lookup, Fault::RetryAfter(3));
    let waiting = [ANN; 3].map(|it| w.say(it).replying_to(&first.post).send());
    w.say(ADMIN).at(ADMIN.dm()).answered().await;
    assert!(count(&w, "arrivals") > 0);
    w.restart().await;
    let mut answers = Vec::new();
    for question in &waiting {
        answers.push(w.answer(question).await.id);
    }
    assert!(answers.is_sorted(), "{answers:?}");
    w.until("the work to end", || w.install.is_idle().then_some(())).await;
}

async fn a_tool_that_hangs_gives_up_its_slot(w: World) {
    w.start(&format!("{ONE_SLOT}{ALLOW}")).await;
    let hung = w.say(ANN).model([call(UNLOCK, json!({"door": "front", "seconds": 600}))]).send();
    w.until("the call", || w.door.calls().pop()).await;
    w.say(BOB).at(YARD).answered().await;
    assert_eq!(w.requests(&hung).len(), 1);
}

async fn a_reload_keeps_the_limit_on_concurrent_turns(w: World) {
    w.start(ONE_SLOT).await;
    let latch = Latch::default();
    let first = w.say(ANN).model([latch.hold()]).heard().await;
    w.configure(&format!("{ONE_SLOT}limits.queued_turns = 50"));
    w.install.signal("HUP");
    w.until("the reload", || w.install.log().contains("reloaded").then_some(())).await;
    let second = w.say(BOB).at(YARD).send();
    w.command(ADMIN, YARD, "/status").await;
    assert!(w.requests(&second).is_empty());
    latch.release();
    assert!(w.answer(&first).await.id < w.answer(&second).await.id);
}

async fn sigterm_begins_no_waiting_turn(w: World) {
    w.start(ONE_SLOT).await;
    let latch = Latch::default();
    w.say(ANN).model([latch.hold()]).heard().await;
    let waiting = w.say(BOB).at(YARD).send();
    w.command(ADMIN, YARD, "/status").await;
    w.install.signal("TERM");
    w.until("the drain", || w.install.log().contains("stopping").then_some(())).await;
    latch.release();
    w.until("the exit", || w.install.exited()).await;
    assert!(w.requests(&waiting).is_empty());
    w.restart().await;
    w.answer(&waiting).await;
}

async fn staff_get_into_a_full_queue_and_pass_it(w: World) {
    w.start("limits.queued_turns = 10").await;
    let latch = Latch::default();
    w.say(ANN).model([latch.hold()]).heard().await;
    let crowd = newcomers(&w, 20);
    let staff = w.say(ADMIN).send();
    w.say(BOB).at(YARD).answered().await;
    latch.release();
    assert!(w.answer(&staff).await.id < w.answer(&crowd[0]).await.id);
}

async fn the_model_waits_for_a_chat_that_is_behind_and_a_card_does_not(w: World) {
    w.start(ASK).await;
    w.fail(Op::Send, Fault::RetryAfter(6));
    let crowd = newcomers(&w, 12);
    w.until("five answers", || (count(&w, "outbox") == 5).then_some(())).await;
    w.say(BOB).at(YARD).heard().await;
    assert!(w.requests(&crowd[5]).is_empty());
    w.send_command(ADMIN, HALL, "/run home__unlock_door front").await;
    let card = w.shown("wants to run").await;
    assert!(card.id < w.answer(&crowd[1]).await.id);
    w.answer(&crowd[11]).await;
}

async fn pictures_keep_to_their_budget(w: World) {
    w.start("model.context_tokens = 131072").await;
    let bytes = [&b"\x89PNG\r\n\x1a\n"[..], &vec![0; 3_700_000]].concat();
    let album =
        (0..4).map(|number| Upload::new(&format!("{number}.png"), "image/png", bytes.clone()));
    album.fold(w.say(ANN), |draft, it| draft.attach(it)).send();
    w.shown("the pictures together are more than I can look at").await;
    assert_eq!(count(&w, "images"), 3);
}

async fn talk(w: &World, turns: usize) {
    let filler = "We spoke of the garden, the fence and the weather. ".repeat(20);
    for _ in 0..turns {
        w.say(ANN).text(&filler).answered().await;
    }
}

async fn expiry_does_not_have_everything_summarised_again(w: World) {
    const SMALL: &str = "model.context_tokens = 4096\n";
    w.start(SMALL).await;
    talk(&w, 45).await;
    let before = w.model.summaries().len();
    w.install.kill();
    w.install.database().execute("UPDATE entries SET at = 0 WHERE id <= 2", []).unwrap();
    w.start(&format!("retention = '90d'\n{SMALL}")).await;
    w.until("the expiry", || (count(&w, "entries WHERE at = 0") == 0).then_some(())).await;
    assert_eq!(count(&w, "summaries"), 0);
    talk(&w, 2).await;
    let after = w.model.summaries().len() - before;
    assert!(before >= 4 && after <= 2, "{before} summaries, and then {after}");
}

async fn a_summary_of_others_talk_is_not_billed_to_the_next_asker(w: World) {
    w.start("model.context_tokens = 4096\nchats.'$HALL'.listen = true").await;
    let filler = "We spoke of the garden, the fence and the weather. ".repeat(20);
    (0..20).for_each(|_| drop(w.say(ANN).text(&filler).without_mention().send()));
    w.say(BOB).answered().await;
    assert!(!w.model.summaries().is_empty());
    let sql = "SELECT tokens FROM spending WHERE person = 'telegram:1002'";
    let spent: i64 = w.install.database().query_row(sql, [], |row| row.get(0)).unwrap();
    assert_eq!(spent as u64, Model::TOKENS);
}

async fn tools_that_overfill_the_window_are_reported(w: World) {
    w.start("model.context_tokens = 1200\nmodel.max_tokens = 300\n[[rules]]\ntools = ['file_*', 'memory_*', 'history_*', 'web_fetch', 'delegate', 'send_message', 'home__*']\naction = 'allow'").await;
    w.settle().await;
    assert_eq!(w.install.log().matches("permit fewer tools").count(), 1);
    assert!(w.model.summaries().is_empty());
}
