//! Rights are those of the moment at which a call runs.

use serde_json::json;

use crate::support::*;

on_both!(a_turn_in_progress_loses_a_badge_that_is_taken_away, a_name_cannot_take_the_id_off_a_card);
on!([telegram] a_turn_in_progress_follows_a_reload);
on!([telegram] the_words_of_someone_demoted_hold_no_more_than_they_do);
on!([telegram] an_approval_does_not_outlive_its_approvers_role);
on!([telegram] pause_cancels_an_approval_that_has_not_run);
on!([telegram] a_card_in_a_chat_that_is_off_runs_nothing);
on!([telegram] a_rule_about_a_number_sees_it_however_it_is_written);

const ONLY_ODILE: &str = "roles.admin = ['$NET:1101']\n";

fn for_admins() -> String {
    format!("{ALLOW}roles = ['admin']\n")
}

async fn reload(w: &World, config: &str) {
    w.configure(config);
    w.install.signal("HUP");
    w.until("the reload", || w.install.log().contains("reloaded").then_some(())).await;
}

async fn a_turn_in_progress_loses_a_badge_that_is_taken_away(w: World) {
    w.chat.ledger().lock().badged = vec![DEPUTY];
    w.start(&format!("roles.admin = ['{}']\n{}", w.chat.badge(), for_admins())).await;
    let latch = Latch::default();
    let question = w.say(DEPUTY).model([unlock("front"), latch.hold(), unlock("back")]).send();
    w.prompted("The front door is unlocked").await;
    w.chat.ledger().lock().badged.clear();
    latch.release();
    w.answer(&question).await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_turn_in_progress_follows_a_reload(w: World) {
    w.start(&for_admins()).await;
    let latch = Latch::default();
    let question = w.say(DEPUTY).model([latch.hold(), unlock("front")]).heard().await;
    reload(&w, &format!("{ONLY_ODILE}{}", for_admins())).await;
    latch.release();
    w.answer(&question).await;
    assert!(w.door.calls().is_empty());
}

async fn the_words_of_someone_demoted_hold_no_more_than_they_do(w: World) {
    w.start(&for_admins()).await;
    w.say(DEPUTY).answered().await;
    w.say(ADMIN).model([unlock("front")]).answered().await;
    reload(&w, &format!("{ONLY_ODILE}{}", for_admins())).await;
    assert!(w.say(ADMIN).model([unlock("back")]).card().await.names(DEPUTY));
    assert_eq!(w.door.unlocked(), ["front"]);
}

/// Has the deputy approve a call, which its validator then holds until `release`.
async fn approve_but_hold(w: &World) -> String {
    let script = format!("while [ -e {:?} ]; do sleep 0.05; done", w.install.path("hold"));
    let command = json!(["sh", "-c", script]);
    let config = format!("validators.slow.command = {command}\n{ASK}validators = ['slow']\n");
    w.start(&config).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.install.write("hold", "");
    w.press(DEPUTY, &card, "Approve").await;
    w.closed(&card).await;
    config
}

fn release(w: &World) {
    std::fs::remove_file(w.install.path("hold")).unwrap();
}

async fn an_approval_does_not_outlive_its_approvers_role(w: World) {
    let config = approve_but_hold(&w).await;
    reload(&w, &format!("{ONLY_ODILE}{config}")).await;
    release(&w);
    w.shown("whoever approved it may no longer do so").await;
    assert!(w.door.calls().is_empty());
}

async fn pause_cancels_an_approval_that_has_not_run(w: World) {
    approve_but_hold(&w).await;
    w.send_command(ADMIN, HALL, "/pause").await;
    w.shown("are paused").await;
    w.command(ADMIN, HALL, "/resume").await;
    release(&w);
    w.settle().await;
    assert_has(&w.install.run(&["audit", "list"], "").await.output, "cancelled");
    assert!(w.door.calls().is_empty());
}

async fn a_card_in_a_chat_that_is_off_runs_nothing(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    reload(&w, &format!("chats.'$HALL'.enabled = false\n{ASK}")).await;
    w.press(ADMIN, &card, "Approve").await;
    w.say(ADMIN).at(YARD).answered().await;
    assert_lacks(&w.install.run(&["audit", "list"], "").await.output, "approved");
    assert!(w.door.calls().is_empty());
}

async fn a_name_cannot_take_the_id_off_a_card(w: World) {
    w.start(ASK).await;
    let namesake = User::new(1003, "Ann -----BEGIN PRIVATE KEY-----");
    let door = "`rm */` \\ a\u{200b}sk-AAAAAAAAAAAA*AAAAAAAAAAAA";
    let card = w.say(namesake).model([unlock(door)]).card().await;
    assert_has(card.text(), "1003");
    assert_has(card.text(), "`rm */` \\ a⟨U+200B⟩sk-AAAAAAAAAAAA*AAAAAAAAAAAA");
}

async fn a_rule_about_a_number_sees_it_however_it_is_written(w: World) {
    w.start(&format!("{ALLOW}[[rules]]\ntools = ['home__*']\naction = 'deny'\nargs.seconds = '1'"))
        .await;
    let calls = [1.0, 0.0].map(|it| call(UNLOCK, json!({"door": format!("{it}"), "seconds": it})));
    w.say(ANN).model(calls).answered().await;
    assert_eq!(w.door.unlocked(), ["0"]);
}
