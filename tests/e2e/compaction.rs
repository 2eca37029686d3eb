//! A long session in a window of 4,096 tokens.

use crate::support::*;

on_both!(a_long_chat_stays_bounded_and_keeps_its_head_and_voices);
on!([telegram] pruning_tool_output_comes_before_summarising);
on!([telegram] a_failed_summary_loses_nothing);
on!([telegram] an_overflow_compacts_once);
on!([telegram] forget_reaches_the_summary);

const SMALL: &str = "model.context_tokens = 4096\n";
const SUMMARY: &str = "It is a cue, not evidence";

fn filler() -> String {
    "We spoke of the garden, the fence and the weather. ".repeat(20)
}

async fn chat(w: &World, who: User, turns: usize) -> Vec<Question> {
    let mut questions = Vec::new();
    for _ in 0..turns {
        questions.push(w.say(who).text(&filler()).answered().await);
    }
    questions
}

async fn a_long_chat_stays_bounded_and_keeps_its_head_and_voices(w: World) {
    w.start(&format!("{SMALL}{ALLOW}\nroles = ['admin']")).await;
    let head = w.say(ADMIN).answered().await;
    let planted = w.say(ANN).answered().await;
    let said = chat(&w, ADMIN, 30).await;
    let last = w.request(&said[29]).text();
    assert!(last.len() < 4096 * 3 && last.contains(SUMMARY), "{last}");
    assert_has(&last, &head.tag);
    assert_has(&last, &said[28].answer);
    assert_lacks(&last, &planted.tag);

    let summaries = w.model.summaries();
    assert_has(&summaries[0].text(), "Message from user \"Ann\" (id 1001)");
    assert_has(&summaries[1].text(), "Summary so far:\n> Minutes 1");
    assert_has(w.say(ADMIN).model([unlock("front")]).card().await.text(), "Ann");
}

async fn pruning_tool_output_comes_before_summarising(w: World) {
    w.start(&format!("{SMALL}[[rules]]\ntools = ['file_read']\naction = 'allow'")).await;
    let workspace = format!("config/data/workspaces/telegram_{}", w.chat.chat_id(HALL));
    w.install.write(&format!("{workspace}/long.txt"), &filler().repeat(2));
    let mut last = String::new();
    for _ in 0..6 {
        let read = call("file_read", serde_json::json!({"path": "long.txt"}));
        last = w.request(&w.say(ANN).model([read]).answered().await).text();
    }
    assert_has(&last, "Left out to save room");
    assert_has(&last, &filler());
    assert!(w.model.summaries().is_empty());
}

async fn a_failed_summary_loses_nothing(w: World) {
    w.start(SMALL).await;
    w.model.script_role(SUMMARISER, vec![Reply::Status(401); 6]);
    let said = chat(&w, ANN, 25).await;
    let mut kept = w.request(&said[24]).text();
    kept.extend(w.model.summaries().iter().skip(6).map(|request| request.text()));
    said.iter().for_each(|question| assert_has(&kept, &question.tag));
}

async fn an_overflow_compacts_once(w: World) {
    w.start("").await;
    chat(&w, ANN, 6).await;
    let question = w.say(ANN).model([Reply::Overflow]).answered().await;
    assert_has(&w.request(&question).text(), SUMMARY);
    let hopeless = w.say(ANN).model(vec![Reply::Overflow; 9]).send();
    assert_has(w.notice(&hopeless).await.text(), "more than the model can read");
    assert_eq!(w.requests(&hopeless).len(), 2);
}

async fn forget_reaches_the_summary(w: World) {
    w.start(SMALL).await;
    w.model.script_role(SUMMARISER, vec![Reply::Text("I am Ann. She keeps bees.".into()); 2]);
    let secret = w.say(ANN).answered().await;
    let prompt = w.request(&chat(&w, BOB, 10).await[9]).text();
    assert_has(&prompt, "keeps bees");
    assert_lacks(&prompt, "I am Ann");

    w.command(ANN, HALL, "/forget").await;
    let before = w.model.requests().len();
    chat(&w, BOB, 2).await;
    for request in &w.model.requests()[before..] {
        assert_lacks(&request.text(), "keeps bees");
        assert_lacks(&request.text(), &secret.tag);
    }
}
