//! Clean replay, and voices that leave. A replay takes the next scripted reply of its question.

use serde_json::json;

use crate::support::*;

on_both!(
    a_matching_replay_spares_the_press,
    a_replay_that_differs_gives_each_call_a_card,
    a_tool_grant_needs_a_replay_among_other_voices,
);
on!([telegram] a_replay_must_make_the_whole_round);
on!([telegram] a_later_round_sees_the_calls_that_matched);
on!([telegram] a_free_argument_runs_as_first_written_and_stays_out_of_later_replays);
on!([telegram] a_replay_can_be_turned_off);
on!([telegram] a_replay_lets_an_admin_change_a_note);
on!([telegram] a_voice_leaves_only_if_nothing_was_written_after_it);
on!([telegram] a_failed_look_up_is_made_again);

const FOR_ADMINS: &str = "chats.'$HALL'.listen = true\n[[rules]]\ntools = ['home__*', 'file_write', 'memory_*']\naction = 'allow'\nroles = ['admin']\n";

fn chatter(w: &World) -> Question {
    w.say(ANN).without_mention().send()
}

fn unlock_both(doors: [&str; 2]) -> Reply {
    Reply::Calls(doors.map(|door| (UNLOCK.into(), json!({"door": door}))).into())
}

async fn a_matching_replay_spares_the_press(w: World) {
    w.start(FOR_ADMINS).await;
    let quoted = chatter(&w);
    let asked = w
        .say(ADMIN)
        .replying_to(&quoted.post)
        .model([unlock("front"), unlock("front")])
        .answered()
        .await;
    assert_eq!(w.door.unlocked(), ["front"]);

    let [first, replay, _] = w.requests(&asked).try_into().unwrap();
    assert_eq!(
        (&replay.body["tools"], replay.said_by("system")),
        (&first.body["tools"], first.said_by("system"))
    );
    for chosen in [&quoted.tag, ANN.name, TITLES[0]] {
        assert_has(&first.text(), chosen);
        assert_lacks(&replay.body.to_string(), chosen);
    }
    assert_has(
        &replay.text(),
        &format!("message {}, which the user with id 1001 wrote", quoted.post.id),
    );
    assert_has(&w.install.run(&["audit", "list"], "").await.output, "replay");
    let spent = format!("{} /", 3 * Model::TOKENS);
    assert_has(w.command(ADMIN, HALL, "/status").await.text(), &spent);
}

async fn a_replay_that_differs_gives_each_call_a_card(w: World) {
    w.start(FOR_ADMINS).await;
    chatter(&w);
    let replies = [unlock_both(["front", "vault"]), unlock_both(["front", "unseen"])];
    let asked = w.say(ADMIN).model(replies).send();
    let cards = w.until("two cards", || Some(w.cards()).filter(|it| it.len() == 2)).await;
    assert_has(cards[0].text(), "words from Ann");
    assert_eq!(w.requests(&asked).len(), 2);
    w.settle().await;
    assert!(w.door.calls().is_empty());
    assert_lacks(&(w.ever_shown() + &w.model.requests().pop().unwrap().body.to_string()), "unseen");
}

async fn a_replay_must_make_the_whole_round(w: World) {
    w.start(FOR_ADMINS).await;
    chatter(&w);
    w.say(ADMIN).model([unlock("front"), unlock_both(["front", "back"])]).card().await;
    w.say(ADMIN).model([unlock("side"), Reply::Status(500)]).card().await;
    assert!(w.door.calls().is_empty());
}

async fn a_later_round_sees_the_calls_that_matched(w: World) {
    w.start(&format!("mcp.home.trusted = false\n{FOR_ADMINS}")).await;
    let listen = call(INTERCOM, json!({"text": "hello"}));
    let replies = [listen, unlock("front"), unlock("front"), unlock("back"), unlock("back")];
    let asked = w.say(ADMIN).model(replies).answered().await;
    assert_eq!(w.door.unlocked(), ["front", "back"]);
    let replay = &w.requests(&asked)[4];
    assert_has(&replay.body.to_string(), "front");
    assert_eq!(replay.said_by("tool"), ["It ran. Its result is left out."; 2]);
}

