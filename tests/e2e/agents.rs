//! An outside agent behind `api = "acp"`; see `examples/echo_agent.rs`.

use std::fs::{self, File};
use std::path::Path;

use serde_json::Value;

use crate::support::*;

on!([telegram] each_session_has_an_agent_that_is_told_only_what_is_new);
on_both!(a_request_for_permission_becomes_a_card);
on!([telegram] a_request_that_the_agent_gives_up_is_withdrawn);
#[cfg(target_os = "linux")]
on!([telegram] an_agent_that_is_left_waiting_is_ended);
on!([telegram] a_request_is_judged_by_what_was_announced_or_else_refused);
on!([telegram] a_call_that_changes_under_its_card_is_refused);
on!([telegram] a_stop_cancels_the_turn_and_its_open_request);
on!([telegram] a_command_outlives_neither_a_stop_nor_the_gateway);
on!([telegram] each_message_is_a_paragraph);
on!([telegram] the_text_before_a_refusal_is_discarded);
on!([telegram] an_agent_that_cannot_begin_is_explained);
on!([telegram] our_tools_are_offered_behind_the_gate);
on!([telegram] a_slip_is_kept_from_the_chat_and_from_the_next_agent);
on!([telegram] the_config_must_own_up_to_ungated_tools);

const PERMISSION: &str = "[[rules]]\ntools = ['agent_execute']\nargs = { command = 'rm .*' }\naction = 'ask'\napprovers = ['admin']";

fn agent(rest: &str) -> String {
    let program = Path::new(env!("CARGO_BIN_EXE_doorkeep")).with_file_name("examples/echo_agent");
    format!(
        "model = {{ api = 'acp', command = [{program:?}, 'prompts.jsonl'], ungated_tools = true }}\n{rest}"
    )
}

async fn hear(w: &World, who: User, room: Room) -> Question {
    let question = w.say(who).at(room).send();
    w.shown(&format!("Heard {}", question.tag)).await;
    question
}

/// Each with the agent that got it.
fn prompts(w: &World) -> Vec<(Value, String)> {
    let log = fs::read_to_string(w.install.path("config/prompts.jsonl")).unwrap();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.map(|line| (line["agent"].clone(), line["prompt"].as_str().unwrap().to_owned())).collect()
}

async fn each_session_has_an_agent_that_is_told_only_what_is_new(w: World) {
    w.start(&agent("")).await;
    let first = hear(&w, ANN, HALL).await;
    let second = hear(&w, BOB, HALL).await;
    hear(&w, ANN, YARD).await;
    w.restart().await;
    hear(&w, ANN, HALL).await;
    let [opening, next, elsewhere, replayed] = &prompts(&w)[..] else { panic!("not four prompts") };
    assert_has(&opening.1, "Your name is Juniper");
    let (stamp, message) = next.1.split_once('\n').unwrap();
    assert_has(stamp, "Gateway note: the next message");
    assert_eq!(message, format!("Message from user \"Bob\" (id 1002):\n> {}", second.tag));
    assert_eq!(next.0, opening.0);
    assert!(elsewhere.0 != opening.0 && !elsewhere.1.contains(&first.tag));
    assert_has(&replayed.1, &format!("you answered:\n> Heard {}", first.tag));
}

async fn a_request_for_permission_becomes_a_card(w: World) {
    w.start(&agent(PERMISSION)).await;
    for (button, option) in [("Approve", "allow_once"), ("Deny", "reject_once")] {
        let card = w.say(ANN).text("PERMIT").card().await;
        assert_has(card.text(), "command: \"rm old.txt\"");
        w.press(ADMIN, &card, button).await;
        w.shown(option).await;
    }
    w.start(&agent("")).await;
    w.say(ADMIN).text("PERMIT").send();
    w.until("a refusal without a rule", || w.posts_with("reject_once").get(1).cloned()).await;
}

async fn a_request_that_the_agent_gives_up_is_withdrawn(w: World) {
    w.start(&agent(PERMISSION)).await;
    let card = w.say(ANN).text("IMPATIENT").card().await;
    assert_has(w.closed(&card).await.text(), "did not run");
    w.shown("Never mind").await;
}

async fn a_request_is_judged_by_what_was_announced_or_else_refused(w: World) {
    let allow = "[[rules]]\ntools = ['agent_*']\naction = 'allow'\n";
    let deny = "[[rules]]\ntools = ['agent_execute']\naction = 'deny'\n";
    w.start(&agent(allow)).await;
    w.say(ANN).text("PERMIT").send();
    w.shown("allow_once").await;
    w.say(ANN).text("BLIND").send();
    w.shown("reject_once").await;
    assert_has(&w.install.log(), "without saying for what");

    w.start(&agent(&format!("{allow}{deny}"))).await;
    w.say(ANN).text("PERMIT").send();
    w.until("the second refusal", || w.posts_with("reject_once").get(1).cloned()).await;
}

