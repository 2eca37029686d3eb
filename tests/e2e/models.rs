//! Anthropic's API, and models that stand in for one another.

use serde_json::{Value, json};

use crate::support::anthropic::{Anthropic, Move};
use crate::support::*;

on!([telegram] anthropic_calls_a_tool_and_keeps_its_thinking_to_itself);
on!([telegram] thinking_is_dropped_once_the_persona_has_changed);
on!([telegram] anthropics_refusals_are_overcome);
on!([telegram] a_fallback_carries_on_in_the_middle_of_a_turn);
on!([telegram] wrong_fallbacks_are_config_mistakes);

const ALLOW: &str = "[[rules]]\ntools = ['home__*']\naction = 'allow'\n";

fn open_front() -> Move {
    Move::Call(UNLOCK, json!({"door": "front"}))
}

async fn start_with(w: &World, moves: impl IntoIterator<Item = Move>) -> Anthropic {
    let fake = Anthropic::start(moves).await;
    w.start(&format!("[model]\napi = 'anthropic'\nurl = '{}'\n{ALLOW}", fake.url)).await;
    fake
}

fn has_thinking(request: &Value) -> bool {
    request.to_string().contains(Anthropic::THOUGHT)
}

async fn anthropic_calls_a_tool_and_keeps_its_thinking_to_itself(w: World) {
    let fake = start_with(&w, [open_front(), Move::Say("It is open."), Move::Say("Hello.")]).await;
    w.say(ANN).send();
    w.shown("It is open.").await;
    w.say(BOB).send();
    w.shown("Hello.").await;

    assert_eq!(w.door.unlocked(), ["front"]);
    assert_lacks(&w.ever_shown(), Anthropic::THOUGHT);
    let requests = fake.requests();
    assert_eq!(Vec::from_iter(requests.iter().map(has_thinking)), [false, true, true]);
    for request in &requests {
        assert_eq!(request["system"], requests[0]["system"]);
        assert_has(&request["system"].to_string(), "cache_control");
        let newest = request["messages"].as_array().unwrap().last().unwrap();
        assert_has(&newest.to_string(), "cache_control");
    }
}

async fn thinking_is_dropped_once_the_persona_has_changed(w: World) {
    let fake = start_with(&w, [open_front(), Move::Say("It is open."), Move::Say("Hello.")]).await;
    w.say(ANN).send();
    w.shown("It is open.").await;
    w.install.write("persona/SOUL.md", "You keep bees.\n");
    w.restart().await;
    w.say(ANN).send();
    w.shown("Hello.").await;
    assert_eq!(Vec::from_iter(fake.requests().iter().map(has_thinking)), [false, true, false]);
}

async fn anthropics_refusals_are_overcome(w: World) {
    let moves = [
        Move::Fail(529, "Overloaded"),
        open_front(),
        Move::Fail(400, "Invalid `signature` in `thinking` block"),
        Move::Fail(400, "prompt is too long: 210000 tokens > 200000 maximum"),
        Move::Say("It is open."),
    ];
    let fake = start_with(&w, moves).await;
    w.say(ANN).send();
    w.shown("It is open.").await;
    assert_eq!(Vec::from_iter(fake.requests()[2..4].iter().map(has_thinking)), [true, false]);
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_fallback_carries_on_in_the_middle_of_a_turn(w: World) {
    let fake = Anthropic::start([Move::Say("The spare says it is open.")]).await;
    w.start(&format!(
        "model.fallback = ['lost']\n\
         [models.lost]\nurl = '{url}/nowhere'\nname = 'lost'\nfallback = ['spare']\n\
         [models.spare]\napi = 'anthropic'\nurl = '{url}/v1'\nname = 'spare'\nkey_env = 'MODEL_KEY'\n\
         {ALLOW}",
        url = fake.url
    ))
    .await;
    let question = w.say(ANN).model([unlock("front"), Reply::Status(401)]).send();
    w.shown("The spare says").await;
    assert_eq!(w.requests(&question).len(), 2);
    assert_has(&fake.requests()[0].to_string(), "The front door is unlocked");
    assert_has(&w.install.log(), "asking spare instead");
    assert_eq!(w.door.unlocked(), ["front"]);
    w.say(ANN).answered().await;
}

async fn wrong_fallbacks_are_config_mistakes(w: World) {
    let table = |name: &str, next: &str| {
        format!("[models.{name}]\nurl = '{}'\nname = 'm'\nfallback = [{next}]\n", w.model.url)
    };
    for (config, complaint) in [
        (table("spare", "") + &table("a", "'spair'"), "did you mean `spare`?"),
        (table("a", "'a'"), "lead back to it"),
        (table("a", "'b'") + &table("b", "'a'"), "lead back to it"),
        ("[models.a]\napi = 'anthropic'\nname = 'm'".into(), "needs a key"),
    ] {
        w.configure(&config);
        let checked = w.install.check().await;
        assert_eq!(checked.code, Some(2));
        assert_has(&checked.output, complaint);
    }
    w.configure(&(table("a", "'b', 'c'") + &table("b", "'c'") + &table("c", "")));
    assert_eq!(w.install.check().await.code, Some(0));
}
