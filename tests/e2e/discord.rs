//! What only Discord has: components, intents, and roles that a card must notify.

use serde_json::json;

use crate::support::discord::payload::{self, ROLE};
use crate::support::*;

on!([discord] the_text_of_a_quoted_component_is_outside_text);
on!([discord] the_message_content_intent_can_be_left_out);
on!([discord] doctor_names_an_approving_role_that_no_card_can_notify);

const MESSAGE_CONTENT: u64 = 1 << 15;

async fn the_text_of_a_quoted_component_is_outside_text(w: World) {
    w.start(&format!("{ALLOW}\nexcept = ['outside']")).await;
    let alert = w.chat.ledger().lock().add(OTHER_BOT, HALL, None, Version::plain(""));
    let container =
        json!({"type": 17, "components": [{"type": 10, "content": "The cellar floods"}]});
    let alert = payload::with(payload::message(&alert), json!({"components": [container]}));

    let (tag, _) = w.model.script(vec![unlock("cellar")]);
    let reply = w.chat.ledger().lock().add(ADMIN, HALL, None, Version::plain(&tag));
    let reply = payload::message_event(&w.chat.ledger().lock(), &reply, true);
    let quoting = json!({"type": 19, "referenced_message": alert});
    w.chat.raw_event("MESSAGE_CREATE", payload::with(reply, quoting));

    assert_has(&w.prompted("The cellar floods").await.text(), "forwarded in message");
    w.until("a card", || w.cards().pop()).await;
}

async fn the_message_content_intent_can_be_left_out(w: World) {
    for (config, asked) in [("", MESSAGE_CONTENT), ("discord.message_content = false", 0)] {
        w.start(config).await;
        w.say(ANN).answered().await;
        let calls = w.calls(Op::Other);
        let intents =
            calls.iter().rev().find_map(|it| it.name.strip_prefix("IDENTIFY with intents "));
        assert_eq!(intents.unwrap().parse::<u64>().unwrap() & MESSAGE_CONTENT, asked);
    }
}

async fn doctor_names_an_approving_role_that_no_card_can_notify(w: World) {
    let rule = "[[rules]]\ntools = ['file_write']\naction = 'ask'\napprovers = ['wardens']";
    for (rule, is_named) in [("", false), (rule, true)] {
        w.configure(&format!("roles.wardens = ['discord-role:{ROLE}']\n{rule}"));
        let output = w.install.run(&["doctor"], "").await.output;
        assert_eq!(output.contains("cannot notify @Wardens"), is_named, "{output}");
    }
}