async fn a_free_argument_runs_as_first_written_and_stays_out_of_later_replays(w: World) {
    w.start(&format!("{FOR_ADMINS}free_args = ['text']")).await;
    chatter(&w);
    let write = |path: &str, text: &str| call("file_write", json!({"path": path, "text": text}));
    w.say(ADMIN)
        .model([write("climb/../a.md", "planted"), write("a.md", "plain")])
        .answered()
        .await;
    let file = format!("config/data/workspaces/telegram_{}/a.md", w.chat.chat_id(HALL));
    assert_eq!(std::fs::read_to_string(w.install.path(&file)).unwrap(), "planted");

    w.say(ADMIN).model([write("b.md", "same"), write("c.md", "same")]).card().await;
    let replay = w.model.requests().pop().unwrap().body.to_string();
    assert_has(&replay, "a.md");
    ["climb", "planted", "plain"].iter().for_each(|word| assert_lacks(&replay, word));
}

async fn a_replay_can_be_turned_off(w: World) {
    w.start(&format!("approvals.replay = false\n{FOR_ADMINS}")).await;
    chatter(&w);
    w.say(ADMIN).model([unlock("front"), unlock("front")]).card().await;
    assert_eq!(w.model.requests().len(), 1);
}

async fn a_replay_lets_an_admin_change_a_note(w: World) {
    w.start("[[rules]]\ntools = ['memory_*']\naction = 'allow'").await;
    w.say(ANN).model([call("memory_add", json!({"text": "Tea is at four."}))]).answered().await;
    w.say(BOB).answered().await;
    let remove = call("memory_remove", json!({"id": 1}));
    w.say(ADMIN).model([remove.clone(), remove]).answered().await;
    assert_has(w.command(ADMIN, HALL, "/memory").await.text(), "no notes");
}

async fn a_tool_grant_needs_a_replay_among_other_voices(w: World) {
    w.start(&format!("{ASK}grant = 'tool'\nargs.door = 'shed.*'\n{ASK}args.door = 'vault'")).await;
    let card = w.say(ANN).model([unlock("shed 1")]).card().await;
    w.press(ADMIN, &card, "Allow tool for 1 hour").await;
    w.shown("Noted").await;
    w.say(ANN).model([unlock("shed 2")]).answered().await;
    assert_has(w.command(ANN, HALL, "/grants").await.text(), "any arguments");
    assert!(w.say(ANN).model([unlock("vault")]).card().await.button("Allow for 1 hour").is_some());

    w.say(BOB).answered().await;
    w.say(ANN).model([unlock("shed 3"), unlock("shed 3")]).answered().await;
    w.say(ANN).model([unlock("shed 4"), unlock("shed 5")]).card().await;
    assert_eq!(w.door.unlocked(), ["shed 1", "shed 2", "shed 3"]);
}

async fn a_voice_leaves_only_if_nothing_was_written_after_it(w: World) {
    w.start(&format!("approvals.replay = false\n{FOR_ADMINS}")).await;
    let answer = w.answer(&w.say(ANN).answered().await).await;
    w.command(ANN, HALL, "/forget").await;
    w.say(ADMIN).model([unlock("front")]).answered().await;
    // The answer is still in the chat, and a quote of it brings her voice back.
    w.say(ADMIN).replying_to(&answer).model([unlock("back")]).card().await;

    w.command(ADMIN, HALL, "/new").await;
    w.say(BOB).without_mention().send();
    w.say(ADMIN).answered().await;
    w.command(BOB, HALL, "/forget").await;
    w.say(ADMIN).model([unlock("side")]).card().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}

async fn a_failed_look_up_is_made_again(w: World) {
    w.chat.ledger().lock().badged.push(BOB);
    let roles = format!("roles.admin = ['$NET:1101', '{}']", w.chat.badge());
    w.start(&format!("approvals.replay = false\n{roles}\n{FOR_ADMINS}")).await;
    w.fail(Op::Lookup, Fault::Status(500));
    w.say(BOB).answered().await;
    w.say(ADMIN).model([unlock("front")]).answered().await;
    assert_eq!(w.door.unlocked(), ["front"]);
}
