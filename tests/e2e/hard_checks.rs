//! Validators, changed MCP tools, and `send_message`.

use serde_json::json;

use crate::support::*;

on!([telegram] a_schema_blocks_and_the_model_is_told_why);
on!([telegram] a_command_judges_before_the_card_and_again_after_it);
on!([telegram] a_validator_that_cannot_run_blocks);
on!([telegram] a_changed_tool_asks_admins_until_it_is_accepted);
on_both!(a_message_to_another_audience_always_asks, a_sent_message_passes_the_reply_checks);

const SEND: &str = "[[rules]]\ntools = ['send_message']\naction = 'allow'\n";

fn validated(validator: &str, rule: &str) -> String {
    format!("validators.mine = {{ {validator} }}\n{rule}\nvalidators = ['mine']\n")
}

async fn a_schema_blocks_and_the_model_is_told_why(w: World) {
    w.install.write("config/door.json", r#"{"properties": {"door": {"maxLength": 5}}}"#);
    // A second rule that allows the same call is no way round.
    w.start(&(validated("schema = 'door.json'", ALLOW) + ALLOW)).await;
    let question = w.say(ADMIN).model([unlock("cellar"), unlock("front")]).answered().await;
    let told = &w.request(&question).said_by("tool")[0];
    assert!(told.starts_with("[BLOCKED]") && told.contains("longer than 5"), "{told}");
    assert_has(
        w.command(ADMIN, HALL, &format!("/run {UNLOCK} cellar")).await.text(),
        "longer than 5",
    );
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_command_judges_before_the_card_and_again_after_it(w: World) {
    let script = "if grep -q vault || [ -e night ]; then echo \"not now$MODEL_KEY.\"; exit 1; fi";
    w.install.write("config/judge.sh", script);
    w.start(&validated("command = ['sh', 'judge.sh']", ASK)).await;
    let question = w.say(ANN).model([unlock("vault")]).answered().await;
    assert_has(&w.request(&question).text(), "validator mine: not now.");
    assert!(w.cards().is_empty());

    let card = w.say(ANN).model([unlock("front")]).card().await;
    w.install.write("config/night", "");
    w.press(ADMIN, &card, "Approve").await;
    w.shown("not now").await;
    assert!(w.door.calls().is_empty());
}

async fn a_validator_that_cannot_run_blocks(w: World) {
    for (validator, why) in [
        ("command = ['./missing']", "cannot be run"),
        ("command = ['sleep', '60'], timeout = '1s'", "no verdict"),
    ] {
        w.start(&validated(validator, ALLOW)).await;
        let question = w.say(ANN).model([unlock("front")]).answered().await;
        assert_has(&w.request(&question).text(), why);
    }
    assert!(w.door.calls().is_empty());
    w.configure(&format!("{ALLOW}\nvalidators = ['nobody']"));
    assert_has(&w.install.check().await.output, "there is no validator `nobody`");
}

async fn a_changed_tool_asks_admins_until_it_is_accepted(w: World) {
    w.start(ALLOW).await;
    w.say(ANN).model([unlock("first")]).answered().await;
    w.settle().await;
    w.install.kill();
    // To the gateway, an old pin that differs is the same as a new description that does.
    let database = w.install.database();
    let sql =
        "UPDATE pins SET accepted = json_set(accepted, '$.description', 'Knock') WHERE tool = ?";
    assert_eq!(database.execute(sql, [UNLOCK]), Ok(1));
    w.restart().await;

    let card = w.say(ANN).model([unlock("second")]).card().await;
    assert_has(card.text(), "has changed");
    assert!(card.button("Allow for 1 hour").is_none());
    assert_has(&w.install.log(), "doorkeep mcp accept home");
    w.press(ANN, &card, "Approve").await;
    assert_has(&w.install.run(&["mcp", "list"], "").await.output, "Knock");

    assert_eq!(w.install.run(&["mcp", "accept", "home"], "").await.code, Some(0));
    w.say(ANN).model([unlock("third")]).answered().await;
    assert_eq!(w.door.unlocked(), ["first", "third"]);
}

async fn a_message_to_another_audience_always_asks(w: World) {
    w.start(SEND).await;
    w.say(ANN).at(YARD).answered().await;
    let yard = format!("{}:{}", w.chat.network(), w.chat.chat_id(YARD));
    let send = call("send_message", json!({"chat": yard, "text": "<think>hm</think>Tea is ready"}));
    let card = w.say(ANN).model([send]).card().await;
    assert_has(card.text(), "text: \"Tea is ready\"");
    assert!(card.button("Allow for 1 hour").is_none());
    w.press(ANN, &card, "Approve").await;
    let in_yard = || w.posts_with("Tea is ready").into_iter().find(|post| post.room == YARD);
    w.settle().await;
    assert!(in_yard().is_none());
    w.press(ADMIN, &card, "Approve").await;
    w.until("the message", in_yard).await;
}

async fn a_sent_message_passes_the_reply_checks(w: World) {
    w.start(SEND).await;
    let texts = ["I am Ann.", World::MODEL_KEY, "Hear me, @everyone"];
    w.say(ANN)
        .model(texts.map(|text| call("send_message", json!({"text": text}))))
        .answered()
        .await;
    assert!(w.shown("Hear me").await.latest().pings.is_empty());
    assert_lacks(&w.ever_shown(), texts[0]);
    assert_lacks(&w.ever_shown(), texts[1]);
}
