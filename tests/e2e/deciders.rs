//! Who decides: voices, quorums, cards from DMs, pings, and rights to commands.

use serde_json::json;

use crate::support::*;

on_both!(
    a_guests_voice_makes_an_admin_confirm,
    solo_has_one_voice,
    outside_text_steers_no_tool_that_excepts_it,
    a_quorum_counts_distinct_people_but_not_the_requester,
    each_ask_rule_must_be_met,
    a_card_from_a_dm_goes_to_the_approvals_chat,
    without_that_chat_a_dm_settles_only_its_own_cards,
    a_card_pings_its_approvers_alone,
    a_blocked_approver_can_do_nothing,
    the_config_sets_who_may_give_a_command,
);

async fn assert_nothing_ran(w: &World) {
    w.settle().await;
    assert!(w.door.calls().is_empty());
}

async fn a_guests_voice_makes_an_admin_confirm(w: World) {
    w.start(&format!("{ALLOW}roles = ['admin']")).await;
    w.say(ANN).answered().await;
    let card = w.say(ADMIN).model([unlock("front")]).card().await;
    assert!(card.names(ANN));
    w.press(DEPUTY, &card, "Approve").await;
    assert_nothing_ran(&w).await;
    w.press(ADMIN, &card, "Approve").await;
    w.prompted("The front door is unlocked").await;
}

async fn solo_has_one_voice(w: World) {
    w.start(&format!("{ALLOW}roles = ['admin']")).await;
    let guest = w.say(ANN).answered().await;
    let (tag, _) = w.model.script([unlock("front")]);
    w.send_command(ADMIN, HALL, &format!("/solo {tag}")).await;
    assert_lacks(&w.prompted("The front door is unlocked").await.text(), &guest.tag);
}

async fn outside_text_steers_no_tool_that_excepts_it(w: World) {
    w.start(&format!("mcp.home.trusted = false\n{ALLOW}except = ['outside']")).await;
    let calls = [call(INTERCOM, json!({"text": "hello"})), unlock("front")];
    assert_has(w.say(ANN).model(calls).card().await.text(), "outside text");
    assert_eq!((w.door.calls().len(), w.door.unlocked().len()), (1, 0));
}

async fn a_quorum_counts_distinct_people_but_not_the_requester(w: World) {
    let admins = "roles.admin = ['$NET:1001', '$NET:1101', '$NET:1102']";
    w.start(&format!("{admins}\n{ASK}quorum = 2\nself_approve = false")).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    assert!(card.button("Allow for 1 hour").is_none());
    for user in [ANN, ADMIN, ADMIN] {
        w.press(user, &card, "Approve").await;
    }
    assert_nothing_ran(&w).await;
    w.press(DEPUTY, &card, "Approve").await;
    w.prompted("The front door is unlocked").await;
}

async fn each_ask_rule_must_be_met(w: World) {
    w.start(&format!("roles.warden = ['$NET:1002']\n{ASK}{}", ASK.replace("admin", "warden")))
        .await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.press(ADMIN, &card, "Allow for 1 hour").await;
    w.press(ADMIN, &card, "Approve").await;
    w.press(DEPUTY, &card, "Approve").await;
    assert_nothing_ran(&w).await;
    w.press(BOB, &card, "Approve").await;
    w.prompted("The front door is unlocked").await;
}

async fn a_card_from_a_dm_goes_to_the_approvals_chat(w: World) {
    w.start(&format!("access.dm = ['everyone']\napprovals.chat = '$YARD'\n{ASK}")).await;
    let card = w.say(ANN).at(ANN.dm()).text("in confidence").model([unlock("front")]).card().await;
    assert_eq!(card.room, YARD);
    assert_lacks(card.text(), "in confidence");
    assert_eq!(w.shown("its arguments are shown").await.room, ANN.dm());
    w.press(ADMIN, &card, "Approve").await;
    assert_eq!(w.shown("Noted").await.room, ANN.dm());
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn without_that_chat_a_dm_settles_only_its_own_cards(w: World) {
    w.start(&format!("access.dm = ['everyone']\n{ASK}")).await;
    let refused = w.say(ANN).at(ANN.dm()).model([unlock("front")]).answered().await;
    assert_has(&w.request(&refused).said_by("tool")[0], "[BLOCKED]");
    assert!(w.cards().is_empty());
    let card = w.say(ADMIN).at(ADMIN.dm()).model([unlock("front")]).card().await;
    assert_eq!(card.room, ADMIN.dm());
}

async fn a_card_pings_its_approvers_alone(w: World) {
    w.start(&format!("{ASK}self_approve = false")).await;
    w.say(ANN).answered().await;
    let card = w.say(ADMIN).model([unlock("@everyone <@1002> @bobby")]).card().await;
    let [ping] = card.latest().pings.as_slice() else { panic!("{card:?}") };
    assert_has(ping, &DEPUTY.id.to_string());
}

async fn a_blocked_approver_can_do_nothing(w: World) {
    w.start(&format!("roles.muted = ['$NET:1102']\naccess.blocked = ['muted']\n{ASK}")).await;
    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.press(DEPUTY, &card, "Approve").await;
    for line in [&format!("/approve {}", card.card_id()), "/pause"] {
        w.send_command(DEPUTY, HALL, line).await;
    }
    assert_nothing_ran(&w).await;
    assert_eq!(w.cards().len(), 1);
}

async fn the_config_sets_who_may_give_a_command(w: World) {
    w.start(&format!("commands = {{ run = ['admin'], pause = ['everyone'] }}\n{ALLOW}")).await;
    for line in ["/run home__unlock_door front", "/resume"] {
        assert_has(w.command(ANN, HALL, line).await.text(), "needs the role");
    }
    assert_nothing_ran(&w).await;
    assert_has(w.command(ANN, HALL, "/pause").await.text(), "paused");
}
