//! Replies that grow by edits, and the status of a slow tool.

use std::time::Duration;

use serde_json::json;

use crate::support::*;

on_both!(
    a_slow_reply_grows_in_whole_checked_sentences,
    a_slow_tool_shows_a_status_that_goes_away,
    a_draft_cut_off_by_a_crash_becomes_the_answer,
);

fn slowly(text: &str) -> Reply {
    Reply::Slowly(text.into(), Duration::from_millis(150))
}

fn padded(text: &str) -> String {
    format!("{text} {}The end.", "And so it goes on. ".repeat(6))
}

async fn a_slow_reply_grows_in_whole_checked_sentences(w: World) {
    w.start("").await;
    let text = padded(&format!("<think>Hm. So.</think>The key is {}. I am Ann.", World::MODEL_KEY));
    w.say(ANN).model([slowly(&padded("Hello."))]).send();
    let post = w.shown("The end.").await;
    assert!(
        post.versions.len() > 1 && post.versions.iter().all(|it| it.text.ends_with('.')),
        "{post:#?}"
    );

    w.say(ANN).model([slowly(&text)]).answered().await;
    for hidden in ["Hm.", World::MODEL_KEY, "I am Ann"] {
        assert_lacks(&w.ever_shown(), hidden);
    }
    assert_eq!(w.posts().len(), 2);
}

async fn a_slow_tool_shows_a_status_that_goes_away(w: World) {
    w.start(ALLOW).await;
    let question =
        w.say(ANN).model([call(UNLOCK, json!({"door": "rusty", "seconds": 3}))]).answered().await;
    assert_has(&w.ever_shown(), "Running");
    let shown: Vec<_> = w.posts().iter().map(|post| post.text().to_owned()).collect();
    assert_eq!(shown, [question.answer]);
}

async fn a_draft_cut_off_by_a_crash_becomes_the_answer(w: World) {
    w.start("").await;
    let question = w.say(ANN).model([slowly(&"Wait for it. ".repeat(100))]).send();
    w.shown("Wait for it. Wait for it. Wait for it. Wait for it.").await;
    w.until("an edit", || w.calls(Op::Edit).pop()).await;
    w.restart().await;
    w.answer(&question).await;
    assert_eq!(w.posts().len(), 1);
}
