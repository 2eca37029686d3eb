//! Not asking twice, and `/pause`.

use crate::support::*;

on_both!(
    a_grant_covers_one_call_of_one_person_in_one_session,
    a_grant_is_listed_and_revoked,
    a_grant_falls_with_its_grantors_role,
    a_repeat_joins_its_card,
    pause_stops_everything_across_a_restart,
);

/// Lets Ann unlock the front door in the hall, which she then has done once. Returns the grant's id.
async fn grant(w: &World) -> String {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.press(DEPUTY, &card, "Allow for 1 hour").await;
    w.shown("Noted").await;
    w.settle().await;
    card.card_id()
}

async fn a_grant_covers_one_call_of_one_person_in_one_session(w: World) {
    grant(&w).await;
    w.restart().await;
    w.say(ANN).model([unlock("front")]).answered().await;
    w.say(ANN).model([unlock("back")]).card().await;
    w.say(BOB).model([unlock("front")]).card().await;
    w.say(ANN).at(YARD).model([unlock("front")]).card().await;
    assert_eq!(w.door.unlocked(), ["front", "front"]);
}

async fn a_grant_is_listed_and_revoked(w: World) {
    let id = grant(&w).await;
    assert_lacks(w.command(ANN, YARD, "/grants").await.text(), &id);
    assert_has(w.command(BOB, HALL, &format!("/revoke {id}")).await.text(), "needs the role");
    assert_has(w.command(ANN, HALL, "/grants").await.text(), &id);
    assert_has(w.command(ADMIN, HALL, &format!("/revoke {id}")).await.text(), "Revoked");
    w.say(ANN).model([unlock("front")]).card().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_grant_falls_with_its_grantors_role(w: World) {
    grant(&w).await;
    w.start(&format!("roles.admin = ['$NET:1101']\n{ASK}")).await;
    w.say(ANN).model([unlock("front")]).card().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_repeat_joins_its_card(w: World) {
    w.start(ASK).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.say(ANN).model([unlock("front")]).send();
    w.shown("already waiting").await;
    assert_eq!(w.cards().len(), 1);
    w.press(ADMIN, &card, "Approve").await;
    w.shown("Noted").await;
    w.settle().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn pause_stops_everything_across_a_restart(w: World) {
    grant(&w).await;
    let card = w.say(BOB).model([unlock("back")]).card().await;
    assert_has(w.command(ADMIN, YARD, "/pause").await.text(), "paused");
    w.closed(&card).await;
    w.settle().await;

    w.start(ALLOW).await;
    w.press(ADMIN, &card, "Approve").await;
    let refused = w.say(ADMIN).model([unlock("side")]).answered().await;
    assert_has(w.request(&refused).said_by("tool").last().unwrap(), "paused");
    assert_eq!(w.door.unlocked(), ["front"]);
    assert_has(w.command(ADMIN, HALL, "/grants").await.text(), "Nothing");
    w.command(ADMIN, HALL, "/resume").await;
    w.say(ADMIN).model([unlock("side")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front", "side"]);
}
