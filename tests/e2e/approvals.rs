//! Cards, and who can settle them.

use serde_json::json;

use crate::support::*;

on_both!(
    approve_runs_the_call_on_the_card,
    deny_is_final,
    the_requester_may_deny_and_a_bystander_may_not,
    only_an_approvers_press_approves,
    many_presses_run_the_exact_call_once,
    two_cards_are_settled_separately,
    an_expired_card_runs_nothing,
    commands_list_and_settle_cards,
    an_id_counts_only_in_the_cards_chat,
    a_card_survives_a_crash,
    the_policy_is_checked_again_at_the_press,
    made_up_button_data_does_nothing,
);

async fn front_door_card(w: &World) -> Post {
    w.start(ASK).await;
    w.say(ANN).model([unlock("front")]).card().await
}

async fn assert_still_pending(w: &World) {
    w.settle().await;
    assert!(w.door.calls().is_empty());
    assert_eq!(w.cards().len(), 1);
}

async fn approve_runs_the_call_on_the_card(w: World) {
    let card = front_door_card(&w).await;
    assert_eq!(card.room, HALL);
    assert_has(card.text(), "unlock");
    assert_has(card.text(), "door: \"front\"");
    assert!(card.names(ANN) && card.button("Deny").is_some());
    assert_still_pending(&w).await;

    w.press(DEPUTY, &card, "Approve").await;
    let follow_up = w.prompted("The front door is unlocked").await;
    let note = follow_up.said_by("user").pop().unwrap();
    assert!(note.starts_with("Gateway note:"), "{note}");
    assert_eq!(w.shown("Noted").await.room, HALL);
    assert_eq!(w.door.unlocked(), ["front"]);
    let closed = w.closed(&card).await;
    assert_has(closed.text(), "door: \"front\"");
    assert!(closed.names(DEPUTY));
}

async fn deny_is_final(w: World) {
    let card = front_door_card(&w).await;
    w.press(ADMIN, &card, "Deny").await;
    w.closed(&card).await;
    w.shown("Noted").await;
    w.press(DEPUTY, &card, "Approve").await;
    w.settle().await;
    assert!(w.door.calls().is_empty());
}

async fn the_requester_may_deny_and_a_bystander_may_not(w: World) {
    let card = front_door_card(&w).await;
    w.press(BOB, &card, "Deny").await;
    assert_still_pending(&w).await;
    w.press(ANN, &card, "Deny").await;
    w.closed(&card).await;
    assert!(w.door.calls().is_empty());
}

async fn only_an_approvers_press_approves(w: World) {
    let card = front_door_card(&w).await;
    for user in [ANN, BOB, User::new(1077, ADMIN.name)] {
        w.press(user, &card, "Approve").await;
    }
    w.command(ANN, HALL, &format!("/approve {}", card.card_id())).await;
    w.say(ADMIN).text("ok, approved").replying_to(&card).answered().await;
    assert_still_pending(&w).await;
}

async fn many_presses_run_the_exact_call_once(w: World) {
    w.start(ASK).await;
    let door = "\"北门\" <b>&amp;</b> *x* ```\n\\ \u{200b}";
    let card = w.say(ANN).model([unlock(door)]).card().await;
    assert_lacks(card.text(), "\\ \u{200b}");
    for user in [ADMIN, ADMIN, DEPUTY] {
        w.chat.press(user, &card, card.button("Approve").unwrap());
    }
    w.shown("Noted").await;
    w.press(ADMIN, &card, "Approve").await;
    w.settle().await;
    assert_eq!(w.door.calls(), [json!({"tool": "unlock_door", "arguments": {"door": door}})]);
}

async fn two_cards_are_settled_separately(w: World) {
    let front = front_door_card(&w).await;
    let back = w.say(BOB).model([unlock("back")]).card().await;
    assert_ne!(front.card_id(), back.card_id());
    w.press(ADMIN, &back, "Approve").await;
    w.prompted("The back door is unlocked").await;
    assert_eq!(w.door.unlocked(), ["back"]);
    w.press(ADMIN, &front, "Approve").await;
    w.prompted("The front door is unlocked").await;
    assert_eq!(w.door.unlocked(), ["back", "front"]);
}

async fn an_expired_card_runs_nothing(w: World) {
    w.start(&format!("approvals.timeout = '3s'\n{ASK}")).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    assert_has(&w.closed(&card).await.text().to_lowercase(), "expired");
    w.press(ADMIN, &card, "Approve").await;
    w.settle().await;
    assert!(w.door.calls().is_empty());
}

async fn commands_list_and_settle_cards(w: World) {
    let front = front_door_card(&w).await;
    let back = w.say(BOB).model([unlock("back")]).card().await;
    let list = w.command(ADMIN, HALL, "/pending").await;
    assert_has(list.text(), &front.card_id());
    assert_has(list.text(), &back.card_id());

    w.send_command(ADMIN, HALL, &format!("/deny {}", back.card_id())).await;
    w.closed(&back).await;
    w.send_command(ADMIN, HALL, &format!("/approve {}", front.card_id())).await;
    w.prompted("The front door is unlocked").await;
    w.settle().await;
    assert_eq!(w.door.unlocked(), ["front"]);
    assert_lacks(w.command(ADMIN, HALL, "/pending").await.text(), &front.card_id());
}

async fn an_id_counts_only_in_the_cards_chat(w: World) {
    let card = front_door_card(&w).await;
    assert_lacks(w.command(ADMIN, YARD, "/pending").await.text(), &card.card_id());
    w.command(ADMIN, YARD, &format!("/approve {}", card.card_id())).await;
    assert_still_pending(&w).await;
}

async fn a_card_survives_a_crash(w: World) {
    let card = front_door_card(&w).await;
    w.settle().await;
    w.restart().await;
    assert_still_pending(&w).await;
    w.press(ADMIN, &card, "Approve").await;
    w.prompted("The front door is unlocked").await;
    w.closed(&card).await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn the_policy_is_checked_again_at_the_press(w: World) {
    let card = front_door_card(&w).await;
    w.settle().await;
    w.start(&format!("{ASK}[[rules]]\ntools = ['{UNLOCK}']\naction = 'deny'")).await;
    w.press(ADMIN, &card, "Approve").await;
    w.settle().await;
    assert!(w.door.calls().is_empty());
}

async fn made_up_button_data_does_nothing(w: World) {
    let card = front_door_card(&w).await;
    let other_id = card.button("Approve").unwrap().replace(&card.card_id(), "0000000000");
    for data in ["", "approve", "é:é:é", &other_id] {
        w.chat.press(ADMIN, &card, data);
    }
    assert_still_pending(&w).await;
}