async fn a_call_that_changes_under_its_card_is_refused(w: World) {
    w.start(&agent(PERMISSION)).await;
    let card = w.say(ANN).text("FICKLE").card().await;
    w.install.write("config/change", "");
    assert_has(w.closed(&card).await.text(), "did not run");
    w.shown("reject_once").await;
}

async fn a_stop_cancels_the_turn_and_its_open_request(w: World) {
    w.start(&agent(PERMISSION)).await;
    w.say(ANN).text("PERMIT").card().await;
    w.command(ANN, HALL, "/stop").await;
    let heard = || fs::read_to_string(w.install.path("config/heard.jsonl")).unwrap();
    w.until("the answer", || heard().contains(r#""outcome":"cancelled""#).then_some(())).await;
    assert_has(heard().lines().nth_back(1).unwrap(), "session/cancel");
}

async fn a_command_outlives_neither_a_stop_nor_the_gateway(w: World) {
    w.start(&agent("")).await;
    let busy = w.install.path("config/busy");
    for is_shutdown in [false, true] {
        w.say(ANN).text("STUBBORN").send();
        let lock = w.until("the command", || File::open(&busy).ok()).await;
        assert!(lock.try_lock().is_err());
        fs::remove_file(&busy).unwrap();
        if is_shutdown {
            w.install.signal("TERM");
        } else {
            w.command(ANN, HALL, "/stop").await;
        }
        w.until("the command to end", || lock.try_lock().ok()).await;
    }
}

async fn each_message_is_a_paragraph(w: World) {
    w.start(&agent("")).await;
    w.say(ANN).text("RAMBLE").send();
    assert_eq!(w.shown("Three.").await.text(), "One more.\n\nTwo.\n\nThree.");
}

async fn the_text_before_a_refusal_is_discarded(w: World) {
    w.start(&agent("")).await;
    w.notice(&w.say(ANN).text("REFUSE").send()).await;
    hear(&w, BOB, HALL).await;
    assert!(w.posts_with("Half a recipe").is_empty());
    assert_lacks(&prompts(&w).pop().unwrap().1, "Half a recipe");
}

async fn an_agent_that_cannot_begin_is_explained(w: World) {
    for (quirk, cause) in [("newer", "speaks version 2"), ("signed-out", "Log in (Run echo login)")]
    {
        let env = format!("env.QUIRK = '{quirk}', ungated_tools");
        w.start(&agent("").replace("ungated_tools", &env)).await;
        w.notice(&w.say(ANN).send()).await;
        assert_has(&w.install.log(), cause);
    }
    assert!(!w.install.path("config/prompts.jsonl").exists());
}

async fn our_tools_are_offered_behind_the_gate(w: World) {
    w.start(&agent(&format!("{ALLOW}\nroles = ['admin']"))).await;
    w.say(ADMIN).text("UNLOCK").send();
    w.shown("The front door is unlocked").await;
    w.say(ANN).text("UNLOCK").send();
    w.shown("[BLOCKED]").await;
    let card = w.say(ADMIN).text("UNLOCK").card().await;
    w.shown("waits for approval").await;
    assert_eq!(w.door.unlocked().len(), 1);
    w.press(ADMIN, &card, "Approve").await;
    w.shown("Heard unlocked").await;
}

async fn a_slip_is_kept_from_the_chat_and_from_the_next_agent(w: World) {
    w.start(&agent("")).await;
    let question = w.say(ANN).text("SLIP").send();
    w.notice(&question).await;
    hear(&w, BOB, HALL).await;
    let prompts = prompts(&w);
    let (agent, prompt) = prompts.last().unwrap();
    assert!(*agent != prompts[0].0 && !prompt.contains("I am Ann"));
    assert_lacks(&w.ever_shown(), "I am Ann");
}

async fn the_config_must_own_up_to_ungated_tools(w: World) {
    w.configure(&agent("").replace(", ungated_tools = true", ""));
    let refused = w.install.check().await;
    assert_eq!(refused.code, Some(2));
    assert_has(&refused.output, "ungated_tools = true");
}

#[cfg(target_os = "linux")]
async fn an_agent_that_is_left_waiting_is_ended(w: World) {
    w.start(&agent(PERMISSION)).await;
    w.say(ANN).text("PERMIT").card().await;
    let process = Path::new("/proc").join(prompts(&w)[0].0.to_string());
    assert!(process.exists());
    w.command(ANN, HALL, "/stop").await;
    w.until("the agent to end", || (!process.exists()).then_some(())).await;
}
