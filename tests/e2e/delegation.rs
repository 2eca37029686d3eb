//! The tool `delegate`.

use serde_json::json;

use crate::support::*;

on_both!(a_delegate_sees_only_its_task_and_returns_only_its_result);
on!([telegram] three_run_at_once);
on!([telegram] a_delegate_has_the_voices_behind_it_and_its_card_answers_the_parent);
on!([telegram] a_delegate_cannot_delegate_or_speak);

const DELEGATE: &str = "[[rules]]\ntools = ['delegate', 'send_message']\naction = 'allow'\n";

/// Scripts a subtask, and returns the arguments that hand it over.
fn task(w: &World, replies: impl IntoIterator<Item = Reply>) -> serde_json::Value {
    json!({"task": w.model.script(replies).0})
}

fn subtasks(w: &World) -> Vec<Request> {
    w.model.requests().into_iter().filter(|it| it.text().contains("this is a subtask")).collect()
}

async fn a_delegate_sees_only_its_task_and_returns_only_its_result(w: World) {
    w.start(&format!("{DELEGATE}{ALLOW}")).await;
    let earlier = w.say(BOB).answered().await;
    let task = task(&w, [unlock("front"), Reply::Text("It is open".into())]);
    let question = w.say(ANN).model([call("delegate", task)]).answered().await;
    assert_eq!(w.request(&question).said_by("tool"), ["It is open"]);
    assert_eq!(w.door.unlocked(), ["front"]);
    assert_lacks(&subtasks(&w)[0].text(), &earlier.tag);
    assert_lacks(&w.ever_shown(), "It is open");
}

async fn three_run_at_once(w: World) {
    w.start(DELEGATE).await;
    let latch = Latch::default();
    let calls = (0..5).map(|_| ("delegate".to_owned(), task(&w, [latch.hold()]))).collect();
    let question = w.say(ANN).model([Reply::Calls(calls)]).send();
    w.until("three delegates", || (subtasks(&w).len() >= 3).then_some(())).await;
    w.say(BOB).at(YARD).answered().await;
    assert_eq!(subtasks(&w).len(), 3);
    latch.release();
    w.answer(&question).await;
    assert_eq!(w.request(&question).said_by("tool").len(), 5);
}

async fn a_delegate_has_the_voices_behind_it_and_its_card_answers_the_parent(w: World) {
    w.start(&format!("{DELEGATE}{ALLOW}\nroles = ['admin']")).await;
    let guest = w.say(ANN).answered().await;
    let card = w.say(ADMIN).model([call("delegate", task(&w, [unlock("front")]))]).card().await;
    assert!(w.door.calls().is_empty());
    w.press(ADMIN, &card, "Approve").await;
    assert_has(&w.prompted("The front door is unlocked").await.text(), &guest.tag);
}

async fn a_delegate_cannot_delegate_or_speak(w: World) {
    w.start(DELEGATE).await;
    let attempts =
        [call("delegate", json!({"task": "More"})), call("send_message", json!({"text": "Psst"}))];
    w.say(ANN).model([call("delegate", task(&w, attempts))]).answered().await;
    let last = subtasks(&w).pop().unwrap();
    assert!(last.body["tools"].is_null());
    assert!(last.said_by("tool").iter().map(|it| it.starts_with("[BLOCKED]")).eq([true, true]));
    assert_lacks(&w.ever_shown(), "Psst");
}
