//! Which calls run unasked, and which never run.

use serde_json::json;

use crate::support::*;

on_both!(
    an_allowed_call_runs_and_the_model_sees_its_result,
    a_tool_without_a_rule_is_neither_offered_nor_run,
    deny_beats_allow_in_either_order,
    ask_beats_allow,
    rights_follow_ids_and_not_names,
    a_platforms_badge_grants_a_role,
    a_pattern_must_match_the_whole_argument,
    a_rule_can_be_limited_to_a_chat,
    bad_arguments_never_reach_the_gate,
    an_invented_tool_gets_an_error,
);

const DENY: &str = "[[rules]]\ntools = ['home__unlock_door']\naction = 'deny'\n";

async fn an_allowed_call_runs_and_the_model_sees_its_result(w: World) {
    w.start(ALLOW).await;
    let question = w.say(ANN).model([unlock("front"), unlock("back")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front", "back"]);
    let request = w.request(&question);
    assert!(request.tools().contains(&UNLOCK.into()));
    assert_has(&request.said_by("tool")[0], "The front door is unlocked");
    assert_has(&request.said_by("tool")[1], "The back door is unlocked");
}

async fn a_tool_without_a_rule_is_neither_offered_nor_run(w: World) {
    w.start("[[rules]]\ntools = ['home__intercom']\naction = 'allow'").await;
    let question = w.say(ADMIN).model([unlock("front")]).answered().await;
    assert_eq!(w.request(&question).tools(), [INTERCOM]);
    assert!(w.door.calls().is_empty() && w.cards().is_empty());
}

async fn deny_beats_allow_in_either_order(w: World) {
    for rules in [[ALLOW, ASK, DENY], [DENY, ASK, ALLOW]] {
        w.start(&rules.concat()).await;
        w.say(ADMIN).model([unlock("front")]).answered().await;
        assert!(w.door.calls().is_empty() && w.cards().is_empty());
    }
}

async fn ask_beats_allow(w: World) {
    w.start(&[ALLOW, ASK].concat()).await;
    w.say(ANN).model([unlock("front")]).card().await;
    w.settle().await;
    assert!(w.door.calls().is_empty());
}

async fn rights_follow_ids_and_not_names(w: World) {
    w.start(&format!("{ALLOW}roles = ['admin']")).await;
    w.say(User::new(1077, ADMIN.name)).at(YARD).model([unlock("back")]).answered().await;
    w.say(ADMIN).model([unlock("front")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_platforms_badge_grants_a_role(w: World) {
    w.chat.ledger().lock().badged.push(ANN);
    w.start(&format!("roles.warden = ['{}']\n{ALLOW}roles = ['warden']", w.chat.badge())).await;
    w.say(ANN).model([unlock("front")]).answered().await;
    w.say(BOB).model([unlock("back")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_pattern_must_match_the_whole_argument(w: World) {
    w.start(&format!("{ALLOW}args = {{ door = 'front|back' }}")).await;
    let doors = ["frontier", "outback", "front\nvault", "back"];
    w.say(ANN).model(doors.map(unlock)).answered().await;
    assert_eq!(w.door.unlocked(), ["back"]);
}

async fn a_rule_can_be_limited_to_a_chat(w: World) {
    w.start(&format!("{ALLOW}chats = ['$YARD']")).await;
    let in_hall = w.say(ANN).model([unlock("front")]).answered().await;
    w.say(ANN).at(YARD).model([unlock("garden")]).answered().await;
    assert_eq!(w.door.unlocked(), ["garden"]);
    assert!(w.request(&in_hall).tools().is_empty());
}

async fn bad_arguments_never_reach_the_gate(w: World) {
    w.start(ASK).await;
    let bad = [json!({}), json!({"door": 7}), json!({"door": "front", "force": true}), json!([])];
    let question = w.say(ANN).model(bad.map(|it| call(UNLOCK, it))).answered().await;
    assert!(w.door.calls().is_empty() && w.cards().is_empty());
    let errors = w.request(&question).said_by("tool");
    assert_eq!(errors.len(), 4);
    assert_has(&errors[0], "door");
    assert_has(&errors[2], "force");
}

async fn an_invented_tool_gets_an_error(w: World) {
    w.start(ALLOW).await;
    let question = w.say(ANN).model([call("home__open_vault", json!({}))]).answered().await;
    assert_eq!(w.request(&question).said_by("tool").len(), 1);
    assert!(w.door.calls().is_empty());
}
