//! `/help`, `/new`, `/stop`, `/whoami` and `/run`.

use crate::support::*;

on_both!(
    help_and_the_menu_list_the_commands,
    whoami_shows_ids_and_roles,
    new_clears_a_shared_session_for_an_admin_only,
    new_cancels_pending_cards,
    stop_ends_ones_own_turn,
    only_an_admin_stops_anothers_turn,
    run_posts_the_output_without_the_model,
    run_passes_through_the_gate,
);

async fn help_and_the_menu_list_the_commands(w: World) {
    w.start(ASK).await;
    let help = w.command(ADMIN, HALL, "/help").await;
    let menu = serde_json::to_string(&w.chat.ledger().lock().commands).unwrap();
    for name in ["new", "stop", "whoami", "approve", "deny", "pending", "run"] {
        assert_has(help.text(), &format!("/{name}"));
        assert_has(&menu, &format!("\"{name}\""));
    }
    w.settle().await;
    assert_lacks(&w.model.ever_saw(), "> /help");
}

async fn whoami_shows_ids_and_roles(w: World) {
    w.start("roles.gardener = ['$NET:1001']").await;
    let ann = w.command(ANN, HALL, "/whoami").await;
    assert_has(ann.text(), &format!("{}:1001", w.chat.network()));
    assert_has(ann.text(), &w.chat.chat_id(HALL).to_string());
    assert_has(ann.text(), "gardener");
    assert_lacks(w.command(BOB, HALL, "/whoami").await.text(), "gardener");
}

async fn new_clears_a_shared_session_for_an_admin_only(w: World) {
    w.start("").await;
    let old = w.say(ANN).answered().await;
    w.command(ANN, HALL, "/new").await;
    assert_has(&w.request(&w.settle().await).text(), &old.tag);
    w.command(ADMIN, HALL, "/new").await;
    assert_lacks(&w.request(&w.settle().await).text(), &old.tag);
}

async fn new_cancels_pending_cards(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.send_command(ADMIN, HALL, "/new").await;
    w.closed(&card).await;
    w.press(ADMIN, &card, "Approve").await;
    w.settle().await;
    assert!(w.door.calls().is_empty());
}

async fn stop_ends_ones_own_turn(w: World) {
    w.start(ALLOW).await;
    let latch = Latch::default();
    let stopped = w.say(ANN).model([latch.hold(), unlock("front")]).heard().await;
    w.command(ANN, HALL, "/stop").await;
    w.say(BOB).answered().await;
    latch.release();
    w.settle().await;
    assert_lacks(&w.ever_shown(), &stopped.answer);
    assert!(w.door.calls().is_empty());
}

async fn only_an_admin_stops_anothers_turn(w: World) {
    w.start("").await;
    let latch = Latch::default();
    let spared = w.say(ANN).model([latch.hold()]).heard().await;
    w.command(BOB, HALL, "/stop").await;
    latch.release();
    w.answer(&spared).await;

    w.say(ANN).model([Latch::default().hold()]).heard().await;
    w.command(ADMIN, HALL, "/stop").await;
    w.say(BOB).answered().await;
}

async fn run_posts_the_output_without_the_model(w: World) {
    w.start(ALLOW).await;
    w.send_command(ANN, HALL, r#"/run home__unlock_door {"door": "front"}"#).await;
    w.shown("The front door is unlocked").await;
    w.send_command(ANN, HALL, "/run home__unlock_door door=back").await;
    w.shown("The back door is unlocked").await;
    assert_eq!(w.door.unlocked(), ["front", "back"]);
    assert!(w.model.requests().is_empty());
}

async fn run_passes_through_the_gate(w: World) {
    w.start(&format!("{ASK}[[rules]]\ntools = ['{INTERCOM}']\naction = 'deny'")).await;
    for refused in ["home__intercom text=hello", "home__unlock_door {\"door\": 7}", "nonsense"] {
        w.command(ADMIN, HALL, &format!("/run {refused}")).await;
    }
    w.send_command(ANN, HALL, "/run home__unlock_door door=front").await;
    let card = w.until("a card", || w.cards().pop()).await;
    assert_has(card.text(), "door: \"front\"");
    assert!(w.door.calls().is_empty());
    w.press(ADMIN, &card, "Approve").await;
    w.shown("The front door is unlocked").await;
    assert_eq!(w.door.calls().len(), 1);
}
